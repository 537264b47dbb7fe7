"""Lua's names: functions, assigned variables, and the fields of the tables that they are given."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Role

_SEGMENT = re.compile(r"""\s*[.:]?\s*(?:([^\s.:()\[\]]+)|\[\s*(["'])(.+?)\2\s*\])""")


def outline(found: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for each in found:
        if each.node.type == "function_declaration":
            yield each._replace(name=_path(each.name[0]))
        elif each.node.type == "return_statement":
            for values in each.node.named_children:
                for value in values.named_children:
                    yield from _fields(value, source)
        else:
            yield from _variables(each.node, source)


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    statement = definition.shared
    if statement is None:
        return found
    parent = statement.parent
    whole = parent if parent is not None and parent.type == "variable_declaration" else statement
    return Extent([whole], _others(definition.node, statement))


def _others(name: Node, statement: Node) -> list[Node]:
    """`local a, b = 1, 2` gives each name its own value; `local a, b = f()` gives each a place in the results."""
    names, values = _sides(statement)
    if len(names) == 1 or len(values) not in (0, len(names)):
        return []
    at = names.index(name)
    own = [name, *values[at : at + 1]]
    if (after := name.next_named_sibling) and after.type == "attribute":
        own.append(after)
    lists = [child for child in statement.children if child.type in ("variable_list", "expression_list")]
    return [child for listed in lists for child in listed.children if child not in own]


def _sides(statement: Node) -> tuple[list[Node], list[Node]]:
    lists = {child.type: child for child in statement.named_children}
    names, values = lists.get("variable_list"), lists.get("expression_list")
    return (
        names.children_by_field_name("name") if names else [],
        values.children_by_field_name("value") if values else [],
    )


def _variables(statement: Node, source: bytes) -> Iterator[Definition]:
    names, values = _sides(statement)
    for at, name in enumerate(names):
        if path := _path(source[name.start_byte : name.end_byte].decode()):
            value = values[at] if at < len(values) else name
            if _role(value) is Role.VALUE and _is_block_local(statement):
                continue
            yield Definition(path, name, _role(value), value.byte_range, statement)
            if not _is_local(statement, value):
                yield from _fields(value, source)


def _is_block_local(statement: Node) -> bool:
    parent = statement.parent
    if parent is not None and parent.type == "variable_declaration":
        statement, parent = parent, parent.parent
    return statement.type == "variable_declaration" and parent is not None and parent.type == "block"


def _is_local(node: Node, value: Node) -> bool:
    if value.type != "table_constructor":
        return False
    while (parent := node.parent) is not None:
        if parent.type in ("function_declaration", "function_definition"):
            return True
        node = parent
    return False


def _fields(table: Node, source: bytes) -> Iterator[Definition]:
    for field in table.named_children if table.type == "table_constructor" else ():
        name, value = field.child_by_field_name("name"), field.child_by_field_name("value")
        if name is None or value is None or (field.children[0].type == "[" and name.type != "string"):
            continue
        segment = source[name.start_byte : name.end_byte].decode().strip("\"'")
        yield Definition((segment,), field, _role(value), field.byte_range)
        yield from _fields(value, source)


def _role(value: Node) -> Role:
    return Role.SYMBOL if value.type == "function_definition" else Role.VALUE


def _path(text: str) -> tuple[str, ...]:
    """Empty for a name with a computed part."""
    path, at = [], 0
    while found := _SEGMENT.match(text, at):
        path.append(found[1] or found[3])
        at = found.end()
    return tuple(path) if at == len(text) else ()
