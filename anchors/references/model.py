"""The questions that tracing asks of one file, and their answers. All of it is plain data."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from moorline.anchors.names import SymbolPath
from moorline.anchors.span import digest

# Raise it with any released change to what is traced, or to how states are made.
TRACING = 1
# A first line, and a range of the file's text as UTF-8.
Region = tuple[int, int, int]
# Enough to tell two states of one definition apart, and short enough to store many.
STATE_CHARS = 8


class DependencyKind(StrEnum):
    CONSTANT = "constant"
    CALLEE = "callee"
    TYPE = "type"
    IMPORT = "import"
    ENCLOSING = "enclosing"


class Dependency(NamedTuple):
    file: str
    kind: DependencyKind
    symbol: str
    # A hash that is blind to layout and comments.
    state: str
    regions: tuple[Region, ...] = ()
    # Of a constant's definition alone. Its state also covers what gives it a value elsewhere.
    fingerprint: str = ""
    # An import from a file of the repository, in which no definition of the name was found.
    is_local: bool = False

    @property
    def is_definition(self) -> bool:
        return self.kind not in (DependencyKind.IMPORT, DependencyKind.ENCLOSING)

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]


class Reach(StrEnum):
    """What a reference may bring in. Only constants are followed further than one hop."""

    ANYTHING = "anything"
    # A constant, or just what the whole chain names.
    MEMBER = "member"
    CONSTANT = "constant"


class Reference(NamedTuple):
    """A name with the members that follow it. As a question: what does it mean to a file that imports it from this?"""

    chain: SymbolPath
    reach: Reach = Reach.ANYTHING
    # What the span asks of values whose type it does not say. If the chain names a type, they may be its members.
    members: tuple[str, ...] = ()


class Uses(NamedTuple):
    """What does this symbol lean on? The empty path is the whole file."""

    path: SymbolPath


class Named(NamedTuple):
    """What has this dependency's name, whether or not anything uses it?"""

    symbol: str


Question = Uses | Reference | Named


class Lead(NamedTuple):
    """A reference that leaves its file."""

    modules: tuple[str, ...]
    reference: Reference
    # The import that binds it, where that counts as a dependency.
    binding: Dependency | None = None
    # Nothing binds it, so it is in a wildcard's module or, more likely, built in.
    is_guess: bool = False


class Followed(NamedTuple):
    found: tuple[Dependency, ...] = ()
    leads: tuple[Lead, ...] = ()
    # Whether the file defines or binds what was asked for.
    has_name: bool = False
    # Every name in the span, for `Uses`.
    names: tuple[str, ...] = ()
    has_errors: bool = False


class Frame(NamedTuple):
    """Hashes of a file's text: of each plain function, by its name, and of all the rest. See `frames.py`."""

    outside: str
    functions: dict[str, str]

    def seal(self, symbols: Iterable[str]) -> str:
        """It stays the same only while these symbols do, and every name in the file leads where it did."""
        hashes = [self.outside]
        for symbol in symbols:
            while symbol and symbol not in self.functions:
                symbol = symbol.rpartition(".")[0]
            hashes.append(self.functions.get(symbol, ""))
        return digest(" ".join(hashes).encode())[:STATE_CHARS]
