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
    Explanation,
    Formula,
    HeatMap,
    Monitor,
    Problem,
    Solutions,
    Trace,
    Verdict,
    __version__,
    audit,
    certify,
    check,
    compare,
    count,
    encode,
    estimate,
    explain,
    generate,
    heat_map,
    sample,
    solve,
    sweep,
    trace,
    verify,
    write_suite,
)

__all__ = [
    "Board",
    "Estimate",
    "Explanation",
    "Formula",
    "HeatMap",
    "Monitor",
    "Problem",
    "Solutions",
    "Trace",
    "Verdict",
    "__version__",
    "audit",
    "certify",
    "check",
    "compare",
    "count",
    "encode",
    "estimate",
    "explain",
    "generate",
    "heat_map",
    "sample",
    "solve",
    "sweep",
    "trace",
    "verify",
    "write_suite",
]
