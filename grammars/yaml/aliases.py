"""What a key's value takes from outside its own text."""

import re
from bisect import bisect_left
from functools import cache, lru_cache

from tree_sitter import Node, Query, QueryCursor

from moorline.grammars import load
from moorline.grammars.rules import Definition, Form
from moorline.grammars.yaml.nodes import block_value
from moorline.grammars.yaml.templates import write_conditions, write_overrun

_BLOCK_HEADER = re.compile(rb"[|>][-+\d]*[ \t]*(?:#.*)?\n")


def context(definition: Definition, form: Form) -> None:
    node = definition.node
    write_conditions(node, form)
    write_endings(node, form)
    for target in targets_within(node, form.source):
        if target.start_byte < node.start_byte:
            form.token(_value(target, form))


def write_endings(node: Node, form: Form) -> None:
    if _BLOCK_HEADER.search(form.source, *node.byte_range):
        _closing_scalar(node, form)
    if node.type == "block_mapping_pair":
        write_overrun(node, form)


def targets_within(node: Node, source: bytes) -> list[Node]:
    """The values that its aliases stand for."""
    if source.find(b"*", *node.byte_range) < 0:
        return []
    starts, targets = _aliases(_root(node), source)
    return list(filter(None, targets[bisect_left(starts, node.start_byte) : bisect_left(starts, node.end_byte)]))


def alias(node: Node, form: Form) -> None:
    """Written as the value that it stands for, whatever the anchor's name. One within that value keeps its name."""
    targets = targets_within(node, form.source)
    if targets and targets[0].end_byte <= node.start_byte:
        form.token(b"*" + _value(targets[0], form))
    else:
        form.token(form.text(node))


def _value(target: Node, form: Form) -> bytes:
    return b"".join(form.digest(child) for child in form.significant(target) if child.type != "anchor")


def _root(node: Node) -> Node:
    while node.parent:
        node = node.parent
    return node


def _closing_scalar(node: Node, form: Form) -> None:
    """A block scalar's node stops short of the spaces that end it, and of the blank lines that `|+` keeps."""
    while node.type != "block_scalar" and node.child_count:
        node = node.children[-1]
    if node.type == "block_scalar":
        value = block_value(node, form.source).removesuffix(b'"')
        # The usual endings are left out, as the same value in quotes has no context.
        if (ending := value[len(value.rstrip()) :]) not in (b"", b"\n"):
            form.token(ending)


@lru_cache(maxsize=1)
def _aliases(root: Node, source: bytes) -> tuple[list[int], list[Node | None]]:
    """Where each alias starts, and the value that it stands for: the nearest above with that anchor."""
    anchored: dict[bytes, Node | None] = {}
    starts, targets = [], []
    for mark in sorted(QueryCursor(_marks()).captures(root).get("mark", ()), key=lambda each: each.start_byte):
        name = source[mark.start_byte + 1 : mark.end_byte]
        if mark.type == "anchor":
            anchored[name] = mark.parent
        else:
            starts.append(mark.start_byte)
            targets.append(anchored.get(name))
    return starts, targets


@cache
def _marks() -> Query:
    return Query(load.grammar("yaml"), "[(anchor) (alias)] @mark")
