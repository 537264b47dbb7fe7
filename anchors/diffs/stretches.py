"""Splits two lists of lines into the runs that they share and the runs that differ."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

# Above this, matching may take quadratic time, so the lists are first cut at lines that each has just once.
_EXACT_UP_TO = 300

Stretch = tuple[slice, slice, bool]


def stretches(old: list[str], new: list[str]) -> Iterator[Stretch]:
    """Runs of both sides in turn, each with whether they are equal."""
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    yield slice(0, start), slice(0, start), True

    old_from = new_from = start
    is_large = max(old_end, new_end) - start > _EXACT_UP_TO
    for old_at, new_at in _landmarks(old[start:old_end], new[start:new_end]) if is_large else ():
        yield from _matched(old, new, slice(old_from, start + old_at), slice(new_from, start + new_at))
        old_from, new_from = start + old_at + 1, start + new_at + 1
        yield slice(old_from - 1, old_from), slice(new_from - 1, new_from), True
    yield from _matched(old, new, slice(old_from, old_end), slice(new_from, new_end))
    yield slice(old_end, len(old)), slice(new_end, len(new)), True


def _matched(old: list[str], new: list[str], before: slice, after: slice) -> Iterator[Stretch]:
    if before.start == before.stop and after.start == after.stop:
        return
    is_large = before.stop - before.start > _EXACT_UP_TO
    matcher = SequenceMatcher(_is_punctuation, old[before], new[after], autojunk=is_large)
    for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        yield (
            slice(before.start + old_from, before.start + old_to),
            slice(after.start + new_from, after.start + new_to),
            kind == "equal",
        )


def _landmarks(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of lines that each side has once: as many as stand in the same order in both."""
    counts = Counter(old)
    places = {line: at for at, line in enumerate(new)}
    once = {line for line, count in Counter(new).items() if count == counts[line] == 1 and not _is_punctuation(line)}
    pairs = [(at, places[line]) for at, line in enumerate(old) if line in once]

    # For each length, the rising run that ends lowest; and for each pair, the one before it in its run.
    ends: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while run and (previous := before[run[-1]]):
        run.append(previous)
    return run[::-1]


def _is_punctuation(line: str) -> bool:
    """A closing bracket is like any other, so it may extend a match but never begin one."""
    return not any(map(str.isalnum, line))
