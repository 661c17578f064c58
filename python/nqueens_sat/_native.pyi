from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias, final, overload

from typing_extensions import Self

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
__version__: str

_Problem: TypeAlias = Problem | SupportsIndex
_Square: TypeAlias = str | Iterable[SupportsIndex]
_Engine: TypeAlias = Literal["sat", "plain", "backtrack", "join", "permutation"]
_Amo: TypeAlias = Literal[
    "auto", "pairwise", "sequential", "commander", "product", "binary", "bimander"
]
_Board: TypeAlias = Iterable[SupportsIndex] | Iterable[Iterable[str] | Iterable[SupportsIndex]]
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
    def read(path: str | PathLike[str], *, first_diagonals: int | None = None) -> Problem: ...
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
    def __new__(cls, problem: _Problem, columns: Iterable[SupportsIndex]) -> Self: ...
    @property
    def columns(self) -> tuple[int, ...]: ...
    @property
    def rows(self) -> list[str]: ...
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
    def variable(self, row: int, column: int) -> int | None: ...
    def square(self, variable: int) -> tuple[int, int] | None: ...
    def board(self, model: Iterable[SupportsIndex]) -> Board: ...
    def blocking_clause(self, board: Iterable[SupportsIndex]) -> list[int]: ...
    def write(self, path: str | PathLike[str], *, annotate: bool = False) -> None: ...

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

@final
class HeatMap:
    @property
    def shares(self) -> list[list[float]]: ...
    @property
    def counts(self) -> list[list[int]] | None: ...
    @property
    def total(self) -> int | None: ...
    def _repr_svg_(self) -> str: ...

def count(
    problem: _Problem,
    *,
    unique: bool = False,
    engine: _Engine = "sat",
    threads: int | None = None,
    timeout: float | None = None,
) -> int: ...
def solve(
    problem: _Problem,
    limit: int | None = None,
    sort: bool = False,
    unique: bool = False,
    *,
    engine: _Engine = "sat",
    threads: int | None = None,
    timeout: float | None = None,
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
    answer: Iterable[_Board] | _Board | SupportsIndex | str | bytes | None,
    *,
    one: bool = False,
    partial: bool = False,
    unique: bool = False,
    origin: Literal[0, 1] = 0,
    ignore: str | None = None,
    threads: int | None = None,
    timeout: float | None = None,
) -> Verdict: ...
def audit(
    problem: _Problem,
    clauses: _Clauses | _HasClauses | str | bytes,
    variables: Mapping[Any, SupportsIndex] | None = None,
    *,
    unique: bool = False,
    threads: int | None = None,
    timeout: float | None = None,
) -> Verdict: ...
def estimate(
    problem: _Problem,
    error: float = 0.05,
    seed: int | None = None,
    *,
    threads: int | None = None,
    timeout: float | None = None,
) -> Estimate: ...
def sample(
    problem: _Problem,
    k: int | None = None,
    seed: int | None = None,
    *,
    unique: bool = False,
    threads: int | None = None,
    timeout: float | None = None,
) -> list[Board]: ...
def heat_map(
    problem: _Problem,
    error: float | None = None,
    seed: int | None = None,
    *,
    threads: int | None = None,
    timeout: float | None = None,
) -> HeatMap: ...
