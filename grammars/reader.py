"""What the engine asks of a file, whether a tree-sitter grammar read it or the language's own code did."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from enum import Enum
from typing import NamedTuple, Protocol, TypeVar

SymbolPath = tuple[str, ...]


class Role(Enum):
    SYMBOL = "symbol"
    # A constant, variable or field: not a symbol directly inside a function's body.
    VALUE = "value"
    # Only lends its name to the paths of what it contains, like Rust's `impl`.
    SCOPE = "scope"


class Place(Protocol):
    """A range of the source: a node, or a `Stretch`."""

    @property
    def start_byte(self) -> int: ...
    @property
    def end_byte(self) -> int: ...


class Stretch(NamedTuple):
    start_byte: int
    end_byte: int


class Sink(Protocol):
    """A canonical form being written. Two pieces of code mean the same when their forms are equal."""

    @property
    def source(self) -> bytes: ...

    def token(self, value: bytes, origin: Place | None = None) -> None:
        """`origin` is the place whose lines a diff should blame, if not the one being written."""

    def open(self, label: str) -> None: ...

    def close(self) -> None: ...

    def within(self, origin: Place) -> AbstractContextManager[None]:
        """Makes this the place being written."""


# What a reader writes to. One that walks a syntax tree needs more than a `Sink`.
_Output = TypeVar("_Output", bound=Sink, contravariant=True)


class Declaration(Place, Protocol[_Output]):
    """One of a symbol's definitions."""

    @property
    def has_error(self) -> bool: ...

    @property
    def kind(self) -> int:
        """Tells apart constructs with the same text. It is part of the raw hash that baselines store."""

    def write(self, form: _Output) -> None: ...

    def write_context(self, form: _Output) -> None:
        """Write what it means by virtue of code outside it, if anything."""


class Reader(Protocol[_Output]):
    """One file, read."""

    @property
    def symbols(self) -> Mapping[SymbolPath, Role]:
        """In source order, each with the role of its first definition."""

    @property
    def errors(self) -> list[tuple[int, int]]:
        """The byte ranges of its syntax errors."""

    def declarations(self, path: SymbolPath) -> Sequence[Declaration[_Output]]:
        """In source order."""

    def write(self, form: _Output) -> None:
        """Write the whole file."""
