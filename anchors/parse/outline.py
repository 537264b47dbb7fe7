"""The symbols of a parsed file, by full path, and the syntax that each one spans."""

import sys
from operator import itemgetter
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from moorline.anchors.names import SymbolPath
from moorline.base import limits
from moorline.grammars import load
from moorline.grammars.rules import Definition, Extent, Role, Rules

_ROLES = {role.value: role for role in Role}


class _Range(NamedTuple):
    """A definition's scope, or without one a function's body."""

    start: int
    end: int
    definition: Definition | None


class _Container(NamedTuple):
    start: int
    end: int
    path: SymbolPath
    is_body: bool


def outline(language: str, root: Node, source: bytes) -> dict[SymbolPath, list[Definition]]:
    """In source order. Definitions that share a path are one symbol."""
    symbols: dict[SymbolPath, list[Definition]] = {}
    enclosing = [_Container(-1, sys.maxsize, (), is_body=False)]
    for start, end, definition in _ranges(language, root, source):
        while not _holds(enclosing[-1], start, end, definition):
            enclosing.pop()
        container = enclosing[-1]
        if definition is None:
            enclosing.append(_Container(start, end, container.path, is_body=True))
            continue
        is_local = container.is_body and definition.role is Role.VALUE
        if is_local or len(container.path) >= limits.SYMBOL_DEPTH:
            continue
        path = container.path + definition.name
        enclosing.append(_Container(start, end, path, is_body=False))
        if definition.role is not Role.SCOPE:
            symbols.setdefault(path, []).append(definition)
    return symbols


def _ranges(language: str, root: Node, source: bytes) -> list[_Range]:
    """Outer ranges first. A definition opens before a function body that covers the same bytes."""
    definitions, bodies = _query(language, root, source)
    if correct := load.rules(language).outline:
        definitions = list(correct(definitions, root, source))
    ranges = [_Range(*definition.scope, definition) for definition in definitions]
    ranges += [_Range(*body, None) for body in bodies]
    return sorted(ranges, key=lambda found: (found.start, -found.end, found.definition is None))


def _holds(container: _Container, start: int, end: int, definition: Definition | None) -> bool:
    # Names declared by one node, as in `a, b = 1, 2`, are siblings.
    is_sibling = definition is not None and container.start == start and container.end == end
    return start < container.end and not is_sibling


def _query(language: str, root: Node, source: bytes) -> tuple[list[Definition], set[tuple[int, int]]]:
    query = load.query(language)
    found: dict[tuple[int, SymbolPath], Definition] = {}
    bodies: set[tuple[int, int]] = set()
    for _, captures in sorted(QueryCursor(query).matches(root), key=itemgetter(0)) if query else ():
        for body in captures.get("local", ()):
            bodies.add(body.byte_range)
        for capture, nodes in captures.items():
            if role := _ROLES.get(capture):
                definition = _definition(nodes[0], role, captures, source)
                found.setdefault((nodes[0].id, definition.name), definition)
                break
    return list(found.values()), bodies


def _definition(node: Node, role: Role, captures: dict[str, list[Node]], source: bytes) -> Definition:
    if len(captures) == 1:
        return Definition((), node, role, node.byte_range)
    name = tuple([source[part.start_byte : part.end_byte].decode() for part in captures.get("name", ())])
    scope = (node.start_byte, captures["rest"][0].end_byte) if "rest" in captures else node.byte_range
    return Definition(name, node, role, scope, captures["shared"][0] if "shared" in captures else None)


def extent(rules: Rules, definition: Definition, source: bytes) -> Extent:
    node = definition.shared or definition.node
    while rules.wrappers and (parent := node.parent) and parent.type in rules.wrappers:
        node = parent
    found = Extent([*_prefixes(rules, node, source), node], _fellow_declarators(definition))
    return rules.extent(definition, found, source) if rules.extent else found


def _prefixes(rules: Rules, node: Node, source: bytes) -> list[Node]:
    if not rules.prefixes and not rules.directives:
        return []
    found = []
    before = node.prev_sibling
    while before is not None:
        if before.type in rules.prefixes:
            found.append(before)
        elif before.type not in rules.comments:
            break
        elif rules.directives and _is_directive_above(rules, before, source):
            found.append(before)
        before = before.prev_sibling
    return found[::-1]


def _is_directive_above(rules: Rules, comment: Node, source: bytes) -> bool:
    text = source[comment.start_byte : comment.end_byte]
    # A shebang speaks for the file, and a comment after code for the line that it is on.
    if text.startswith(b"#!") or source[source.rfind(b"\n", 0, comment.start_byte) + 1 : comment.start_byte].strip():
        return False
    return bool(rules.directives and rules.directives.match(text))


def _fellow_declarators(definition: Definition) -> list[Node]:
    """The other members of the comma-separated list that the definition stands in, and the commas."""
    node = definition.node
    parent = node.parent if definition.shared else None
    if parent is None:
        return []
    siblings = [child for child in parent.children if not child.is_extra or child.is_error]
    if node not in siblings:
        return []
    first, last = _list_round(siblings, siblings.index(node))
    return [sibling for sibling in siblings[first : last + 1] if sibling != node]


def _list_round(siblings: list[Node], at: int) -> tuple[int, int]:
    """The first and last of the siblings that commas join to this one."""
    first = last = at
    while first >= 2 and siblings[first - 1].type == ",":
        first -= 2
    while last + 2 < len(siblings) and siblings[last + 1].type == "," and siblings[last + 2].is_named:
        last += 2
    return first, last
