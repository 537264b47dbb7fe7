"""Strings and heredocs with code inside them. Their text is cut from the source, as grammars drop some of it."""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from moorline.grammars.rules import Form

_INDENT = re.compile(rb"\n([ \t]*)[^ \t\n]")


def texts(source: bytes, start: int, end: int, holes: Sequence[Node]) -> list[bytes]:
    """The text before, between and after the holes."""
    edges = [start, *(edge for hole in holes for edge in hole.byte_range), end]
    return [source[edges[at] : edges[at + 1]] for at in range(0, len(edges), 2)]


def margin(pieces: Sequence[bytes]) -> bytes:
    """The indentation shared by all lines that are not blank. The first piece starts with a newline."""
    indents: list[bytes] = _INDENT.findall(b"x".join(pieces))
    shared = min(indents, key=len, default=b"")
    while not all(indent.startswith(shared) for indent in indents):
        shared = shared[:-1]
    return shared


def dedent(pieces: Sequence[bytes], indent: bytes) -> list[bytes]:
    """Without up to as much leading whitespace on each line as `indent` has."""
    pattern = re.compile(rb"\n[ \t]{0,%d}" % len(indent))
    return [pattern.sub(b"\n", piece) for piece in pieces]


def quoted(text: bytes) -> bytes:
    return b'"' + text + b'"'


def write(form: Form, pieces: Sequence[bytes], holes: Sequence[Node], value: Callable[[bytes], bytes] = quoted) -> None:
    if not holes:
        form.token(value(pieces[0]))
        return
    form.open("interpolated")
    for piece, hole in zip(pieces, holes, strict=False):
        form.token(value(piece))
        form.node(hole)
    form.token(value(pieces[-1]))
    form.close()


def single_quoted(body: bytes) -> bytes:
    """The token for text in which a backslash escapes only itself and a single quote."""
    return quoted(re.sub(rb"\\([\\'])", rb"\1", body))
