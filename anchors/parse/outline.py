"""The symbols of a parsed file, by full path, and the syntax that each one spans."""

from operator import itemgetter

from tree_sitter import Node, QueryCursor

from moorline.anchors.names import SymbolPath
from moorline.base import limits
from moorline.grammars import load
from moorline.grammars.rules import Definition, Extent, Role, Rules

_ROLES = {role.value: role for role in Role}


def outline(language: str, root: Node, source: bytes) -> dict[SymbolPath, list[Definition]]:
    """In source order. Definitions that share a path are one symbol."""
    definitions, bodies = _query(language, root, source)
    if correct := load.rules(language).outline:
        definitions = list(correct(definitions, root, source))
    # Outer ranges first; a definition opens before a function body that covers the same bytes.
    ranges: list[tuple[int, int, Definition | None]] = [(*each.scope, each) for each in definitions]
    ranges += [(*body, None) for body in bodies]
    ranges.sort(key=lambda each: (each[0], -each[1], each[2] is None))

    symbols: dict[SymbolPath, list[Definition]] = {}
    enclosing: list[tuple[int, int, SymbolPath, bool]] = []
    for start, end, definition in ranges:
        # Names declared by one node, as in `a, b = 1, 2`, are siblings.
        while enclosing and (enclosing[-1][1] <= start or (definition and enclosing[-1][:2] == (start, end))):
            enclosing.pop()
        path, local = enclosing[-1][2:] if enclosing else ((), False)
        if definition is None:
            enclosing.append((start, end, path, True))
        elif not (local and definition.role is Role.VALUE) and len(path) < limits.SYMBOL_DEPTH:
            path += definition.name
            enclosing.append((start, end, path, False))
            if definition.role is not Role.SCOPE:
                symbols.setdefault(path, []).append(definition)
    return symbols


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
    first = last = siblings.index(node)
    while first >= 2 and siblings[first - 1].type == ",":
        first -= 2
    while last + 2 < len(siblings) and siblings[last + 1].type == "," and siblings[last + 2].is_named:
        last += 2
    return [sibling for sibling in siblings[first : last + 1] if sibling != node]
