"""Bad input is an exception that names its cause."""

import itertools
import random

import numpy as np
import pytest

import nqueens_sat as nq


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: nq.count(-1), ValueError, "negative"),
        (lambda: nq.count(10**40), ValueError, "too large"),
        (lambda: nq.count(8.0), TypeError, "not float"),
        (lambda: nq.count(True), TypeError, "not bool"),
        (lambda: nq.count(8, engine="quick"), ValueError, "one of auto, sat"),
        (lambda: nq.count(8, threads=0), ValueError, "threads"),
        (lambda: nq.count(8, timeout=float("nan")), ValueError, "timeout"),
        (lambda: nq.count(8, timeout=10**400), ValueError, "timeout is too large"),
        (lambda: nq.check(4, 2, origin=10**30), ValueError, "origin is too large"),
        (lambda: nq.estimate(8, error=10**400), ValueError, "error is too large"),
        (lambda: nq.heat_map(8, error=10**400), ValueError, "error is too large"),
        (lambda: nq.generate("rooks", 8, 1), ValueError, "one of completion"),
        (lambda: nq.sweep("blocked", 8, [1], instances=0), ValueError, "at least 1"),
        (lambda: nq.trace(12), ValueError, "limit=K"),
        (lambda: nq.count(5000), ValueError, "open squares"),
        (lambda: nq.Problem(8, queens="b4"), TypeError, "queens must be a list"),
        (lambda: nq.Problem(8, queens=[(8, 0)]), ValueError, "8,0"),
        (lambda: nq.Problem(8, queens=[{1, 2}]), TypeError, "a square"),
        (lambda: nq.Problem(8, diagonals=["up:3"]), ValueError, "up:3"),
        (lambda: nq.Problem.read("missing.json"), FileNotFoundError, "missing.json"),
        (lambda: nq.Board(4, [0, 1, 2, 3]), ValueError, "0,0 and 1,1 attack"),
        (lambda: nq.encode(4).board([1, 2]), ValueError, "0,0 and 0,1 attack"),
        (lambda: nq.encode(4).variable(4, 0), ValueError, "off the 4x4 board"),
        (lambda: nq.encode(300, "pairwise").clauses, ValueError, "too many"),
        (lambda: nq.estimate(30, error=0), ValueError, "error"),
        (lambda: nq.check(4, None), TypeError, "NoneType"),
        (lambda: nq.check(4, [{1, 3, 0, 2}]), TypeError, "not set"),
        (lambda: nq.check(4, np.eye(4, dtype=int)), ValueError, "may be one board"),
        (lambda: nq.check(4, [itertools.count()]), ValueError, "more than"),
        (lambda: nq.audit(4, [[1.5]]), TypeError, "a literal"),
    ],
)
def test_the_cause_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_random_arguments_never_panic():
    numbers = [0, 1, 2, 3, 4, -1, 2**31 - 1, -(2**31), 2**32 - 1, 2**63 - 1, -(2**63), 2**127]
    atoms = [*numbers, None, True, 0.5, float("inf"), "", "Q", "a1", "sum:9", "\ud800", b"\xff"]
    rng = random.Random(1)

    def value(depth=3):
        if depth == 0 or rng.random() < 0.25:
            return rng.choice(rng.choice([numbers, atoms]))
        return tuple(value(depth - 1) for _ in range(rng.randrange(5)))

    def literals():
        return rng.choices(numbers[:8], k=rng.randrange(4))

    formula = nq.encode(4)
    calls = [
        lambda: nq.Problem(4, value(2), value(2), value(1)),
        lambda: nq.Board(4, value(1)),
        lambda: formula.board(literals()),
        lambda: formula.square(value(0)),
        lambda: formula.variable(value(0), value(0)),
        lambda: formula.blocking_clause(value(1)),
        lambda: list(nq.solve(4, value(0))),
        lambda: nq.sample(4, value(0), value(0)),
        lambda: nq.estimate(4, value(0)),
        lambda: str(nq.check(rng.randrange(5), value(), origin=rng.randrange(2))),
        lambda: str(nq.check(rng.randrange(5), [rng.choices(numbers, k=4)]).faults),
        lambda: str(nq.audit(rng.randrange(3), [literals(), literals()])),
        lambda: str(nq.audit(1, [literals()], {tuple(literals()): value(0)})),
    ]
    refused = 0
    for call in calls * 400:
        try:
            call()
        except (TypeError, ValueError):
            refused += 1
    assert 0 < refused < len(calls) * 400
