from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any, Literal, Protocol, SupportsFloat, SupportsIndex, TypeAlias, final, overload

from typing_extensions import Self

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
    "_command_line",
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
__version__: str

_Problem: TypeAlias = Problem | SupportsIndex
_Square: TypeAlias = str | Iterable[SupportsIndex]
_Engine: TypeAlias = Literal["auto", "sat", "plain", "backtrack", "join", "naive", "permutation"]
_Amo: TypeAlias = Literal[
    "auto", "pairwise", "sequential", "commander", "product", "binary", "bimander"
]
_Family: TypeAlias = Literal["completion", "blocked", "diagonals"]
_Form: TypeAlias = Literal["board", "leetcode", "columns", "jsonl", "count", "numbers"]
_Path: TypeAlias = str | PathLike[str]
_Patterns: TypeAlias = str | Iterable[str] | None
_Queens: TypeAlias = (
    Iterable[SupportsIndex] | Iterable[Iterable[SupportsIndex]] | Mapping[Any, SupportsIndex]
)
_Board: TypeAlias = _Queens | Iterable[Iterable[str] | Iterable[SupportsIndex]]
_Clauses: TypeAlias = Iterable[Iterable[SupportsIndex]]

class _HasClauses(Protocol):
    @property
    def clauses(self) -> _Clauses: ...

