"""Lists boards as tuples, and prints how many: list_boards.py (nqueens|pysat) N."""

import sys


def with_nqueens(n: int) -> list[tuple[int, ...]]:
    import nqueens_sat

    return [tuple(board) for board in nqueens_sat.solve(n)]


def with_pysat(n: int) -> list[tuple[int, ...]]:
    """The usual loop: the pairwise formula, and a blocking clause for each board's queens."""
    from pysat.solvers import Solver  # type: ignore[import-untyped]

    from pysat_encode import pairwise_formula

    boards = []
    with Solver(name="minisat22", bootstrap_with=pairwise_formula(n)) as solver:
        while solver.solve():
            queens = [literal for literal in solver.get_model() if literal > 0]
            boards.append(tuple((queen - 1) % n for queen in queens))
            solver.add_clause([-queen for queen in queens])
    return boards


if __name__ == "__main__":
    listing = {"nqueens": with_nqueens, "pysat": with_pysat}[sys.argv[1]]
    print(len(listing(int(sys.argv[2]))))
