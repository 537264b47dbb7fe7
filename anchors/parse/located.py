"""The canonical form, with the first and last line that each token comes from."""

import sys
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from tree_sitter import Node

from moorline.anchors.parse.canonical import CLOSE, OPEN, Writer
from moorline.grammars.reader import Place
from moorline.grammars.shared.places import line_starts

# Counted from 1.
Lines = tuple[int, int]


class LocatingWriter(Writer):
    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self._lines: list[Lines] = []
        # Of the places that are being written, outermost first.
        self._owners: list[Lines] = []
        self._starts = line_starts(source)
        self._lines_above = 0
        self._plain = Writer(language, source)
        self._plain.tokens = self.tokens
        # The bytes of the line that was last looked up. Most nodes are on the same line as the one before.
        self._line_start = self._line_stop = 0
        self._line: Lines = (1, 1)

    def located(self) -> tuple[list[bytes], list[Lines]]:
        self._attribute()
        return self.tokens, self._lines

    def node(self, node: Node) -> None:
        tokens, noted = self.tokens, self._lines
        if len(noted) < len(tokens):
            self._attribute()
        lines = self._lines_of(node)
        if lines is self._line:
            # Nothing within one line needs locating, and most nodes are.
            self._plain._omit = self._omit
            self._plain.node(node)
            noted += [lines] * (len(tokens) - len(noted))
        else:
            self._owners.append(lines)
            super().node(node)
            self._leave()

    def token(self, value: bytes, origin: Place | None = None) -> None:
        self._attribute()
        super().token(value)
        if origin is not None:
            self._lines.append(self._lines_of(origin))

    @contextmanager
    def within(self, origin: Place) -> Iterator[None]:
        self._attribute()
        self._owners.append(self._lines_of(origin))
        yield
        self._leave()

    def _walk(self, node: Node, skipped: set[int]) -> None:
        self._step(node, skipped, False)

    def _nested(self, language: str, code: bytes, origin: Place) -> Self:
        inner = super()._nested(language, code, origin)
        inner._lines_above = self._lines_of(origin)[0] - 1
        return inner

    def _adopt(self, inner: Self) -> None:
        self._attribute()
        super()._adopt(inner)
        self._lines += inner.located()[1]

    def _leave(self) -> None:
        self._attribute()
        self._owners.pop()

    def _lines_of(self, place: Place) -> Lines:
        """A place that ends with a line break does not reach the next line."""
        start, stop = place.start_byte, place.end_byte
        if not self._line_start <= start < self._line_stop:
            self._go_to(start)
        if stop <= self._line_stop:
            return self._line
        return self._line[0], self._lines_above + bisect_right(self._starts, stop - 1)

    def _go_to(self, byte: int) -> None:
        at = bisect_right(self._starts, byte)
        self._line_start = self._starts[at - 1]
        self._line_stop = self._starts[at] if at < len(self._starts) else sys.maxsize
        self._line = (self._lines_above + at, self._lines_above + at)

    def _attribute(self) -> None:
        # A token written between nodes goes with the one before it.
        first, last = (self._owners or self._lines or [(self._lines_above + 1,) * 2])[-1]
        for token in self.tokens[len(self._lines) :]:
            mark = token[:1]
            self._lines.append((first, first) if mark == OPEN else (last, last) if mark == CLOSE else (first, last))
