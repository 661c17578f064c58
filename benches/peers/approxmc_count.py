"""Estimates the models of a DIMACS file with ApproxMC's defaults."""

import sys

import pyapproxmc  # type: ignore[import-not-found,unused-ignore]


def main(path: str) -> None:
    counter = pyapproxmc.Counter()
    with open(path, encoding="ascii") as cnf:
        for line in cnf:
            if line[0] not in "cp":
                counter.add_clause([int(word) for word in line.split()[:-1]])
    cells, hashes = counter.count()
    print(cells * 2**hashes)


if __name__ == "__main__":
    main(sys.argv[1])
