"""Macros. rustfmt formats arguments and bodies that read as code, so those are parsed again and written as code."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise

from tree_sitter import Node

from moorline.grammars.rules import Form

# These take expressions and nothing else. Any other macro may tell (a) from a.
_STANDARD = re.compile(rb"(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format(?:_args)?|vec|panic|todo")
# These hand their tokens on, so that a last comma ends up in the middle of something else.
_QUOTING = re.compile(rb"quote|stringify")
# This takes a number's scale from its spelling, so 1.10 is not 1.1.
_DECIMAL = re.compile(rb"(?:\w+::)?dec")
_CONTAINERS = ("block", "declaration_list", "source_file")
_METAVARIABLE = re.compile(rb"\$(?=\w)")
# A letter, so that `$name` parses wherever a name may stand.
_DOLLAR = "ǂ".encode()
# A list that holds these is being assembled by a macro, which may add to it after a last comma.
_SPLICES = (b"$", b"@", _DOLLAR)
# Nested macros are parsed once for each level, so the cost is bounded by size.
_MOST_BYTES = 20_000
_NOT_CALLEES = (
    b"in",
    b"return",
    b"let",
    b"mut",
    b"match",
    b"if",
    b"for",
    b"as",
    b"break",
    b"while",
    b"const",
    b"yield",
)


def invocation(node: Node, form: Form) -> None:
    """A macro cannot see which brackets it was called with."""
    arguments = node.children[-1]
    if arguments.type != "token_tree" or arguments.has_error:
        form.branch(node)
        return
    form.open(node.type)
    form.children(node, [arguments])
    name, inside = form.text(node.children[0]), form.text(arguments)[1:-1]
    select = _array if _STANDARD.fullmatch(name) else _without_groups(_array)
    if _DECIMAL.fullmatch(name):
        form.token(inside.strip())
    elif _QUOTING.search(name):
        _write_exactly(arguments, form, (arguments.children[0], arguments.children[-1]))
    elif len(inside) > _MOST_BYTES or not form.fragment(b"const _:()=[%b];" % inside, select, arguments):
        _write_inside(arguments, form, is_list=True)
    form.close()
    if _lacks_semicolon(node, arguments):
        form.token(b"no semicolon")


def rule(node: Node, form: Form) -> None:
    body = node.child_by_field_name("right")
    if body is None or body.has_error:
        form.branch(node)
        return
    form.open(node.type)
    form.children(node, [body])
    inside = form.text(body)[1:-1]
    code = b"fn f(){%b}" % _METAVARIABLE.sub(_DOLLAR, inside)
    if len(inside) > _MOST_BYTES or _DOLLAR in inside or not form.fragment(code, _without_groups(_body), body):
        form.children(body, (body.children[0], body.children[-1]))
    form.close()


def tokens(node: Node, form: Form) -> None:
    inside = form.significant(node)
    form.open(node.type)
    form.token(form.text(node)[:1], inside[0])
    # The comma in (a,) makes a tuple, unless these are the arguments of a call.
    is_single = inside[0].type == "(" and sum(child.type == "," for child in inside) == 1
    _write_inside(node, form, is_list=not is_single or (inside[-2].type == "," and _follows_callee(node, form)))
    form.close()


def _write_inside(tree: Node, form: Form, *, is_list: bool) -> None:
    inside = form.significant(tree)
    omit = [inside[0], inside[-1]] if not tree.has_error else []
    is_trailing = is_list and len(inside) > 3 and inside[-2].type == "," and inside[-3].type != ","
    if is_trailing and not any(form.source.startswith(_SPLICES, child.start_byte) for child in inside):
        omit.append(inside[-2])
    omit += [comma for comma, after in pairwise(inside) if comma.type == "," and after.type in (">", ">>")]
    form.children(tree, omit)


def _write_exactly(tree: Node, form: Form, omit: Collection[Node] = ()) -> None:
    for child in tree.children:
        if child.type == "token_tree":
            _write_exactly(child, form)
        elif child not in omit:
            form.node(child)


def _lacks_semicolon(invocation: Node, arguments: Node) -> bool:
    """The grammar takes `a!() b!()` for two statements, and blocks are written without their semicolons."""
    parent = invocation.parent
    if parent is None or parent.type not in _CONTAINERS or arguments.children[0].type == "{":
        return False
    after = invocation.next_sibling
    while after is not None and after.type.endswith("_comment"):
        after = after.next_sibling
    is_value = parent.type == "block" and after is not None and after.type == "}"
    return not is_value and (after is None or after.type != "empty_statement")


def _follows_callee(tree: Node, form: Form) -> bool:
    before = tree.prev_sibling
    if before is None or before.end_byte != tree.start_byte:
        return False
    return before.type == "identifier" and form.text(before) not in _NOT_CALLEES


def _array(root: Node) -> Node | None:
    value = root.children[0].child_by_field_name("value") if root.child_count == 1 else None
    return value if value is not None and value.type == "array_expression" else None


def _body(root: Node) -> Node | None:
    return root.children[0].child_by_field_name("body") if root.child_count == 1 else None


def _without_groups(select: Callable[[Node], Node | None]) -> Callable[[Node], Node | None]:
    return lambda root: None if "(parenthesized_expression" in str(root) else select(root)
