"""Cuts a change into the pieces that can be shown or left out, and writes the chosen ones as a diff."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from moorline.anchors.diffs.change import Line, Sign
from moorline.base.text import clipped, plural

_WHOLE_UP_TO = 6
_PIECE_LINES = 3
_LONGEST_LINE = 200
# Where room is short, a hunk that is indented further than this is moved to the left.
_KEPT_MARGIN = 4
_OPENERS = ("(", "[", "{", ",", "=", "=>", "|")

# The places of some lines in a change.
Piece = tuple[int, ...]


def hunks_of(lines: Sequence[Line]) -> list[Piece]:
    """Runs of changed lines. Comments neither count nor end one."""
    places = (at for at, line in enumerate(lines) if not line.is_comment)
    return [tuple(run) for is_change, run in groupby(places, lambda at: lines[at].is_change) if is_change]


def pieces_of(hunk: Piece, lines: Sequence[Line]) -> Iterator[Piece]:
    """The hunk itself unless it is long, and else runs of its statements."""
    if len(hunk) <= _WHOLE_UP_TO:
        yield hunk
        return
    for _, side in groupby(hunk, lambda at: (lines[at].sign, lines[at].member)):
        yield from _split(tuple(side), lines)


def _split(run: Piece, lines: Sequence[Line]) -> Iterator[Piece]:
    """Before the least indented line that can begin a statement, and of those the nearest to the middle."""
    pending = [run]
    while pending:
        run = pending.pop()
        if len(run) <= _PIECE_LINES:
            yield run
            continue

        def unfitness(index: int, run: Piece = run) -> tuple[bool, int, int]:
            text = lines[run[index]].text
            return text.lstrip()[0] in ")]}.?:|&", _indent(text), abs(2 * index - len(run))

        cut = min(range(max(len(run) // 4, 2), len(run) - max(len(run) // 4, 2) + 1), key=unfitness)
        pending += [run[cut:], run[:cut]]


def written(lines: Sequence[Line], chosen: Collection[int], own_name: str, is_cut: bool) -> str:
    """A heading parts one hunk from the next, and names the member that holds it."""
    output: list[str] = []
    hunks = hunks_of(lines)
    for hunk in hunks:
        runs = [list(run) for is_chosen, run in groupby(hunk, chosen.__contains__) if is_chosen]
        for run in runs:
            member = "" if lines[run[0]].member == own_name else lines[run[0]].member
            output += [f"@@ {member}".rstrip()] if member or output else []
            shown = [*_opening(lines, run[0], chosen), *(lines[at] for at in run)]
            margin = min(_indent(line.text) for line in shown) if is_cut else 0
            start = margin if margin > _KEPT_MARGIN else 0
            output += (line.sign + clipped(line.text[start:], _LONGEST_LINE) for line in shown)
        output += _replacement([lines[at] for at in hunk], [lines[at] for run in runs for at in run])
    if left_out := sum(map(len, hunks)) - len(chosen):
        output.append(f"... and {plural(left_out, 'more line')}")
    return "\n".join(output)


def _replacement(hunk: Sequence[Line], shown: Sequence[Line]) -> list[str]:
    """Without this, the removed half of a rewrite would look like a deletion."""
    added = sum(line.sign is Sign.ADDED for line in hunk)
    is_misleading = added and shown and all(line.sign is Sign.REMOVED for line in shown)
    return [f"+... {plural(added, 'line')} in their place"] if is_misleading else []


def _opening(lines: Sequence[Line], at: int, chosen: Collection[int]) -> list[Line]:
    """The line that opens the call or list in which this one is an item, without which it would say little."""
    line = lines[at]
    if line.text.rstrip().endswith((";", "{", ":")):
        return []
    for earlier in range(at - 1, -1, -1):
        other = lines[earlier]
        if other.sign is Sign.KEPT and not other.is_comment and _indent(other.text) < _indent(line.text):
            is_shown = any(place in chosen for place in range(earlier, at))
            opens = other.text.rstrip().endswith(_OPENERS) and not other.text.rstrip().endswith(") {")
            return [other] if opens and not is_shown else []
    return []


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
