"""The code outside a definition that decides whether it applies, and with what value."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from moorline.anchors.names import SymbolPath
from moorline.anchors.parse.canonical import CLOSE, OPEN, Writer
from moorline.anchors.parse.syntax import Syntax
from moorline.grammars.reader import Role
from moorline.grammars.references import text_of

# Grammars agree closely enough on these names for one pattern to serve them all.
_CONDITION = re.compile(
    r"(?:if|else|elif|elsif|elseif|unless|when|case|switch|match|try|catch|except|finally|with|for|while|ternary)"
    r"(?!\w*(?:body|block))(?:_\w+)?"
)
_BODY = re.compile(r"\w*(?:body|block)|then|statements|compound_statement|\w*declaration_list")
_BODY_FIELDS = ("body", "consequence")
_WORD = re.compile(rb"\w+")
_TOKEN = re.compile(rb"\w+|[^\s\\]")


class Excerpt(NamedTuple):
    """Pieces of a file: their canonical form, and their byte ranges."""

    tokens: list[bytes]
    ranges: list[tuple[int, int]]


def joined(excerpts: Iterable[Excerpt]) -> Excerpt:
    whole = Excerpt([], [])
    for excerpt in excerpts:
        whole.tokens.extend(excerpt.tokens)
        whole.ranges.extend(excerpt.ranges)
    return whole


class Surroundings:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._table = syntax.rules.references
        self._definitions = syntax.tree.definitions if syntax.tree else {}
        self._headers: dict[SymbolPath, Excerpt] = {}
        self._preambles: dict[int, Excerpt] = {}
        self._assignments: dict[SymbolPath, dict[str, list[Node]]] = {}

    def header(self, path: SymbolPath) -> Excerpt:
        """What a container says before its members: decorators, modifiers, its name and its bases."""
        if path not in self._headers:
            self._headers[path] = joined(self._header_parts(path))
        return self._headers[path]

    def enclosure(self, path: SymbolPath) -> Excerpt:
        """The headers, conditions and build tags round each of a symbol's definitions."""
        syntax = self._syntax
        containers = [path[:depth] for depth in range(1, len(path)) if path[:depth] in syntax.symbols]
        if syntax.tree is None:
            return joined([*map(self.header, containers), *self._conditions_in_text(path)])
        owners = {found.node.id: container for container in containers for found in self._definitions[container]}
        parts: list[Excerpt] = []
        for declaration in syntax.tree.declarations(path):
            # Overloads share their surroundings, so one more overload must not change them.
            part = joined(self._above(declaration.extent.parts[-1], owners))
            if part not in parts:
                parts.append(part)
        return joined(parts)

    def origins(self, path: SymbolPath, names: Collection[str]) -> Excerpt:
        """The parameters that a definition takes these names from, and what an initialiser assigns to it."""
        own = [found.node for found in self._definitions.get(path, ())]
        nodes = [parameter for node in own for parameter in _parameters_round(node) if _first_word(parameter) in names]
        if self._syntax.symbols[path] is Role.VALUE:
            nodes += [node for node in self._assigned_in(path[:-1]).get(path[-1], ()) if node not in own]
        return joined(self._excerpt([node]) for node in dict.fromkeys(nodes))

    def initialisers(self, container: SymbolPath) -> list[SymbolPath]:
        paths = ((*container, name) for name in (*self._table.initialisers, *container[-1:]))
        return [path for path in paths if self._syntax.symbols.get(path) is Role.SYMBOL]

    def _header_parts(self, path: SymbolPath) -> Iterator[Excerpt]:
        syntax = self._syntax
        if syntax.tree is None:
            tokens = syntax.tokens(path)
            if b"{" in tokens:
                start = syntax.reader.declarations(path)[0].start_byte
                yield Excerpt(tokens[: tokens.index(b"{")], [(start, syntax.source.find(b"{", start))])
            return
        for declaration in syntax.tree.declarations(path):
            node, parts = declaration.definition.node, declaration.extent.parts
            body = next(filter(_is_body, reversed(node.children)), None)
            nodes = list(self._before(node, body))
            # Decorators stand in a wrapper, or before the definition.
            while node not in parts and node.parent and node.parent.start_byte >= declaration.start_byte:
                nodes[:0] = self._before(node.parent, node)
                node = node.parent
            yield self._excerpt([*(part for part in parts if part.end_byte <= node.start_byte), *nodes])

    def _above(self, node: Node, owners: dict[int, SymbolPath]) -> Iterator[Excerpt]:
        while parent := node.parent:
            if parent.id in owners and _is_body(node):
                yield self.header(owners[parent.id])
            elif _CONDITION.fullmatch(parent.type):
                yield self._excerpt(self._condition(parent, node))
            elif self._table.overriders and parent.type == "object":
                yield self._overriders(parent, node)
            if self._table.preambles:
                yield self._preamble(parent)
            node = parent

    def _overriders(self, literal: Node, member: Node) -> Excerpt:
        later = (child for child in literal.children if child.start_byte > member.start_byte)
        return self._excerpt([child for child in later if child.type in self._table.overriders])

    def _condition(self, statement: Node, branch: Node) -> list[Node]:
        nodes = list(self._before(statement, branch))
        nodes += [node for node in statement.children_by_field_name("condition") if node not in (*nodes, branch)]
        attempt = statement.child_by_field_name("body") if statement.type.startswith("try") else None
        if attempt:
            # What may fail before it decides which branch it gets its value from.
            steps = (step for step in attempt.named_children if not step.is_extra)
            nodes += [step for step in steps if not self._holds_a_definition(step)]
        return sorted(nodes, key=lambda node: node.start_byte)

    def _before(self, parent: Node, child: Node | None) -> Iterator[Node]:
        """The parent's words and expressions up to that child, without earlier branches' bodies."""
        for node in _heads(parent, child):
            if node.is_named and _CONDITION.fullmatch(node.type):
                yield from self._before(node, None)
            elif node.id not in self._defining and not _is_punctuation(node):
                yield node

    def _preamble(self, block: Node) -> Excerpt:
        if block.id not in self._preambles:
            nodes = []
            for node in block.named_children:
                pattern = self._table.preambles.get(node.type)
                if pattern and pattern.match(node.text or b""):
                    nodes.append(node)
                elif not pattern and not node.is_extra:
                    break
            self._preambles[block.id] = self._excerpt(nodes)
        return self._preambles[block.id]

    def _conditions_in_text(self, path: SymbolPath) -> Iterator[Excerpt]:
        source, conditions = self._syntax.source, self._table.conditions
        starts = (declaration.start_byte for declaration in self._syntax.reader.declarations(path))
        for start, end in dict.fromkeys(line for at in starts for line in conditions(source, at)) if conditions else ():
            yield Excerpt(_TOKEN.findall(source, start, end), [(start, end)])

    def _assigned_in(self, container: SymbolPath) -> dict[str, list[Node]]:
        """By the name assigned to, the assignments in a container's initialisers."""
        if container not in self._assignments:
            assignments: dict[str, list[Node]] = {}
            pending = [found.node for path in self.initialisers(container) for found in self._definitions.get(path, ())]
            while pending:
                node = pending.pop()
                if "assignment" in node.type and node.named_child_count > 1:
                    owner, _, name = text_of(node.named_children[0]).rpartition(".")
                    if owner in self._table.selves or (not owner and (self._table.implicit_self or not container)):
                        assignments.setdefault(name, []).append(node)
                else:
                    pending += reversed(node.named_children)
            self._assignments[container] = assignments
        return self._assignments[container]

    def _holds_a_definition(self, node: Node) -> bool:
        return any(inner.id in self._defining for inner in (node, *node.named_children))

    @cached_property
    def _defining(self) -> set[int]:
        return {found.node.id for definitions in self._definitions.values() for found in definitions}

    def _excerpt(self, nodes: list[Node]) -> Excerpt:
        excerpt = Excerpt([], [])
        for node in nodes:
            writer = Writer(self._syntax.language, self._syntax.source)
            writer.node(node)
            # An empty list of bases, say, means nothing.
            if any(token[:1] not in (OPEN, CLOSE, b"(", b")") for token in writer.tokens):
                excerpt.tokens.extend(writer.tokens)
                excerpt.ranges.append(node.byte_range)
        return excerpt


def _heads(parent: Node, last: Node | None) -> Iterator[Node]:
    """Its children before that one, other than bodies and comments."""
    for at, node in enumerate(parent.children):
        if node == last or (node.type in ("then", "do") and not node.is_named):
            return
        if not (node.is_extra or parent.field_name_for_child(at) in _BODY_FIELDS or _BODY.fullmatch(node.type)):
            yield node


def _is_punctuation(node: Node) -> bool:
    """A ternary's marks say which branch is meant, so they are none."""
    return not (node.is_named or node.type.isalpha() or node.type in "?:")


def _is_body(node: Node) -> bool:
    return node.is_named and _BODY.fullmatch(node.type) is not None


def _parameters_round(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        parameters = parent.child_by_field_name("parameters")
        if parameters and parameters != node:
            yield from (parameter for parameter in parameters.named_children if not parameter.is_extra)
        node = parent


def _first_word(node: Node) -> str:
    word = _WORD.search(node.text or b"")
    return word[0].decode() if word else ""
