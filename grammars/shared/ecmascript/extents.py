"""What a definition covers, and what it takes from its place among others."""

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Form, Role
from moorline.grammars.shared.ecmascript import enums
from moorline.grammars.shared.ecmascript.outline import Repeated

_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression", "variable_declarator")
_CONDITIONS = {"if_statement": "condition", "switch_statement": "value", "switch_case": "value"}


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    parts = found.parts
    # The grammar ends a statement at an `export` that ends its line.
    start = parts[0].start_byte
    if source[max(0, start - 80) : start].rstrip().endswith(b"export") and (before := parts[0].prev_sibling):
        parts = [before, *parts] if source[before.start_byte : before.end_byte] == b"export" else parts
    node, shared = definition.node, definition.shared
    if node.type == "export_specifier" and (clause := node.parent) and (statement := clause.parent):
        return Extent([node if each == clause else each for each in statement.children if each.type != ";"])
    if shared is None or node.type == "variable_declarator":
        return Extent(parts, found.omit)
    return Extent(parts, _other_bindings(node, shared))


def context(definition: Definition, form: Form) -> None:
    # A getter and a setter may swap places. Other definitions of one path may not.
    if isinstance(definition, Repeated):
        form.token(b"%d" % definition.rank)
    enums.position(definition.node, form)
    if definition.role is Role.VALUE and definition.node.type in _ASSIGNMENTS:
        _write_conditions(definition.node, form)


def _write_conditions(node: Node, form: Form) -> None:
    """Those that decide whether an assignment is made."""
    while (parent := node.parent) and parent.type not in ("class_body", "program"):
        if field := _CONDITIONS.get(parent.type):
            form.token(b"else" if node.type == "else_clause" else b"if")
            for condition in parent.children_by_field_name(field):
                form.node(condition)
        node = parent


def _other_bindings(node: Node, declaration: Node) -> list[Node]:
    """The other names of a destructuring declaration, where they have no bearing on this one."""
    others: list[Node] = []
    independent = True
    while (parent := node.parent) and node != declaration:
        independent = independent and node.type != "rest_pattern"
        if parent == declaration or (independent and parent.type == "object_pattern"):
            others += (each for each in parent.children if each != node and (each.is_named or each.type == ","))
        node = parent
    return others
