"""Lines that were edited in place, and which of their tokens gave way to which."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from moorline.anchors.diffs.change import Sign
from moorline.freshness.impact.reading import Passage, Reading

_TOKEN = re.compile(r"""(["'`])(?:\\.|(?!\1).)*+\1|\w+(?:(?<=\d)\.\d\w*)*|[<>=!]=+|&&|\|\||[^\s,;]""")
# How far, in lines of the change, the new form of a line is looked for.
_REACH = 24
_LONGEST_LINE = 300
_LEAST_ALIKE = 0.5

_Tokens = tuple[str, ...]


class Edit(NamedTuple):
    passage: Passage
    # Either may be empty.
    old: _Tokens
    new: _Tokens
    # Whether nothing else on the line changed.
    is_alone: bool


def edits_in(reading: Reading) -> Iterator[Edit]:
    added = {each.at: each.line.text for each in reading.after if each.is_altered}
    for passage in reading.before:
        if passage.line.sign is not Sign.REMOVED or not passage.is_altered:
            continue
        old = passage.line.text
        near = [at for at in range(passage.at, passage.at + _REACH) if at in added]
        best = max(near, key=lambda at: _likeness(old, added[at]), default=None)
        if best is None or _likeness(old, added[best]) < _LEAST_ALIKE:
            continue
        steps = list(_steps(tokens_of(old), tokens_of(added.pop(best))))
        yield from (Edit(passage, *step, is_alone=len(steps) == 1) for step in steps)


def is_of_a_value(edit: Edit) -> bool:
    """Whether a number, a string or a truth value gave way to something else."""
    return any(token[0] == '"' or token[0].isdigit() or token.lower() in ("true", "false") for token in edit.old)


def _steps(old: _Tokens, new: _Tokens) -> Iterator[tuple[_Tokens, _Tokens]]:
    """A string of several words, such as a query or a Go field's tags, is compared word by word."""
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = old[old_from:old_to], new[new_from:new_to]
        if kind == "equal":
            continue
        if len(gone) == len(come) == 1 and gone[0][0] == come[0][0] == '"' and gone[0].count(" ") > 1:
            yield from _steps(tokens_of(gone[0][1:-1]), tokens_of(come[0][1:-1]))
        else:
            yield gone, come


def tokens_of(text: str) -> _Tokens:
    """Strings are whole, and all in the same quotes."""
    found = _TOKEN.finditer(text[:_LONGEST_LINE])
    return tuple(f'"{token[0][1:-1]}"' if token[1] else token[0] for token in found)


def _likeness(one: str, other: str) -> float:
    ours, theirs = _token_set(one), _token_set(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


@lru_cache(maxsize=1 << 13)
def _token_set(line: str) -> frozenset[str]:
    return frozenset(tokens_of(line))
