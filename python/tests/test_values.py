"""Problems, boards, formulas and estimates, as Python values."""

import copy
import json
import math
import pathlib
import pickle
from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest

import nqueens_sat as nq

LOPSIDED = nq.Problem(8, queens=[(0, 2)], blocks=["c3"], diagonals=["sum:1"])


def by_permutations(n):
    return [
        columns
        for columns in permutations(range(n))
        if len({c + r for r, c in enumerate(columns)}) == n
        and len({c - r for r, c in enumerate(columns)}) == n
    ]


@pytest.mark.parametrize("n", range(1, 9))
def test_boards_and_counts_are_those_of_plain_python(n):
    expected = by_permutations(n)
    assert [tuple(board) for board in nq.solve(n, sort=True)] == expected
    for engine in ["sat", "plain", "backtrack", "join", "permutation"]:
        assert nq.count(n, engine=engine) == len(expected)


def test_problems_compare_hash_and_pickle_by_what_they_state():
    same = nq.Problem(np.int64(8), np.array([[0, 2]]), {(5, 2)}, iter(["sum:1"]))
    assert same == LOPSIDED != nq.Problem(8)
    assert len({same, LOPSIDED, nq.Problem(8)}) == 2
    assert pickle.loads(pickle.dumps(LOPSIDED)) == copy.deepcopy(LOPSIDED) == LOPSIDED
    assert eval(repr(LOPSIDED), {"Problem": nq.Problem}) == LOPSIDED
    pathlib.Path("p.json").write_text(LOPSIDED.to_json())
    assert nq.Problem.read("p.json") == LOPSIDED


def test_boards_compare_hash_and_pickle_as_their_columns():
    boards = list(nq.solve(LOPSIDED))
    assert sorted(boards) == list(nq.solve(LOPSIDED, sort=True))
    assert set(boards) == {tuple(board) for board in boards}
    assert pickle.loads(pickle.dumps(boards)) == boards
    assert np.array(boards).shape == (len(boards), 8)
    assert boards[0] != "a board"


def test_a_formula_gives_variables_only_to_open_squares():
    formula = nq.encode(LOPSIDED)
    assert formula.variable(0, 2) is formula.variable(5, 2) is None
    assert formula.square(formula.variable(1, 4)) == (1, 4)
    formula.write("f.cnf", annotate=True)
    assert nq.Problem.read("f.cnf") == LOPSIDED
    assert nq.audit(LOPSIDED, pathlib.Path("f.cnf").read_text())


def test_an_estimate_holds_the_published_count():
    estimate = nq.estimate(20, error=0.05, seed=1)
    assert estimate.ln_low < math.log(39_029_188_884) < estimate.ln_high
    assert nq.estimate(20, error=0.05, seed=1).ln == estimate.ln
    assert (nq.estimate(3).exact, nq.estimate(3).ln) == (0, -math.inf)


def test_a_heat_map_is_row_by_row():
    boards = list(nq.solve(LOPSIDED))
    counts = [[sum(board[r] == c for board in boards) for c in range(8)] for r in range(8)]
    assert nq.heat_map(LOPSIDED).counts == counts


def test_a_notebook_gets_pictures():
    for value, queens in [(LOPSIDED, 1), (next(nq.solve(LOPSIDED)), 8), (nq.heat_map(6), 0)]:
        picture = ElementTree.fromstring(value._repr_svg_())
        shapes = [it.get("{http://www.w3.org/1999/xlink}href") for it in picture.iterfind("*/*")]
        assert shapes.count("#given") + shapes.count("#queen") == queens
    assert next(nq.solve(1000))._repr_svg_() is None
    assert "<img" in nq.check(4, [[0, 1, 2, 3]])._repr_html_()
    page = nq.check(4, [["<b>x"] * 4])._repr_html_()
    assert "&lt;b&gt;" in page and "<b>" not in page


def test_two_pictures_share_no_part_that_differs():
    parts = {}
    for value in LOPSIDED, nq.Problem(4), next(nq.solve(200)), nq.explain(3):
        for part in ElementTree.fromstring(value._repr_svg_()).iterfind(".//*[@id]"):
            drawn = ElementTree.tostring(part)
            assert parts.setdefault(part.get("id"), drawn) == drawn


def test_values_convert_as_python_users_expect():
    board = nq.Board(4, [1, 3, 0, 2])
    assert (board.index(3), board.count(3), json.dumps(board.columns)) == (1, 1, "[1, 3, 0, 2]")
    assert float(nq.estimate(8)) == 92
    estimate = nq.estimate(20, error=0.2)
    assert float(estimate) == math.exp(nq.estimate(20, error=0.2, seed=estimate.seed).ln)
    heat = nq.heat_map(LOPSIDED)
    assert np.asarray(heat).tolist() == heat.shares


def test_an_explanation_and_a_trace_show_themselves():
    crowded = nq.explain(nq.Problem(8, blocks=[(r, c) for r in range(2) for c in range(1, 8)]))
    assert nq.count(crowded.core) == 0 and "too crowded" in str(crowded)
    assert crowded.crowding["need"]
    frame = ElementTree.fromstring(nq.trace(4)._repr_html_())
    assert frame.tag == "iframe" and "4 queens, as SAT" in frame.get("srcdoc")


def test_a_sweep_counts_what_timed_out_apart():
    [point] = nq.sweep("diagonals", 20, np.array([18]), instances=3, seed=1, timeout=0)
    assert (point["timed_out"], point["share"], point["mean_ms"]) == (3, None, None)
