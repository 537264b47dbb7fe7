"""What a variable takes from the code round it: the branch that assigns it, and the number that `auto()` gives it."""

import re
from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.python.expressions import write_tuple
from moorline.grammars.rules import Definition, Form, Role

_OWNERS = ("function_definition", "class_definition")
_AUTO = re.compile(rb"(?:enum\.)?auto\(\s*\)")
_NUMBERED = re.compile(rb"\b(?:IntEnum|IntFlag|Flag|int)\b")


def context(definition: Definition, form: Form) -> None:
    node = definition.node
    if definition.role is not Role.VALUE or not node.start_point[1]:
        return
    while (parent := node.parent) and parent.type not in _OWNERS:
        _write_choice(parent, node, form)
        node = parent
    if parent and _is_auto(definition.node):
        _write_position(definition.node, parent, form)


def _write_choice(statement: Node, branch: Node, form: Form) -> None:
    if statement.type == "if_statement":
        _write_conditions(statement, branch, form)
    elif statement.type == "case_clause":
        form.open(statement.type)
        write_tuple([child for child in statement.children if child.type in ("case_pattern", ",")], form)
        _write_field(statement, "guard", form)
        form.close()
    elif statement.type == "match_statement":
        _write_field(statement, "subject", form)


def _write_position(member: Node, enum: Node, form: Form) -> None:
    if implied := _positions(enum).get(member.id):
        base, steps = implied
        if base:
            form.node(base)
        form.token(b"+%d" % steps)


def _write_conditions(statement: Node, branch: Node, form: Form) -> None:
    """Those that are tested before the branch runs."""
    _write_field(statement, "condition", form)
    for clause in statement.children_by_field_name("alternative"):
        if clause.start_byte <= branch.start_byte:
            form.token(b"else")
            _write_field(clause, "condition", form)


@lru_cache(maxsize=1)
def _positions(enum: Node) -> dict[int, tuple[Node | None, int]]:
    """By node id, the last number given and the distance from it, where that or a base shows that numbers matter."""
    bases = enum.child_by_field_name("superclasses")
    is_numbered = bool(bases and _NUMBERED.search(bases.text or b""))
    positions: dict[int, tuple[Node | None, int]] = {}
    base, steps = None, 0
    for member in enum.children[-1].named_children:
        if _is_auto(member):
            steps += 1
            if base or is_numbered:
                positions[member.id] = (base, steps)
        elif (value := member.child_by_field_name("right")) and value.type == "integer":
            base, steps = value, 0
    return positions


def _is_auto(statement: Node) -> bool:
    value = statement.child_by_field_name("right")
    return value is not None and value.type == "call" and _AUTO.fullmatch(value.text or b"") is not None


def _write_field(node: Node, field: str, form: Form) -> None:
    for child in node.children_by_field_name(field):
        form.node(child)
