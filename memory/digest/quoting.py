"""Chooses a quote that a file holds only once, so that removing what it cites leaves no other match."""

import re
from collections.abc import Iterator

from moorline.base import limits
from moorline.base.redact import redact

# Blind to spacing and comment leaders, and so to everything that finding a quote is blind to.
_TOKEN = re.compile(r"[A-Za-z0-9_]+|[^\s#/*!;>%-]")
_MARKER_WORD = re.compile("TODO|FIXME", re.IGNORECASE)
_LINES_AROUND = [(0, 0), *(each for n in (1, 2, 3, 5, 8, 13, 21, 34) for each in ((0, n), (n, 0), (n, n)))]


def flat(text: str) -> str:
    """For asking whether one text holds another."""
    return f" {' '.join(_TOKEN.findall(text))} "


class Quoter:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._flat = flat(source.decode())

    def quote(self, start: int, end: int) -> str:
        """These bytes, with as few lines round them as tell them from their like elsewhere in the file."""
        plain = self._source[start:end].decode().strip()
        if self._is_unique(plain):
            return plain
        markers = len(_MARKER_WORD.findall(plain))
        fallback = None
        for wider in self._widened(start, end):
            if len(wider) <= limits.QUOTE_CHARS and self._is_unique(wider) and redact(wider) == wider:
                # A quote that takes in a second marker would go stale with that one too.
                if len(_MARKER_WORD.findall(wider)) == markers:
                    return wider
                fallback = fallback or wider
        return fallback or plain

    def _is_unique(self, quote: str) -> bool:
        needle = flat(quote)
        return self._flat.find(needle, self._flat.find(needle) + 1) < 0

    def _widened(self, start: int, end: int) -> Iterator[str]:
        for before, after in _LINES_AROUND:
            first, last = start, end - 1
            for _ in range(before + 1):
                first = max(self._source.rfind(b"\n", 0, first), 0)
            for _ in range(after + 1):
                last = found if (found := self._source.find(b"\n", last + 1)) >= 0 else len(self._source)
            yield self._source[first:last].decode().strip()
