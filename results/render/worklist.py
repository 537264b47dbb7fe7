"""The triage worklist in Markdown."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from moorline.freshness.verdicts import BROKEN
from moorline.graph.citations import typed
from moorline.graph.rivals import Cause
from moorline.results.claims import Result
from moorline.results.render.markdown import can_be_confirmed, claim_command, claim_lines, code, command, inline
from moorline.results.triage import Cluster, Conflict, Duplicate, Triage

_Item = TypeVar("_Item")
_CAUSES = {Cause.REVISIONS: "two revisions of one claim", Cause.NAMESAKES: "one id for two claims"}


def render(triage: Triage, most: int | None = None) -> str:
    """At most `most` items of each section."""
    blocks = ["# Triage", *([_as_of(triage)] if triage.as_of else [])]
    sections = [
        *_section("Conflicts: both are live until one is chosen", triage.conflicts, _conflict, most),
        *_section("Orphans: every anchor is gone", triage.orphans, _claim, most),
        *_section("Changed", triage.changed, _claim, most),
        *_section("Suspected duplicates", triage.duplicates, _duplicate, most),
        *_section("Worth consolidating", triage.consolidate, _cluster, most),
        *_section("Due for review", triage.review, _claim, most),
    ]
    return "\n\n".join([*blocks, *(sections or ["Nothing needs attention."])]) + "\n"


def settling_commands(result: Result) -> dict[str, str]:
    """By the finding that each one records."""
    commands = {}
    if can_be_confirmed(result):
        commands["Still true"] = claim_command("confirm", result.id, "--seen", result.review_token)
        commands["Out of date"] = claim_command("revise", result.id, text="NEW TEXT")
    else:
        commands["True of other code"] = claim_command("revise", result.id, *_anchor_options(result))
    return commands | {"Obsolete": claim_command("retire", result.id, "--reason", "WHY")}


def _anchor_options(result: Result) -> list[str]:
    """The anchors that are left, and the suggested places of those that are not."""
    options = []
    for anchor in result.anchors:
        found = anchor.moved_to or (None if anchor.status in BROKEN else anchor)
        if found and anchor.quote:
            # A quote is stored without the space, which keeps it from being read as an option.
            options += ["--quote", _as_operand(found.file), re.sub("^-", " -", anchor.quote)]
        elif found and anchor.cited_lines and not anchor.present_lines:
            options += ["--anchor", f"{_as_operand(found.file)}:FIRST-LAST"]
        elif found:
            options += ["--anchor", typed(_as_operand(found.file), found.symbol, anchor.present_lines)]
    return options or ["--anchor", "FILE#SYMBOL"]


def _as_operand(file: str) -> str:
    return f"./{file}" if file.startswith("-") else file


def _as_of(triage: Triage) -> str:
    return (
        f"Judged at commit {triage.as_of} of {triage.as_of_date}, not at the working tree. Read a file as it was with "
        f"`git show {triage.as_of}:FILE`, or all of them with `git worktree add ../then {triage.as_of}`. Code that "
        "disappears after this commit is not yet dead, so retire nothing on that account. Confirming and revising "
        "work on the working tree."
    )


def _section(title: str, items: Sequence[_Item], write: Callable[[_Item], list[str]], most: int | None) -> list[str]:
    if not items:
        return []
    blocks = [f"## {title} ({len(items):,})", *("\n".join(write(item)) for item in items[:most])]
    if most is not None and len(items) > most:
        blocks.append(f"{len(items) - most:,} more follow once these are settled.")
    return blocks


def _claim(result: Result) -> list[str]:
    commands = (f"- {finding}: {code(line)}" for finding, line in settling_commands(result).items())
    return [f"### {inline(result.id)}", *claim_lines(result), *commands]


def _duplicate(pair: Duplicate) -> list[str]:
    return [
        f"### {inline(pair.id)} and {inline(pair.other)} (similarity {pair.score:.2f})",
        f"- {code(pair.id)}: {inline(pair.text)}",
        f"- {code(pair.other)}: {inline(pair.other_text)}",
        f"- The same: {code(claim_command('retire', pair.id, '--reason', f'duplicate of {pair.other}'))}",
        f"- Not the same: {code(_distinct_command(pair))}",
    ]


def _conflict(pair: Conflict) -> list[str]:
    def side(claim_id: str, author: str | None, text: str) -> str:
        return f"- {code(claim_id)}{f', by {inline(author)}' if author else ''}: {inline(text)}"

    def keep(kept: str, dropped: str) -> str:
        return code(claim_command("retire", dropped, "--reason", f"replaced by {kept}"))

    return [
        f"### {inline(pair.id)} and {inline(pair.other)} ({_CAUSES[pair.cause]})",
        side(pair.id, pair.author, pair.text),
        side(pair.other, pair.other_author, pair.other_text),
        f"- Keep the first: {keep(pair.id, pair.other)}",
        f"- Keep the second: {keep(pair.other, pair.id)}",
        f"- Keep both: {code(_distinct_command(pair))}",
    ]


def _distinct_command(pair: Duplicate | Conflict) -> str:
    guard = ["--"] if "-" in (pair.id[0], pair.other[0]) else []
    return command("claim", "distinct", *guard, pair.id, pair.other)


def _cluster(cluster: Cluster) -> list[str]:
    return [
        f"### {inline(cluster.ids[0])} and {len(cluster.ids) - 1} more",
        *(f"- {code(claim_id)}: {inline(text)}" for claim_id, text in zip(cluster.ids, cluster.texts, strict=True)),
        "- If one claim can say it all, apply a proposal whose claim `supersedes` these.",
    ]
