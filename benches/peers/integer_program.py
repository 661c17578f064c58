"""Decides a board with CP-SAT or HiGHS on one thread: integer_program.py cp-sat|highs GRID SECONDS.

GRID has `.` for each open square and `Q` for each given queen. It prints the seconds that the solver
took, without those of starting Python and building the model.
"""

import importlib
import sys
import time
from collections import defaultdict
from collections.abc import Callable

# The squares of a line, as variable numbers, and the fewest queens that it may hold.
Line = tuple[list[int], int]


def read(path: str) -> tuple[int, list[Line]]:
    with open(path, encoding="ascii") as grid:
        rows = grid.read().split()
    squares = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != "#"]
    on_line: dict[tuple[str, int], list[int]] = defaultdict(list)
    for variable, (row, column) in enumerate(squares):
        for line in ("row", row), ("column", column), ("sum", row + column), ("diff", row - column):
            on_line[line].append(variable)
    lines = [(on, int(kind in ("row", "column"))) for (kind, _), on in on_line.items()]
    given = [([variable], 1) for variable, (r, c) in enumerate(squares) if rows[r][c] == "Q"]
    return len(squares), lines + given


# Each solver is imported only when it is used, since both bring their own copy of HiGHS.
def cp_sat(variables: int, lines: list[Line], seconds: float) -> Callable[[], object]:
    cp_model = importlib.import_module("ortools.sat.python.cp_model")
    model = cp_model.CpModel()
    queens = [model.new_bool_var("") for _ in range(variables)]
    for squares, fewest in lines:
        add = model.add_exactly_one if fewest else model.add_at_most_one
        add(queens[square] for square in squares)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = seconds
    return lambda: solver.solve(model)


def highs(variables: int, lines: list[Line], seconds: float) -> Callable[[], object]:
    solver = importlib.import_module("highspy").Highs()
    for option, value in ("output_flag", False), ("threads", 1), ("time_limit", seconds):
        solver.setOptionValue(option, value)
    solver.addBinaries(variables)
    for squares, fewest in lines:
        solver.addRow(fewest, 1, len(squares), squares, [1] * len(squares))
    return lambda: solver.run()


def main(name: str, path: str, seconds: float) -> None:
    solve = {"cp-sat": cp_sat, "highs": highs}[name](*read(path), seconds)
    started = time.perf_counter()
    solve()
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], float(sys.argv[3]))
