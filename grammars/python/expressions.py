"""Expressions that the grammar shapes in several ways, written in the one way that CPython sees them."""

from collections.abc import Sequence

from tree_sitter import Node

from moorline.grammars.rules import Form, Rewrite

TUPLES = ("tuple", "tuple_pattern", "tuple_expression", "expression_list", "pattern_list")
_PUNCTUATION = frozenset(("(", ")", "[", "]", ",", "comment", "line_continuation"))
_SUFFIXED = ("attribute", "call", "subscript", "binary_operator")
_GROUP = "parenthesized_expression"


def members(children: Sequence[Node]) -> list[Node]:
    return [child for child in children if child.type not in _PUNCTUATION]


def ungrouped(node: Node) -> Node:
    while node.type == _GROUP and len(inside := members(node.children)) == 1:
        node = inside[0]
    return node


def write_tuple(children: Sequence[Node], form: Form) -> None:
    """A lone member without a comma is no tuple."""
    inside = members(children)
    if len(inside) == 1 and not any(child.type == "," for child in children):
        _write_member(inside[0], form)
        return
    form.open("tuple")
    for member in inside:
        _write_member(member, form)
    form.close()


def _write_member(member: Node, form: Form) -> None:
    if member.type in _SUFFIXED and form.source.startswith(b"*", member.start_byte):
        form.open("list_splat")
        form.token(b"*")
        form.node(member)
        form.close()
    else:
        form.node(member)


def splat(node: Node, form: Form) -> None:
    """In `a, *b.c` the grammar puts the star on `b`. `write_tuple` has then written it where it belongs."""
    member, parent = node, node.parent
    while parent is not None and parent.type in _SUFFIXED and parent.start_byte == node.start_byte:
        member, parent = parent, parent.parent
    if member != node and parent is not None and parent.type in TUPLES:
        form.children(node, node.children[:1])
    else:
        form.branch(node)


def tuple_or_group(node: Node, form: Form) -> None:
    children = node.children
    # The grammar takes the lone item of `with (a,):` for a tuple.
    is_lone = node.named_child_count == 1 and _is_with_clause(node)
    write_tuple(members(children) if is_lone else children, form)


def _is_with_clause(node: Node) -> bool:
    item = node.parent
    clause = item.parent if item and item.type == "with_item" else None
    return clause is not None and clause.byte_range == node.byte_range


def generator(node: Node, form: Form) -> None:
    """As a lone argument it may borrow the call's parentheses, and then the grammar gives no argument list."""
    parent = node.parent
    if parent is None or parent.type != "call" or parent.start_byte == node.start_byte:
        form.branch(node)
        return
    form.open("argument_list")
    form.branch(node)
    form.close()


def subscript(node: Node, form: Form) -> None:
    value, *index = node.children
    form.open("subscript")
    form.node(value)
    if index[-1].type != "type_parameter":
        write_tuple(index, form)
    elif any(_is_equals_sign(child, form) for child in index[-1].children):
        form.node(index[-1])
    else:
        write_tuple(index[-1].children, form)
    form.close()


def type_parameters(node: Node, form: Form) -> None:
    form.open(node.type)
    for child in node.children:
        if child.is_named or _is_equals_sign(child, form):
            form.node(child)
    form.close()


def _is_equals_sign(node: Node, form: Form) -> bool:
    """Before a type parameter's default, a comma stands in for it."""
    return node.type == "," and form.text(node) == b"="


def slice_(node: Node, form: Form) -> None:
    colons = [child for child in node.children if child.type == ":"]
    form.branch(node, colons[1:] if len(colons) == 2 and node.children[-1] == colons[1] else ())


def relabelled(label: str) -> Rewrite:
    def write(node: Node, form: Form) -> None:
        form.open(label)
        form.children(node)
        form.close()

    return write
