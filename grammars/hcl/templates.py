"""Quoted templates and heredocs. The grammar trims their whitespace, so the text is cut from the source."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import interpolated

_CONTAINERS = ("template_directive", "template_if", "template_for")
_HOLES = (
    "template_interpolation",
    "template_if_intro",
    "template_else_intro",
    "template_if_end",
    "template_for_start",
    "template_for_end",
)
_OPENING = re.compile(rb"<<(-?)[^\n]*")


def quoted(node: Node, form: Form) -> None:
    holes = _holes(node)
    pieces = interpolated.texts(form.source, node.start_byte, node.end_byte, holes)
    inside = form.significant(holes[0]) if len(holes) == 1 and holes[0].type == "template_interpolation" else []
    # "${x}" is x itself, whatever its type, and `terraform fmt` unwraps it.
    if pieces == [b'"', b'"'] and len(inside) == 3 and not node.has_error and _is_whole_value(node):
        form.node(inside[1])
    else:
        interpolated.write(form, pieces, holes)


def heredoc(node: Node, form: Form) -> None:
    opening = _OPENING.match(form.source, node.start_byte)
    if opening is None or node.has_error:
        form.token(form.text(node))
        return
    holes = _holes(node)
    end = form.source.rfind(b"\n", node.start_byte, node.end_byte) + 1
    pieces = interpolated.texts(form.source, opening.end(), end, holes)
    if opening[1]:
        indent = interpolated.margin(pieces)
        # Lines of whitespace alone keep theirs.
        pattern = re.compile(rb"\n" + indent + rb"(?![ \t]*\n)")
        pieces = [pattern.sub(b"\n", piece) for piece in pieces]
    form.token(opening[0].rstrip())
    interpolated.write(form, pieces, holes)


def _is_whole_value(node: Node) -> bool:
    wrapper = node.parent
    value = wrapper.parent if wrapper else None
    holder = value.parent if value and value.child_count == 1 else None
    return holder is not None and holder.type == "attribute"


def _holes(node: Node) -> list[Node]:
    found: list[Node] = []
    for child in node.children:
        if child.type in _HOLES:
            found.append(child)
        elif child.type in _CONTAINERS:
            found += _holes(child)
    return found
