"""The n-queens problem as SAT: enumerate, encode, and judge answers and formulas.

Wherever a problem is taken, a board size will do.

>>> import nqueens_sat as nq
>>> nq.count(8)
92
>>> bool(nq.check(4, [[1, 3, 0, 2], [2, 0, 3, 1]]))
True
"""

from ._native import (
    Board,
    Estimate,
    Formula,
    HeatMap,
    Problem,
    Solutions,
    Verdict,
    __version__,
    audit,
    check,
    count,
    encode,
    estimate,
    heat_map,
    sample,
    solve,
)

__all__ = [
    "Board",
    "Estimate",
    "Formula",
    "HeatMap",
    "Problem",
    "Solutions",
    "Verdict",
    "__version__",
    "audit",
    "check",
    "count",
    "encode",
    "estimate",
    "heat_map",
    "sample",
    "solve",
]
