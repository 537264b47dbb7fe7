"""A heredoc's body follows the line that opens it, often outside the definition. It is written where it is opened."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import interpolated

_OPENING = re.compile(rb"<<[~-]?[\w'\"`\x80-\xff]")


def beginning(node: Node, form: Form) -> None:
    opening = form.text(node)
    form.token(b"<<" + opening.lstrip(b"<-~").replace(b'"', b""))
    if (found := _bodies(_root(node), form.source)[0].get(node.start_byte)) is None:
        return
    end = form.source.rfind(b"\n", found.start_byte, found.end_byte) + 1
    if found.has_error or not end:
        form.token(opening + form.text(found))
        return
    holes = [child for child in found.children if child.type == "interpolation"]
    pieces = interpolated.texts(form.source, form.source.find(b"\n", found.start_byte), end, holes)
    if opening.startswith(b"<<~"):
        # A line that continues another keeps its indentation, and a tab counts for up to eight spaces.
        is_continued = b"\\\n" in form.text(found)
        if is_continued or b"\t" in form.text(found):
            form.token(b"~")
        if not is_continued:
            pieces = interpolated.dedent(pieces, interpolated.margin(pieces))
    interpolated.write(form, pieces, holes)


def body(node: Node, form: Form) -> None:
    if node.start_byte not in _bodies(_root(node), form.source)[1]:
        form.token(form.text(node))


def bodies_after(node: Node, source: bytes) -> list[Node]:
    """Those opened within the node that lie beyond its end."""
    starts = [found.start() for found in _OPENING.finditer(source, node.start_byte, node.end_byte)]
    bodies = _bodies(_root(node), source)[0] if starts else {}
    return [bodies[start] for start in starts if start in bodies and bodies[start].start_byte >= node.end_byte]


def _root(node: Node) -> Node:
    while node.parent is not None:
        node = node.parent
    return node


@lru_cache(maxsize=1)
def _bodies(root: Node, source: bytes) -> tuple[dict[int, Node], set[int]]:
    """Bodies by where they are opened, and where those bodies start."""
    bodies: dict[int, Node] = {}
    taken: set[int] = set()
    for opening in _OPENING.finditer(source):
        node = root.descendant_for_byte_range(*opening.span())
        if node is None or node.type != "heredoc_beginning":
            continue
        # Several that open on one line have their bodies in turn.
        for body in _bodies_from(opening.end(), root, source):
            if body.start_byte not in taken:
                bodies[opening.start()] = body
                taken.add(body.start_byte)
                break
    return bodies, taken


def _bodies_from(start: int, root: Node, source: bytes) -> Iterator[Node]:
    at = source.find(b"\n", start)
    while at >= 0:
        node = root.descendant_for_byte_range(at, at + 1)
        if node is not None and node.type == "heredoc_content":
            node = node.parent
        at += 1
        if node is not None and node.type == "heredoc_body" and node.start_byte >= start:
            yield node
            at = max(node.end_byte, at)
        at = source.find(b"\n", at)
