"""An audit as Markdown for a job summary. GitHub renders it, so all stored text is escaped."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from moorline.base.text import clipped, one_line, printable
from moorline.freshness.verdicts import Impact
from moorline.results.audit import Audit, Touched
from moorline.results.claims import Result
from moorline.results.render.audit import listed, story, summary
from moorline.results.render.markdown import code, dependency_place, describe, place
from moorline.results.render.worklist import settling_commands

_Item = TypeVar("_Item")
# GitHub drops a summary of more than 1 MiB.
_MOST_BROKEN = 50
_MOST_LISTED = 100
_LONGEST_TEXT = 600
_LONGEST_DIFF = 3000
_CODE_OR_PUNCTUATION = re.compile(r"`([^`]+)`|[\\`*_\[\]<>|~&$#]|:(?=//)|(?<=www)\.")


def render(audit: Audit) -> str:
    blocks = ["## Moorline", summary(audit), *(f"> {_plain(warning)}" for warning in audit.warnings)]
    if broken := listed(audit):
        blocks += [
            f"### {'Broken' if audit.base else 'To review'} ({len(broken):,})",
            *_some(broken, _broken, _MOST_BROKEN),
        ]
    for title, claims in story(audit).items():
        blocks += [f"### {title} ({len(claims):,})", "\n".join(_some(claims, _touched, _MOST_LISTED))]
    return "\n\n".join(blocks)


def _some(items: Sequence[_Item], write: Callable[[_Item], str], most: int) -> list[str]:
    rest = [f"- And {len(items) - most:,} more, which `--json` lists."] if len(items) > most else []
    return [*map(write, items[:most]), *rest]


def _broken(claim: Result) -> str:
    blocks = [f"#### {code(claim.id)}", f"> Claim: {_plain(claim.text)}", _impact(claim.impact)]
    for anchor in claim.anchors:
        if remarks := describe(anchor):
            blocks += [f"{code(place(anchor))}: {_plain(remarks)}", _diff(anchor.diff)]
    for dependency in claim.dependencies:
        if dependency.diff:
            blocks += [f"{code(dependency_place(dependency))}, which it leans on", _diff(dependency.diff)]
    blocks.append("\n".join(f"- {finding}: {code(line)}" for finding, line in settling_commands(claim).items()))
    return "\n\n".join(filter(None, blocks))


def _touched(claim: Touched) -> str:
    details = [
        *(f"In place of {code(older.id)}: {_plain(older.text)}" for older in claim.replaces),
        f"Reason: {_plain(claim.reason)}" if claim.reason else "",
        _impact(claim.impact),
    ]
    return "\n  - ".join([f"- {code(claim.id)} {_plain(claim.text)}".rstrip(), *filter(None, details)])


def _impact(impact: Impact | None) -> str:
    return f"**{impact.level.capitalize()} impact:** {_plain(impact.reason)}" if impact else ""


def _diff(diff: str | None) -> str:
    if not diff:
        return ""
    shown = printable(diff if len(diff) <= _LONGEST_DIFF else diff[:_LONGEST_DIFF].rpartition("\n")[0] + "\n...")
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", shown))])
    return f"{fence}diff\n{shown}\n{fence}"


def _plain(text: str) -> str:
    """For the middle of a line. Code spans stay so, and nothing else is markup, a link or a picture."""
    line = clipped(one_line(text), _LONGEST_TEXT)
    # A space keeps two spans in a row from being read as one run of backticks.
    escaped = _CODE_OR_PUNCTUATION.sub(lambda found: found[0] if found[1] else "\\" + found[0], line)
    return re.sub(r"(?<=[^\\]`)(?=`)", " ", escaped)
