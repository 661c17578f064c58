"""Counts the solutions as an exact cover, by miniexact's dancing links: dancing_links.py N."""

import sys

from miniexact import miniexacts_x  # type: ignore[import-untyped, import-not-found, unused-ignore]

FOUND = 10


def count(n: int) -> int:
    cover = miniexacts_x()
    # Ties go to the earlier item, and the search is quickest from the middle outwards.
    middle_first = sorted(range(n), key=lambda line: abs(2 * line - n + 1))
    lines = {(kind, i): cover.primary(f"{kind}{i}") for i in middle_first for kind in "rc"}
    diagonals = {(kind, i): cover.secondary(f"{kind}{i}") for i in range(2 * n) for kind in "sd"}
    for row in range(n):
        for column in range(n):
            straight = [lines["r", row], lines["c", column]]
            cover.add([*straight, diagonals["s", row + column], diagonals["d", n + row - column]])
    solutions = 0
    while cover.solve() == FOUND:
        solutions += 1
    return solutions


if __name__ == "__main__":
    print(count(int(sys.argv[1])))
