"""Helm's and Jinja's tags, which make a file invalid YAML until it is rendered."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.rules import Form

_TAG = rb"\{\{(?:(?!\{\{).)*?\}\}|\{%(?:(?!\{%).)*?%\}"
_TAGS = re.compile(rb"^( *)((?:(?:%b) *)++)$|%b" % (_TAG, _TAG), re.MULTILINE)
_CONTROL = re.compile(rb"\{%|\{\{-?\s*(?:if|else|end|range|with|define|/\*|\$\w+\s*:?=)")
_BLOCK_TAG = re.compile(
    rb"(?<!\$)\{[{%]-?\s*"
    rb"(?P<words>(?:if|range|with|define|block|for|else|elif|end(?:if|for|with|block)?)\b[^{}]*?)-?[%}]\}"
)
_LINE = re.compile(rb"\n( *)(.*)")
OPENERS = (b"{{", b"{%")


def repair(source: bytes) -> bytes:
    """A line of tags becomes a comment, and any other tag a word."""
    return _TAGS.sub(lambda found: found[1] + b"#" * len(found[2]) if found[2] else b"x" * len(found[0]), source)


def write_conditions(pair: Node, form: Form) -> None:
    """The tags that decide whether a key is rendered."""
    if any(opener in form.source for opener in OPENERS):
        starts, governing = _blocks(form.source)
        for tag in governing[bisect_right(starts, pair.start_byte) - 1]:
            form.token(tag)


@lru_cache(maxsize=1)
def _blocks(source: bytes) -> tuple[list[int], list[tuple[bytes, ...]]]:
    """Where each stretch between control tags starts, and the blocks that are open there, each with its `else` tags."""
    starts = [0]
    governing: list[tuple[bytes, ...]] = [()]
    for tag in _BLOCK_TAG.finditer(source):
        blocks, words = governing[-1], b" ".join(tag["words"].split())
        if words.startswith(b"end"):
            blocks = blocks[:-1]
        elif words.startswith(b"el"):
            blocks = (*blocks[:-1], b" ".join((*blocks[-1:], words)))
        else:
            blocks = (*blocks, words)
        starts.append(tag.end())
        governing.append(blocks)
    return starts, governing


def write_overrun(pair: Node, form: Form) -> None:
    """What is indented under a key, yet is not in its node: a last tag, or all that follows a syntax error."""
    source = form.source
    line_end = source.find(b"\n", pair.end_byte - 1)
    if line_end < 0:
        line_end = len(source)
    rest = source[pair.end_byte : line_end].strip()
    if rest and not rest.startswith(b"#"):
        form.token(rest)
    for line in _lines_under(source, line_end, pair.start_point[1]):
        form.token(line)


def _lines_under(source: bytes, at: int, column: int) -> Iterator[bytes]:
    while line := _LINE.match(source, at):
        at, indent, text = line.end(), len(line[1]), line[2].strip()
        if not text or text.startswith(b"#"):
            continue
        is_inside = indent > column or (indent == column and text.startswith(b"- "))
        if not is_inside and not text.startswith(OPENERS):
            return
        if is_inside or not _CONTROL.match(text):
            yield line[0].rstrip()
