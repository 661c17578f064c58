"""`check` and `audit` on the values that Python programs hold."""

import pickle

import numpy as np
import pytest
from pysat.formula import CNF, And, Atom, CNFPlus, Formula, Neg, Or

import nqueens_sat as nq

SIX = [list(board) for board in nq.solve(6)]
GRIDS = np.eye(6, dtype=int)[np.array(SIX)]
STRINGS = [board.rows for board in nq.solve(6)]
FORMS = {
    "lists": SIX,
    "tuples": [tuple(board) for board in SIX],
    "boards": list(nq.solve(6)),
    "array": np.array(SIX),
    "grids": GRIDS,
    "masks": GRIDS.astype(bool),
    "pairs": [list(enumerate(board)) for board in SIX],
    "sets of pairs": [set(enumerate(board)) for board in SIX],
    "arrays of pairs": [np.argwhere(grid) for grid in GRIDS],
    "dictionaries": [dict(reversed(list(enumerate(board)))) for board in SIX],
    "leetcode": STRINGS,
    "characters": [[list(row) for row in board] for board in STRINGS],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_right_only_when_whole(form):
    boards = FORMS[form]
    assert nq.check(6, boards) and nq.check(6, iter(boards))
    assert nq.check(6, boards[1:]).verdict == "wrong"
    assert nq.check(6, [*boards, boards[0]]).verdict == "wrong"
    assert nq.check(6, boards[1:], partial=True) and nq.check(6, boards[:1], one=True)


def test_counts_and_text():
    assert nq.check(8, 92) and nq.check(8, np.int32(12), unique=True) and nq.check(3, 0)
    assert not nq.check(8, 91)
    assert nq.check(6, str(SIX)) and nq.check(6, f"took 3 s\n{SIX}".encode(), ignore="^took")


def test_no_board_is_right_only_where_there_is_none():
    assert nq.check(3, []) and nq.check(3, None, one=True)
    assert not nq.check(4, []) and not nq.check(4, None, one=True)


def test_a_generator_may_reuse_its_board():
    def boards():
        board = [0] * 6
        for board[:] in SIX:
            yield board

    assert nq.check(6, boards())


def test_a_failure_says_why_in_terms_of_keywords():
    from_one = np.array(SIX) + 1
    assert "origin=1" in repr(nq.check(6, from_one))
    assert nq.check(6, from_one, origin=1)
    verdict = nq.check(4, [[0, 1, 2, 3]])
    assert "0,0 and 1,1" in repr(verdict)
    assert "Q..." in str(verdict)


def test_what_cannot_be_read_or_confirmed_is_not_true():
    unreadable = nq.check(4, [["-X--", "---X", "X---", "--X-"]], one=True)
    assert (bool(unreadable), unreadable.verdict) == (False, "unreadable")
    unverified = nq.check(40, 10**30)
    assert (bool(unverified), unverified.verdict) == (False, "unverified")


def test_a_formula_is_judged_under_its_map():
    renamed = [[37 - abs(it) if it > 0 else abs(it) - 37 for it in c] for c in nq.encode(6).clauses]
    variables = {(r, c): 36 - 6 * r - c for r in range(6) for c in range(6)}
    assert nq.audit(6, renamed, variables) and nq.audit(6, CNF(from_clauses=renamed))
    assert nq.audit(6, [np.array(clause) for clause in renamed], variables)
    assert nq.audit(6, [it for it in renamed if len(it) > 2], variables).verdict == "wrong"


def test_constraints_that_are_no_clauses_are_not_passed_over():
    formula = CNFPlus()
    formula.extend(nq.encode(4).clauses)
    formula.append([[1, 2, 3], 0], is_atmost=True)
    with pytest.raises(ValueError, match="atmosts"):
        nq.audit(4, formula)


def test_one_board_may_stand_alone_as_pairs_or_as_a_dictionary():
    pairs = [(3, 2), (0, 1), (1, 3), (2, 0)]
    for board in pairs, set(pairs), dict(pairs):
        assert nq.check(4, board, one=True) and nq.Board(4, board) == (1, 3, 0, 2)
    assert nq.check(4, np.array(pairs) + 1, one=True, origin=1)
    assert nq.check(1, [(0, 0)])
    for wrong in [*pairs[1:], (0, 2)], dict(pairs[1:]), [*pairs[1:], (3, -1)]:
        assert nq.check(4, [wrong], one=True).verdict == "wrong"
        with pytest.raises(ValueError):
            nq.Board(4, wrong)


def test_the_keywords_say_what_the_lines_mean():
    assert nq.check(8, bytearray(b"n: 92"), strip="^n:")
    assert nq.check(3, "log 1\nstep 2\nno way", none="no way", ignore=["^log", "^step"])
    assert nq.check(4, "1\n3\n0\n2", one=True, form="numbers")
    refusal = nq.check(8, "tally 91").summary
    assert eval(f"nq.check(8, 'tally 91', {refusal.split(', with ')[1]})").verdict == "wrong"
    with pytest.raises(ValueError, match="only to text"):
        nq.check(6, SIX, total="(.)")


def test_a_pysat_formula_is_read_whole():
    Formula.cleanup()
    atoms = {(r, c): Atom(4 * r + c + 1) for r in range(4) for c in range(4)}
    by_variable = list(atoms.values())
    clauses = [
        Or(*(by_variable[it - 1] if it > 0 else Neg(by_variable[-it - 1]) for it in clause))
        for clause in nq.encode(4).clauses
    ]
    variables = {square: atom.object for square, atom in atoms.items()}
    assert nq.audit(4, And(*clauses), variables)
    assert nq.audit(4, And(*clauses[1:]), variables).verdict == "wrong"


def test_results_survive_pickling():
    for verdict in [nq.check(4, 2), nq.check(4, [[0, 1, 2, 3]]), nq.check(4, 2**100)]:
        copy = pickle.loads(pickle.dumps(verdict))
        assert (bool(copy), str(copy), repr(copy)) == (bool(verdict), str(verdict), repr(verdict))
        assert (copy.faults, copy._repr_html_()) == (verdict.faults, verdict._repr_html_())
    for estimate in [nq.estimate(3), nq.estimate(20, error=0.5, seed=1)]:
        copy = pickle.loads(pickle.dumps(estimate))
        assert (copy.ln, copy.exact, str(copy)) == (estimate.ln, estimate.exact, str(estimate))
