"""A file as one run of tokens, of which any range of lines has a window."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, filterfalse
from typing import NamedTuple
from zlib import crc32

from xxhash import xxh3_64_digest

from moorline.anchors.parse.canonical import CLOSE, OPEN, SEPARATOR
from moorline.anchors.ranges.marks import Surroundings
from moorline.anchors.span import digest

# Nodes that only hold others. Whether one opens or closes at a range's end depends on the code beyond it.
_HOLDER = re.compile(
    rb".(?:\w*(?:block|body|statements|statement_list|source_file|_unit)|module|program|chunk|source|stream|document"
    rb"|section|block_(?:node|mapping|sequence))"
)
_TOKENS_BY_LEVEL = (8, 16, 32, 64, 256, 1024)
_LINES_BY_LEVEL = (1, 2, 4, 8, 32, 128)


class Window(NamedTuple):
    """Indices of tokens. `stop` is exclusive."""

    start: int
    stop: int


class Stream:
    def __init__(self, tokens: list[bytes], lines: Sequence[tuple[int, int]], levels: Sequence[int]) -> None:
        """`lines` has the first and last line that each token comes from."""
        self._tokens, self._lines, self._levels = tokens, lines, levels
        self._joined = SEPARATOR.join(tokens) + SEPARATOR
        self._lengths = [0, *accumulate(map(len, tokens))]
        self._earliest: dict[int, int] = {}
        self._latest: dict[int, int] = {}
        self._lines_of_code: set[int] = set()
        self._index_lines()

    @classmethod
    def of_code(cls, tokens: list[bytes], lines: Sequence[tuple[int, int]]) -> "Stream":
        """Each closing mark is named after its opening, which may lie outside a range."""
        named = list(tokens)
        closings = {token: CLOSE + token[1:] for token in set(tokens) if token[:1] == OPEN}
        awaited: list[bytes] = []
        for index, token in enumerate(tokens):
            if token in closings:
                awaited.append(closings[token])
            elif token == CLOSE and awaited:
                named[index] = awaited.pop()
        return cls(named, lines, _TOKENS_BY_LEVEL)

    @classmethod
    def of_text(cls, lines: Sequence[str]) -> "Stream":
        numbers = [number for number, line in enumerate(lines, 1) if line.strip()]
        tokens = [lines[number - 1].strip().encode() for number in numbers]
        return cls(tokens, [(number, number) for number in numbers], _LINES_BY_LEVEL)

    def window(self, first_line: int, last_line: int) -> Window | None:
        """From the first token that touches these lines to the last. None if there is none."""
        touched = [line for line in range(first_line, last_line + 1) if line in self._earliest]
        if not touched:
            return None
        start, stop = min(map(self._earliest.__getitem__, touched)), max(map(self._latest.__getitem__, touched)) + 1
        start += self._holders(range(start, stop), OPEN)
        stop -= self._holders(range(stop - 1, start - 1, -1), CLOSE)
        return Window(start, stop) if start < stop else None

    def gap_at(self, line: int) -> Window:
        """The empty window of lines that have no tokens."""
        position = bisect_left(self._lines, (line,))
        return Window(position, position)

    def lines(self, window: Window) -> tuple[int, int]:
        spans = set(self._lines[window.start : window.stop])
        return min(spans)[0], max(last for _, last in spans)

    def lines_of_code(self, first_line: int, last_line: int) -> int:
        return len(self._lines_of_code.intersection(range(first_line, last_line + 1)))

    def is_code(self, line: int) -> bool:
        return line in self._lines_of_code

    def head(self, window: Window) -> int:
        return crc32(self._tokens[window.start])

    def fingerprint(self, window: Window) -> str:
        return digest(self._bytes(*window))

    def surroundings(self, window: Window) -> Surroundings:
        start, stop, count = window.start, window.stop, len(self._tokens)
        return Surroundings(
            b"".join([xxh3_64_digest(self._bytes(max(0, start - size), start))[:2] for size in self._levels]),
            b"".join([xxh3_64_digest(self._bytes(stop, min(count, stop + size)))[:2] for size in self._levels]),
        )

    def is_repeated(self, window: Window) -> bool:
        has_a_token_to_itself = 1 in map(self._counts.__getitem__, self._tokens[window.start : window.stop])
        return not has_a_token_to_itself and self._joined.count(self._bytes(*window)) > 1

    def windows_like(self, head: int, size: int, fingerprint: str) -> Iterator[Window]:
        for token in self._by_head.get(head, ()):
            start = -1
            with suppress(ValueError):
                while (start := self._tokens.index(token, start + 1)) + size <= len(self._tokens):
                    if digest(self._bytes(start, start + size)) == fingerprint:
                        yield Window(start, start + size)

    def _bytes(self, start: int, stop: int) -> bytes:
        return self._joined[self._lengths[start] + start : self._lengths[stop] + stop]

    def _holders(self, indices: range, mark: bytes) -> int:
        """How many marks at one end of a window belong to a holder, or to what encloses that."""
        count = 0
        for seen, index in enumerate(indices, 1):
            token = self._tokens[index]
            if token[:1] != mark:
                break
            if _HOLDER.fullmatch(token):
                count = seen
        return count

    def _has_only_a_holder(self, line: int) -> bool:
        """A block may open or close on a line of comment."""
        first, last = self._tokens[self._earliest[line]], self._tokens[self._latest[line]]
        mark = first[:1]
        if mark not in (OPEN, CLOSE) or last[:1] != mark or not _HOLDER.fullmatch(last if mark == OPEN else first):
            return False
        return all(token[:1] == mark for token in self._tokens[self._earliest[line] : self._latest[line]])

    def _index_lines(self) -> None:
        count = len(self._lines)
        latest = dict(zip(self._lines, range(count), strict=True))
        earliest = dict(zip(reversed(self._lines), range(count - 1, -1, -1), strict=True))
        self._earliest = {first: index for (first, last), index in earliest.items() if first == last}
        self._latest = {first: index for (first, last), index in latest.items() if first == last}
        self._lines_of_code = set(filterfalse(self._has_only_a_holder, self._latest))
        for first, last in (lines for lines in latest if lines[0] != lines[1]):
            for line in range(first, last + 1):
                self._earliest[line] = min(self._earliest.get(line, count), earliest[first, last])
                self._latest[line] = max(self._latest.get(line, 0), latest[first, last])

    @cached_property
    def _counts(self) -> Counter[bytes]:
        return Counter(self._tokens)

    @cached_property
    def _by_head(self) -> dict[int, list[bytes]]:
        tokens: dict[int, list[bytes]] = {}
        for token in self._counts:
            tokens.setdefault(crc32(token), []).append(token)
        return tokens
