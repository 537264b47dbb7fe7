"""Two bytes for each line: enough to find a range again, edited or not, and too little to give its text away."""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

# Line hashes, as a string so that one can be searched for in another.
Sketch = str
# A line without words, such as a blank one or a closing brace.
WORDLESS = "\0"
NEIGHBOURS = 3
PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) not in "_\n")
# Below the surrogates, so that a sketch can be encoded.
_HASHES = 0xD7FF
_COMMON_LINE = 20
_SLACK_LINES = 30
_STRAY_GAP = 10


def bare_lines(text: str) -> list[bytes]:
    """Each line without its spaces and punctuation, which most reformatting leaves as it was."""
    return text.encode().translate(None, PUNCTUATION).split(b"\n")


def sketch_of(text: str) -> Sketch:
    return "".join([chr(crc32(line) % _HASHES + 1) if line else WORDLESS for line in bare_lines(text)])


class Outline(NamedTuple):
    """A range's lines, and the nearest lines with words on either side."""

    above: Sketch
    lines: Sketch
    below: Sketch


class Extent(NamedTuple):
    """Lines count from 1."""

    start: int
    end: int
    # The part of the range's lines that are still there.
    kept: float
    # Whether any of its neighbours is still beside it.
    is_framed: bool


class FileSketch:
    def __init__(self, text: str) -> None:
        self.lines = sketch_of(text)

    def outline(self, start: int, end: int) -> Outline:
        reach = 20 * NEIGHBOURS
        above = self.lines[max(0, start - 1 - reach) : start - 1].replace(WORDLESS, "")[-NEIGHBOURS:]
        below = self.lines[end : end + reach].replace(WORDLESS, "")[:NEIGHBOURS]
        return Outline(above, self.lines[start - 1 : end], below)

    def starts_of(self, lines: Sketch) -> list[int]:
        starts, index = [], -1
        while (index := self.lines.find(lines, index + 1)) >= 0:
            starts.append(index + 1)
        return starts

    def best_extent(self, outline: Outline, taken: Collection[int] = ()) -> Extent | None:
        """Where most of a range and its neighbours now lie, leaving out the lines that are taken."""
        own = outline.lines.replace(WORDLESS, "")
        sought = outline.above + own + outline.below
        pairs = self._pairs(sought, taken)
        first, stop = len(outline.above), len(outline.above) + len(own)
        above = [pair for pair in pairs if pair[0] < first]
        inside = [pair for pair in pairs if first <= pair[0] < stop]
        below = [pair for pair in pairs if pair[0] >= stop]
        if len(pairs) < 2 or not (inside or (above and below)):
            return None
        top = _edge(first, inside[0] if inside else None, above[-1] if above else None, 1)
        bottom = _edge(stop - 1, inside[-1] if inside else None, below[0] if below else None, -1)
        top, bottom = max(top, 0), min(bottom, len(self._worded) - 1)
        if top > bottom:
            return None
        start, end = self._with_margins(self._worded[top], self._worded[bottom], outline.lines)
        return Extent(start, end, len(inside) / max(len(own), 1), bool(above or below))

    def _pairs(self, sought: Sketch, taken: Collection[int]) -> list[tuple[int, int]]:
        """Each sought line that is found, with its position among the lines that have words."""
        shift = self._likeliest_shift(sought, taken)
        if shift is None:
            return []
        slack = len(sought) + _SLACK_LINES
        low = max(0, shift - slack)
        near = [
            WORDLESS if number in taken else self.lines[number - 1] for number in self._worded[low : shift + 2 * slack]
        ]
        blocks = SequenceMatcher(None, list(sought), near).get_matching_blocks()[:-1]
        # A common line may match by chance, far from the rest.
        while (
            len(blocks) > 1
            and blocks[0].size == 1
            and blocks[1].b - blocks[0].b - (blocks[1].a - blocks[0].a) > _STRAY_GAP
            and blocks[0].a >= NEIGHBOURS
        ):
            del blocks[0]
        while (
            len(blocks) > 1
            and blocks[-1].size == 1
            and blocks[-1].b - blocks[-2].b - (blocks[-1].a - blocks[-2].a) > _STRAY_GAP
        ):
            del blocks[-1]
        return [(ours + step, low + theirs + step) for ours, theirs, size in blocks for step in range(size)]

    def _likeliest_shift(self, sought: Sketch, taken: Collection[int]) -> int | None:
        votes: Counter[int] = Counter()
        for ours, line in enumerate(sought):
            positions = self._positions.get(line, ())
            for theirs in positions if len(positions) <= _COMMON_LINE else ():
                if self._worded[theirs] not in taken:
                    votes[theirs - ours] += _COMMON_LINE // len(positions)
        return votes.most_common(1)[0][0] if votes else None

    def _with_margins(self, start: int, end: int, lines: Sketch) -> tuple[int, int]:
        """With as many lines without words at each end as the range had, if the file has them."""
        above, below = self.lines[: start - 1], self.lines[end:]
        top = min(len(lines) - len(lines.lstrip(WORDLESS)), len(above) - len(above.rstrip(WORDLESS)))
        bottom = min(len(lines) - len(lines.rstrip(WORDLESS)), len(below) - len(below.lstrip(WORDLESS)))
        return start - top, end + bottom

    @cached_property
    def _worded(self) -> Sequence[int]:
        return [number for number, line in enumerate(self.lines, 1) if line != WORDLESS]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, number in enumerate(self._worded):
            positions.setdefault(self.lines[number - 1], []).append(position)
        return positions


def _edge(line: int, inside: tuple[int, int] | None, outside: tuple[int, int] | None, inwards: int) -> int:
    """Where a range's first or last line is, from the nearest lines that were found on either side of it."""
    if inside and (inside[0] == line or outside is None):
        return inside[1] + line - inside[0]
    assert outside
    position = outside[1] + line - outside[0]
    is_past = inside is not None and (position - inside[1]) * inwards > 0
    return inside[1] if inside and is_past else position
