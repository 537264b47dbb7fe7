"""Compares code by its text, knowing only what most languages have in common.

This is for what cited code leans on, and for the versions between a baseline and today. There are many of those, and
their verdicts never rest on this, so they are not worth a parse.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from moorline.anchors.diffs.change import Change, Line, Sign, squeezed
from moorline.anchors.diffs.stretches import stretches

# The first line and the text of each definition.
Texts = tuple[tuple[int, str], ...]

_COMMENT = re.compile(r"""^\s*(?:/\*|\*(?:\s|/|$)|--\s|\"\"\".*\"\"\"$).*|(?:^|\s)(?:#(?:\s|$)|//).*""")
_DOCSTRING = re.compile(r'(?<=:\n)[ \t]*"""(?s:.*?)"""')


def code_of(line: str) -> str:
    """Without its comment and its layout."""
    return squeezed(_uncommented(line))


@lru_cache(maxsize=1 << 15)
def _uncommented(line: str) -> str:
    return _COMMENT.sub("", line)


def rough_change(before: Texts, after: Texts) -> Change:
    """The texts are redacted already. If no code seems to differ, then any text that does is shown."""
    old, new = list(_lines(before)), list(_lines(after))
    change = _aligned(old, new, [code_of(line.text) for line in old], [code_of(line.text) for line in new])
    if change.is_visible:
        return change
    old, new = ([line._replace(is_comment=False) for line in lines] for lines in (old, new))
    change = _aligned(old, new, [line.text + "\n" for line in old], [line.text + "\n" for line in new])
    return change._replace(complete=change.is_visible)


def _lines(texts: Texts) -> Iterator[Line]:
    for _, text in texts:
        margin = text[: len(text) - len(text.lstrip(" \t"))]
        bare = _DOCSTRING.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
        for line, code in zip(text.split("\n"), bare, strict=True):
            if line.strip():
                yield Line(Sign.KEPT, line.removeprefix(margin), "", not _uncommented(code).strip())


def _aligned(old: Sequence[Line], new: Sequence[Line], old_keys: list[str], new_keys: list[str]) -> Change:
    lines: list[Line] = []
    for before, after, is_equal in stretches(old_keys, new_keys):
        if is_equal or "".join(old_keys[before]) == "".join(new_keys[after]):
            lines += new[after]
        else:
            lines += (line._replace(sign=Sign.REMOVED) for line in old[before])
            lines += (line._replace(sign=Sign.ADDED) for line in new[after])
    return Change(tuple(lines))