@final
class Problem:
    def __new__(
        cls,
        n: SupportsIndex,
        queens: Iterable[_Square] | None = None,
        blocks: Iterable[_Square] | None = None,
        diagonals: Iterable[str] | None = None,
    ) -> Self: ...
    @staticmethod
    def read(path: _Path, *, first_diagonals: SupportsIndex | None = None) -> Problem: ...
    @property
    def n(self) -> int: ...
    @property
    def queens(self) -> list[tuple[int, int]]: ...
    @property
    def blocks(self) -> list[tuple[int, int]]: ...
    @property
    def diagonals(self) -> list[str]: ...
    def to_json(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _repr_svg_(self) -> str | None: ...

@final
class Board:
    def __new__(cls, problem: _Problem, columns: _Queens) -> Self: ...
    @property
    def columns(self) -> tuple[int, ...]: ...
    @property
    def rows(self) -> list[str]: ...
    def index(self, *arguments: SupportsIndex) -> int: ...
    def count(self, column: object, /) -> int: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[int]: ...
    @overload
    def __getitem__(self, index: SupportsIndex, /) -> int: ...
    @overload
    def __getitem__(self, index: slice, /) -> tuple[int, ...]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __lt__(self, other: Board | tuple[int, ...], /) -> bool: ...
    def __le__(self, other: Board | tuple[int, ...], /) -> bool: ...
    def __gt__(self, other: Board | tuple[int, ...], /) -> bool: ...
    def __ge__(self, other: Board | tuple[int, ...], /) -> bool: ...
    def __hash__(self) -> int: ...
    def _repr_svg_(self) -> str | None: ...

@final
class Solutions:
    def __iter__(self) -> Self: ...
    def __next__(self) -> Board: ...
    def close(self) -> None: ...

@final
class Formula:
    @property
    def clauses(self) -> list[list[int]]: ...
    @property
    def variables(self) -> int: ...
    def variable(self, row: SupportsIndex, column: SupportsIndex) -> int | None: ...
    def square(self, variable: SupportsIndex) -> tuple[int, int] | None: ...
    def board(self, model: Iterable[SupportsIndex]) -> Board: ...
    def blocking_clause(self, board: _Queens) -> list[int]: ...
    def write(self, path: _Path, *, annotate: bool = False) -> None: ...

@final
class Verdict:
    @property
    def verdict(self) -> Literal["right", "wrong", "unreadable", "unverified"]: ...
    @property
    def summary(self) -> str: ...
    @property
    def faults(self) -> list[dict[str, Any]]: ...
    @property
    def notes(self) -> list[str]: ...
    def __bool__(self) -> bool: ...
    def _repr_html_(self) -> str: ...

@final
class Estimate:
    @property
    def ln(self) -> float: ...
    @property
    def ln_low(self) -> float: ...
    @property
    def ln_high(self) -> float: ...
    @property
    def exact(self) -> int | None: ...
    @property
    def seed(self) -> int: ...
    def __float__(self) -> float: ...

@final
class HeatMap:
    @property
    def shares(self) -> list[list[float]]: ...
    @property
    def counts(self) -> list[list[int]] | None: ...
    @property
    def total(self) -> int | None: ...
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any: ...
    def _repr_svg_(self) -> str: ...

@final
class Monitor:
    def __new__(cls, *, conflicts: bool = False) -> Self: ...
    @property
    def stats(self) -> dict[str, int]: ...
    @property
    def done(self) -> float: ...

@final
class Explanation:
    @property
    def core(self) -> Problem: ...
    @property
    def minimal(self) -> bool: ...
    @property
    def crowding(self) -> dict[str, list[list[Any]]] | None: ...
    def _repr_svg_(self) -> str | None: ...

@final
class Trace:
    @property
    def html(self) -> str: ...
    def _repr_html_(self) -> str: ...

def count(
    problem: _Problem,
    *,
    unique: bool = False,
    engine: _Engine | None = None,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
    monitor: Monitor | None = None,
) -> int: ...
def solve(
    problem: _Problem,
    limit: SupportsIndex | None = None,
    sort: bool = False,
    unique: bool = False,
    *,
    engine: _Engine = "sat",
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
    monitor: Monitor | None = None,
) -> Solutions: ...
def encode(
    problem: _Problem,
    amo: _Amo = "auto",
    *,
    implied: bool = False,
    lean: bool = False,
    unique: bool = False,
) -> Formula: ...
def check(
    problem: _Problem,
    answer: Iterable[_Board] | _Board | SupportsIndex | str | bytes | bytearray | None,
    *,
    one: bool = False,
    partial: bool = False,
    unique: bool = False,
    origin: SupportsIndex = 0,
    strip: _Patterns = None,
    total: _Patterns = None,
    none: _Patterns = None,
    ignore: _Patterns = None,
    form: _Form | None = None,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
) -> Verdict: ...
def audit(
    problem: _Problem,
    clauses: _Clauses | _HasClauses | str | bytes | bytearray,
    variables: Mapping[Any, SupportsIndex] | None = None,
    *,
    unique: bool = False,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
) -> Verdict: ...
def estimate(
    problem: _Problem,
    error: SupportsFloat = 0.05,
    seed: SupportsIndex | None = None,
    *,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
    monitor: Monitor | None = None,
) -> Estimate: ...
def sample(
    problem: _Problem,
    k: SupportsIndex | None = None,
    seed: SupportsIndex | None = None,
    *,
    unique: bool = False,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
    monitor: Monitor | None = None,
) -> list[Board]: ...
def heat_map(
    problem: _Problem,
    error: SupportsFloat | None = None,
    seed: SupportsIndex | None = None,
    *,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
    monitor: Monitor | None = None,
) -> HeatMap: ...
def generate(
    family: _Family,
    n: SupportsIndex,
    constraints: SupportsIndex,
    seed: SupportsIndex | None = None,
    *,
    index: SupportsIndex | None = None,
    one_solution: bool = False,
    only: Literal["sat", "unsat"] | None = None,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
) -> Problem: ...
def write_suite(
    folder: _Path,
    family: _Family,
    n: SupportsIndex,
    constraints: SupportsIndex,
    instances: SupportsIndex,
    seed: SupportsIndex | None = None,
    *,
    cnf: bool = False,
    one_solution: bool = False,
    only: Literal["sat", "unsat"] | None = None,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
) -> None: ...
def sweep(
    family: _Family,
    n: SupportsIndex,
    constraints: SupportsIndex | Iterable[SupportsIndex],
    instances: SupportsIndex = 100,
    seed: SupportsIndex | None = None,
    *,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
) -> list[dict[str, Any]]: ...
def compare(
    problems: _Problem | Iterable[_Problem],
    *,
    amo: _Amo | Iterable[_Amo] | None = None,
    engines: _Engine | Iterable[_Engine] | None = None,
    solvers: str | Iterable[str] | None = None,
    runs: SupportsIndex | None = None,
    all: bool = False,
    implied: bool = False,
    lean: bool = False,
    checker: str | None = None,
    keep_failures: _Path | None = None,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
) -> list[dict[str, Any]]: ...
def explain(
    problem: _Problem, *, threads: SupportsIndex | None = None, timeout: SupportsFloat | None = None
) -> Explanation | None: ...
def certify(
    problem: _Problem,
    folder: _Path,
    proof: Literal["drat", "veripb"] = "drat",
    least: bool = False,
    *,
    force: bool = False,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
    monitor: Monitor | None = None,
) -> None: ...
def verify(
    folder: _Path,
    *,
    checker: str | None = None,
    threads: SupportsIndex | None = None,
    timeout: SupportsFloat | None = None,
) -> Verdict: ...
def trace(
    problem: _Problem,
    amo: _Amo = "auto",
    limit: SupportsIndex | None = None,
    *,
    timeout: SupportsFloat | None = None,
) -> Trace: ...
def _command_line(arguments: list[str]) -> int: ...
