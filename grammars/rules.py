"""The vocabulary in which a language says what is insignificant and what a symbol spans.

Whatever the rules do not mention counts: every token, all nesting, and any text between tokens except whitespace.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from tree_sitter import Node, Parser, Tree

from moorline.grammars.reader import Place, Reader, Sink
from moorline.grammars.reader import Role as Role
from moorline.grammars.references import References


class Form(Sink, Protocol):
    """A canonical form being written from a syntax tree."""

    def text(self, node: Node) -> bytes:
        """The node's bytes as saved. `Node.text` would give them as `Rules.prepare` left them."""

    def significant(self, node: Node) -> list[Node]:
        """The node's children without comments, or the ignored nodes that may stand anywhere, such as a backslash."""

    def node(self, node: Node) -> None:
        """Write a node by the rules."""

    def children(self, node: Node, omit: Collection[Node] = (), *, spaced: bool = False) -> None:
        """Write each child by the rules, and the text between them; whitespace too if `spaced`."""

    def branch(self, node: Node, omit: Collection[Node] = (), *, spaced: bool = False) -> None:
        """`children`, between `open(node.type)` and `close()`."""

    def embed(self, node: Node, language: str) -> None:
        """Write the node's text as code in another language, or verbatim if it does not parse."""

    def fragment(self, code: bytes, select: Callable[[Node], Node | None], origin: Place) -> bool:
        """Parse code in this language and write the node picked from its root. False, with nothing written, if none.

        The code has the same line breaks as its origin.
        """

    def digest(self, node: Node) -> bytes:
        """A hash of the node's form, without writing it."""


class Definition(NamedTuple):
    """In `symbols.scm`, a capture named after a `Role` marks one, and its `@name` captures give the path segments.

    Three more captures are understood. `@local` marks a function body. `@shared` marks a statement that declares
    several names, of which the definition is one; the others are left out of its fingerprint. `@rest` marks a node
    to whose end the definition's scope runs. When two patterns capture one node and name, the earlier wins.
    """

    name: tuple[str, ...]
    node: Node
    role: Role
    # Definitions that start within these bytes are its members.
    scope: tuple[int, int]
    shared: Node | None = None


class Extent(NamedTuple):
    """What a definition's fingerprint covers: `parts`, in source order, less the nodes in `omit` at any depth."""

    parts: Sequence[Node]
    omit: Collection[Node] = ()


Rewrite = Callable[[Node, Form], None]
# Given a name as written, and the source.
Respell = Callable[[str, bytes], str]


class Rules(NamedTuple):
    """Node types are named nodes of the grammar, and each has at most one of the rules from `comments` to `rewrite`.

    `optional` and `trailing` combine with each other and with `flattened`.
    """

    # Its name in tree-sitter-language-pack or `load.PACKAGES`, if it uses one.
    grammar: str = ""
    # Reads a file in the grammar's place. Of the rules after `embeds`, only `unordered` and `spellings` then apply.
    reader: Callable[[bytes], Reader[Sink]] | None = None
    # Raise it with any released change to the rules or the query that alters a fingerprint.
    revision: int = 1
    # Where a revision changed `context`, so that stored text is not enough: the module with the first release's rules.
    first_rules: str = ""
    # The packages, other than the grammar's, whose versions its fingerprints depend on.
    libraries: tuple[str, ...] = ()
    # How its code names other code. No fingerprint depends on it.
    references: References = References()
    # The languages that it may pass to `Form.embed`.
    embeds: Collection[str] = ()
    # The folders whose `symbols.scm` apply, if not just the language's own.
    queries: tuple[str, ...] = ()

    comments: Collection[str] = ("comment",)
    # Comments that count after all, and belong to the definition below them. Matched at the comment's start.
    directives: re.Pattern[bytes] | None = None
    # Nodes that mean nothing, such as an empty statement.
    ignored: Collection[str] = ()
    # Nodes taken whole, byte for byte.
    verbatim: Collection[str] = ()
    # Nodes in which whitespace between children is content, such as a string with interpolations.
    spaced: Collection[str] = ()
    # Nodes compared by value: the function maps their text to one token, which no other kind of node may yield.
    literals: Mapping[str, Callable[[bytes], bytes]] = {}
    # Brackets round one child that only group; the tree's shape already holds the precedence.
    groups: Collection[str] = ()
    # Nodes whose own nesting means nothing, so that their children stand in their place.
    flattened: Collection[str] = ()
    # By parent, the tokens that mean nothing anywhere in it.
    optional: Mapping[str, Collection[str]] = {}
    # By parent, the tokens that mean nothing last in it or just before its closing bracket.
    trailing: Mapping[str, Collection[str]] = {}
    # Nodes that their named children describe in full, like a list or `a.b`. Needs `errors_matter`; combines with any.
    skeletal: Collection[str] = ()
    # Anything else: the function writes the node.
    rewrite: Mapping[str, Rewrite] = {}

    # Maps text between nodes, when it is not all whitespace, to a token; empty drops it. The default keeps it all.
    gap: Callable[[bytes], bytes] | None = None
    # Whether whitespace counts within a syntax error, where the tree no longer holds its meaning.
    layout_matters: bool = True
    # Whether gaining or losing a syntax error is itself a change, as where a dropped separator may be missing.
    errors_matter: bool = False
    # Rewrites valid code that the grammar misparses. Every byte keeps its offset (one newline may be appended),
    # and the form is written from the saved bytes, so what is blanked out still counts, as a gap.
    prepare: Callable[[bytes], bytes] = bytes
    # More of the same, tried before `prepare` once there is a syntax error, and kept if it leaves none.
    repair: Callable[[bytes], bytes] | None = None
    # For a grammar with a fault that no rewriting in place avoids.
    parse: Callable[[Parser, bytes], Tree] = Parser.parse

    # Parents that a definition's span grows to include, such as `export`.
    wrappers: Collection[str] = ()
    # Preceding siblings that it includes, such as attributes.
    prefixes: Collection[str] = ()
    # Corrects or adds to the query's definitions, given the root and the source. Keep it cheap: it sees them all.
    outline: Callable[[list[Definition], Node, bytes], Iterable[Definition]] | None = None
    # Corrects the extent that `shared`, `wrappers` and `prefixes` gave one definition.
    extent: Callable[[Definition, Extent, bytes], Extent] | None = None
    # Writes what a definition means by virtue of code outside its extent, such as its position under `iota`.
    context: Callable[[Definition, Form], None] | None = None
    # Whether definitions that share a path, such as overloads, may be reordered.
    unordered: bool = False
    # Applied in turn to a name that does not resolve as written, such as Lua's `A:b`.
    spellings: Sequence[Respell] = ()
