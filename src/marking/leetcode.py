"""Calls a method of LeetCode's `class Solution`: harness.py SOLUTION METHOD N OUT."""

import array
import json
import sys
import types
from collections.abc import Iterable
from pathlib import Path

# LeetCode's names are there without an import, both as `deque` and as `collections.deque`. The
# built-ins come last, so that `pow` is not that of `math`.
MODULES = (
    "string, re, datetime, collections, heapq, bisect, copy, math, random, statistics, itertools, "
    "functools, operator, io, sys, json, typing, builtins"
)
RECURSION_LIMIT = 100_000


def typed_array(*arguments: str) -> object:
    """Serves both as `array("i")` and as `array.array("i")`."""
    return array.array(*arguments)


def load(path: Path) -> types.ModuleType:
    """Runs the file as a module, so that its own `__main__` block stays idle."""
    solution = sys.modules["solution"] = types.ModuleType("solution")
    imports = [f"from {module} import *" for module in MODULES.split(", ")] + [f"import {MODULES}"]
    exec("\n".join(imports), vars(solution))  # noqa: S102
    vars(typed_array).update(array=array.array, typecodes=array.typecodes)
    vars(solution).update(array=typed_array)
    exec(compile(path.read_bytes(), path, "exec"), vars(solution))  # noqa: S102
    return solution


def as_json(value: object) -> object:
    """Any collection will do for a list."""
    return list(value) if isinstance(value, Iterable) else f"a {type(value).__name__}"


def main(path: str, method: str, size: str, out: str) -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    solution = load(Path(path))
    result = getattr(solution.Solution(), method)(int(size))
    Path(out).write_text(json.dumps(result, default=as_json))


main(*sys.argv[1:])
