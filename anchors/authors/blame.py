"""Picks, of the commits that touched a span, the one that made the lines shown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from moorline.anchors.authors.follow import Touch
from moorline.anchors.diffs.change import Line, Sign
from moorline.anchors.diffs.rough import code_of
from moorline.base.redact import MARK, redact

_BRACKETS = re.compile(r"[()]")


class Edit(NamedTuple):
    """A touch, with its lines in a form that layout and comments do not affect."""

    touch: Touch
    removed: list[str]
    added: list[str]

    @property
    def is_real(self) -> bool:
        return "".join(self.removed) != "".join(self.added) and not self.touch.patch.is_merge


def edit_of(touch: Touch) -> Edit:
    return Edit(touch, [*map(_essence, touch.removed)], [*map(_essence, touch.added)])


def author_of(shown: Sequence[Line], newest_first: Sequence[Edit]) -> Edit | None:
    """Of the first line that any of them accounts for. A reformatting or a merge counts only if nothing else does."""
    real = [edit for edit in newest_first if edit.is_real]
    if any(MARK in line.text for line in shown):
        real = [_redacted(edit) for edit in real]
    for line in shown:
        if author := next((edit for edit in real if _made(edit, line)), None):
            return author
    exact = (edit for line in shown for edit in newest_first if _made_exactly(edit.touch, line))
    return next(iter(real), None) or next(exact, None)


def remover_of(name: str, newest_first: Sequence[Edit]) -> Edit | None:
    """The last in which the name left the span, as it does when the code is deleted or renamed."""

    def drops_it(edit: Edit) -> bool:
        return name in "".join(edit.removed) and name not in "".join(edit.added)

    real = [edit for edit in newest_first if edit.is_real]
    return next(filter(drops_it, real), None) or next(iter(real), None)


def _made(edit: Edit, line: Line) -> bool:
    """The line may have been wrapped anew since, so it is looked for in the joined text."""
    text = _essence(line.text)
    ours, theirs = (edit.added, edit.removed) if line.sign is Sign.ADDED else (edit.removed, edit.added)
    if ours.count(text) > theirs.count(text):
        return any(map(str.isalnum, text))
    return bool(text) and text in "".join(ours) and text not in "".join(theirs)


def _made_exactly(touch: Touch, line: Line) -> bool:
    """The line has lost its span's margin, but no other space."""
    ours, theirs = (touch.added, touch.removed) if line.sign is Sign.ADDED else (touch.removed, touch.added)
    return any(each.rstrip().endswith(line.text.rstrip()) and each not in theirs for each in ours)


def _redacted(edit: Edit) -> Edit:
    touch = edit.touch
    return Edit(touch, *([_essence(redact(line)) for line in lines] for lines in (touch.removed, touch.added)))


def _essence(line: str) -> str:
    return _BRACKETS.sub("", code_of(line))
