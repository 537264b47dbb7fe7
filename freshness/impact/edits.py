"""Lines that were edited in place, and which of their tokens gave way to which."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from moorline.anchors.diffs.change import Sign
from moorline.freshness.impact.reading import Passage, Reading

_TOKEN = re.compile(r"""(["'`])(?:\\.|(?!\1).)*+\1|\w+(?:(?<=\d)\.\d\w*)*|[<>=!]=+|&&|\|\||[^\s,;]""")
# How far, in lines of the change, the new form of a line is looked for.
_REACH = 24
_LONGEST_LINE = 300
_LEAST_ALIKE = 0.5


class Edit(NamedTuple):
    passage: Passage
    # Either may be empty.
    old: tuple[str, ...]
    new: tuple[str, ...]
    # Whether nothing else on the line changed.
    is_alone: bool


def edits_in(reading: Reading) -> Iterator[Edit]:
    added = {each.at: tokens_of(each.line.text) for each in reading.after if each.is_altered}
    for passage in reading.before:
        if passage.line.sign is not Sign.REMOVED or not passage.is_altered:
            continue
        old = tokens_of(passage.line.text)
        near = [at for at in range(passage.at, passage.at + _REACH) if at in added]
        best = max(near, key=lambda at: _likeness(old, added[at]), default=None)
        if best is None or _likeness(old, added[best]) < _LEAST_ALIKE:
            continue
        new = added.pop(best)
        steps = [step for step in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if step[0] != "equal"]
        for _, old_from, old_to, new_from, new_to in steps:
            yield Edit(passage, old[old_from:old_to], new[new_from:new_to], is_alone=len(steps) == 1)


def tokens_of(text: str) -> tuple[str, ...]:
    """Strings are whole, and all in the same quotes."""
    found = _TOKEN.finditer(text[:_LONGEST_LINE])
    return tuple(f'"{token[0][1:-1]}"' if token[1] else token[0] for token in found)


def _likeness(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    ours, theirs = set(one), set(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
