"""Tells whether a place in a file lies in a comment."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from operator import itemgetter

from tree_sitter import Node, Parser

from moorline.anchors.parse.syntax import Syntax
from moorline.grammars import load
from moorline.grammars.shared.comments import EMBEDDED, PATTERNS

# From a byte offset to the range of the comment that holds it.
CommentAt = Callable[[int], tuple[int, int] | None]

_CODE_SPAN = re.compile(rb"(`++)[^`]*+\1")


def by_leader(source: bytes, leader: bytes) -> CommentAt:
    """Only whole lines count: after code, a leader may as well be inside a string."""
    line = re.compile(rb"[ \t]*+(" + leader + rb".*)")

    def comment_at(offset: int) -> tuple[int, int] | None:
        found = line.match(source, source.rfind(b"\n", 0, offset) + 1)
        return found.span(1) if found else None

    return comment_at


def by_syntax(syntax: Syntax) -> CommentAt:
    if syntax.tree is None:
        return by_pattern(syntax.source, PATTERNS[syntax.language])
    source, language = syntax.source, syntax.language
    prepared = syntax.rules.prepare(source)
    usual = _by_tree(syntax.tree.root, source, language)
    as_saved = cache(lambda: _by_tree(Parser(load.grammar(language)).parse(source).root_node, source, language))
    # Some languages blank out comments that their grammar trips over.
    return lambda offset: usual(offset) or (as_saved()(offset) if prepared[offset] != source[offset] else None)


def by_pattern(source: bytes, pattern: bytes) -> CommentAt:
    comments = [found.span() for found in re.finditer(pattern, source) if found["comment"]]

    def comment_at(offset: int) -> tuple[int, int] | None:
        before = bisect_right(comments, offset, key=itemgetter(0))
        return comments[before - 1] if before and offset < comments[before - 1][1] else None

    return comment_at


def _by_tree(root: Node, source: bytes, language: str) -> CommentAt:
    # Rules that treat a comment specially, as a shell's do a shebang, do not list its type.
    types = {"comment", *load.rules(language).comments}
    inner: dict[int, CommentAt] = {}

    def comment_at(offset: int) -> tuple[int, int] | None:
        node = root.descendant_for_byte_range(offset, offset + 1)
        comment = None
        while node is not None:
            if node.type in types:
                comment = node.byte_range
            elif comment is None and (held := _embedded_language(node)) and held != language:
                start = node.start_byte
                if start not in inner:
                    inner[start] = _by_embedded(held, source[start : node.end_byte], node.type)
                found = inner[start](offset - start)
                return found and (start + found[0], start + found[1])
            node = node.parent
        return comment

    return comment_at


def _embedded_language(node: Node) -> str | None:
    parent = node.parent if node.is_named else None
    return (EMBEDDED.get(node.type) or EMBEDDED.get(f"{parent.type} {node.type}")) if parent else None


def _by_embedded(language: str, source: bytes, node_type: str) -> CommentAt:
    if node_type == "inline":
        source = _CODE_SPAN.sub(lambda found: b" " * len(found[0]), source)
    return by_syntax(Syntax(language, source))
