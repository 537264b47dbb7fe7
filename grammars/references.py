"""The vocabulary in which a language says how its code names other code.

The defaults follow names within a file. Node types are as `moorline symbols --canonical` shows them.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, Protocol, TypeVar

from tree_sitter import Node

# A name with the members that follow it, as in `config.http.timeout`.
Chain = tuple[str, ...]
WILDCARD = "*"
_Answer = TypeVar("_Answer")


class Binding(NamedTuple):
    """What an import or export calls `name` is `chain` in `module`, or in the file itself if there is no module."""

    name: str
    module: str | None
    chain: Chain = ()
    # It is a name for other files, which this one cannot use.
    is_export: bool = False


class Place(NamedTuple):
    """A file that may define a chain, and the chain as that file knows it."""

    file: str
    chain: Chain
    # The settings files that point the import there.
    via: tuple[str, ...] = ()


class Files(Protocol):
    """One tree, without what git ignores. Paths are from its root, which is the empty folder."""

    def has(self, file: str) -> bool: ...

    def text(self, file: str) -> str:
        """Empty if there is no such file."""

    def names(self, folder: str) -> Collection[str]: ...

    def once(self, work: Callable[..., _Answer], *arguments: str) -> _Answer:
        """`work(self, *arguments)`, remembered."""


class Modules(NamedTuple):
    """How names cross from file to file."""

    # Matches a token of each statement that binds names, which saves walking the tree.
    keyword: re.Pattern[bytes]
    # By the type of that token's parent or a near ancestor.
    readers: Mapping[str, Callable[[Node], Iterable[Binding]]]
    # Given the files, the importing file, a module and a chain in it. Nothing for a module outside the repository.
    locate: Callable[[Files, str, str, Chain], Iterable[Place]]
    # Its groups hold every name that a file may offer to a wildcard. Other files are not parsed to find out.
    offers: re.Pattern[str]
    # Matches in a file that passes on whatever another offers.
    forwards: re.Pattern[str] | None = None
    # Modules whose names need no import, such as the file's own package.
    implicit: tuple[str, ...] = ()
    # Whether a type's methods may stand in any file of those.
    scattered_methods: bool = False
    # The path of a symbol whose members are the file's exports.
    exports: Chain = ()


class References(NamedTuple):
    # False for data and prose, whose words name nothing.
    is_code: bool = True
    modules: Modules | None = None

    word: re.Pattern[bytes] = re.compile(rb"[#$@]?[A-Za-z_\x80-\xff][\w$\x80-\xff]*[?!]?")
    # Tokens that put a member after its owner, and nodes that do so without one.
    accessors: Collection[bytes] = (b".", b"?.", b"::", b"->", b"?->", b"&.")
    member_nodes: Collection[str] = ()
    # Nodes whose first child is a label, like a keyword argument's name, and nodes whose words are text.
    labelled: Collection[str] = ()
    textual: Collection[str] = ()
    # Finds the names that a string literal interpolates.
    interpolated: re.Pattern[bytes] | None = None
    # Besides parameters and declarators: nodes that bind locals before their `=` or `in`, or with their first child.
    binders: Collection[str] = ()
    first_binders: Collection[str] = ()
    # The path of the symbol that a chain stands for, where the two are spelled differently.
    respell: Callable[[Chain], Chain] | None = None

    # Words for the type that the code is a member of, and for its bases.
    selves: Collection[str] = ("self", "this", "Self")
    supers: Collection[str] = ("super", "base")
    # Whether a type's members can be named without one of those.
    implicit_self: bool = True
    # The functions that give a type's or a file's variables their values. So does one with its type's name.
    initialisers: Collection[str] = ("constructor", "init", "initialize", "__construct")
    # Definitions that are values, though the symbol query cannot call them so.
    constants: Collection[str] = ()

    # By node type, what governs a whole file or block from its top, such as a build tag.
    preambles: Mapping[str, re.Pattern[bytes]] = {}
    # Nodes that can override the members before them, such as a spread.
    overriders: Collection[str] = ()
    # For a language without a tree: given the source and a place in it, the ranges of the conditions round that.
    conditions: Callable[[bytes, int], Iterable[tuple[int, int]]] | None = None


NOT_CODE = References(is_code=False)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_round(file: str) -> list[str]:
    """Nearest first, ending with the root."""
    folders = [folder_of(file)]
    while folders[-1]:
        folders.append(folder_of(folders[-1]))
    return folders
