"""Writes the classic pairwise formula with PySAT: pysat_encode.py N FILE."""

import sys
from collections import defaultdict
from typing import Any

from pysat.card import CardEnc, EncType  # type: ignore[import-untyped]
from pysat.formula import CNF  # type: ignore[import-untyped]


def pairwise_formula(n: int) -> Any:
    lines: dict[tuple[str, int], list[int]] = defaultdict(list)
    for row in range(n):
        for column in range(n):
            for line in (
                ("row", row),
                ("column", column),
                ("sum", row + column),
                ("diff", row - column),
            ):
                lines[line].append(row * n + column + 1)
    formula = CNF()
    formula.nv = n * n
    for (kind, _), squares in lines.items():
        if kind == "row":
            formula.clauses.append(squares)
        if len(squares) > 1:
            formula.clauses += CardEnc.atmost(squares, encoding=EncType.pairwise).clauses
    return formula


if __name__ == "__main__":
    pairwise_formula(int(sys.argv[1])).to_file(sys.argv[2])
