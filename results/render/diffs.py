"""Diffs as indented blocks, in which no line of code can pass for Markdown."""

import re

from moorline.base.text import one_line, printable

_BEFORE_A_HEADING = re.compile(r"\n(?=@@)")
# A shorter hunk takes no more room than pointing to it would.
_WORTH_POINTING_TO = 80


class ShownDiffs:
    """Remembers what one document has shown, so that claims on the same code do not repeat its hunks."""

    def __init__(self) -> None:
        self._shown_under: dict[tuple[str, str], str] = {}

    def lines(self, diff: str | None, place: str, claim_id: str, *, has_heading: bool = True) -> list[str]:
        if not diff:
            return []
        hunks, _, rest = diff.partition("\n... and ")
        lines = [f"@@ {one_line(place)}"] if has_heading else []
        repeated = []
        for hunk in _BEFORE_A_HEADING.split(hunks):
            first_under = self._shown_under.setdefault((place, hunk.removeprefix("@@\n")), claim_id)
            if first_under != claim_id and len(hunk) > _WORTH_POINTING_TO:
                repeated.append(first_under)
            else:
                lines += printable(hunk).split("\n")
        if repeated:
            lines.append(f"... as shown under {one_line(', '.join(dict.fromkeys(repeated)))}")
        if rest:
            lines.append(f"... and {rest}")
        return ["    " + line for line in lines]
