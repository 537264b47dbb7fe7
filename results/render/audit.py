"""An audit as text for people, and as annotations for a pull request."""

from collections import Counter
from collections.abc import Sequence

from moorline.base.text import one_line, plural, some
from moorline.freshness.verdicts import (
    BROKEN,
    Level,
    Status,
    awaits_review,
    fails_at,
    is_failing,
    other_branch,
    urgency,
)
from moorline.results.audit import Audit, Touched
from moorline.results.claims import Result
from moorline.results.render.diffs import ShownDiffs
from moorline.results.render.github import annotation
from moorline.results.render.markdown import HOW_TO_SETTLE, claim_lines, code, describe, inline, place

_FAILING = BROKEN | {Status.CHANGED, Status.UNREADABLE}


def listed(audit: Audit) -> list[Result]:
    """Highest impact first."""
    return sorted(
        (claim for claim in audit.claims if awaits_review(claim) or fails_at(claim, audit.impact)), key=urgency
    )


def story(audit: Audit) -> dict[str, Sequence[Touched]]:
    """First what a reviewer should least let pass unread."""
    parts = {"Retired": audit.retired, "Revised": audit.revised, "Confirmed": audit.confirmed, "Added": audit.added}
    return {title: claims for title, claims in parts.items() if claims}


def text(audit: Audit) -> str:
    claims, diffs = listed(audit), ShownDiffs()
    blocks = ["\n".join([f"### {inline(claim.id)}", *claim_lines(claim, diffs)]) for claim in claims]
    return "\n\n".join(
        [*blocks, *([HOW_TO_SETTLE] if claims else []), *_other_branches(audit), *_story_blocks(audit), summary(audit)]
    )


def _other_branches(audit: Audit) -> list[str]:
    ids: dict[str, list[str]] = {}
    for claim in audit.claims:
        if branch := other_branch(claim):
            ids.setdefault(branch, []).append(code(claim.id))
    return [
        f"Their code is only on the branch {code(branch)}, so these fail nothing: {some(ids[branch])}."
        for branch in ids
    ]


def _story_blocks(audit: Audit) -> list[str]:
    return ["\n".join([f"## {title}", *map(_touched, claims)]) for title, claims in story(audit).items()]


def _touched(claim: Touched) -> str:
    details = [
        *(f"In place of {code(older.id)}: {inline(older.text)}" for older in claim.replaces),
        *([f"Reason: {inline(claim.reason)}"] if claim.reason else []),
        *([f"Impact {claim.impact.level}: {inline(claim.impact.reason)}."] if claim.impact else []),
    ]
    return "\n  ".join([f"- {code(claim.id)} {inline(claim.text)}".rstrip(), *details])


def summary(audit: Audit) -> str:
    verdicts = f"{plural(audit.counts.total, 'claim')} broken since {audit.base[:7]}." if audit.base else _counts(audit)
    return " ".join(filter(None, (verdicts, _impacts(listed(audit)), _writes(audit))))


def _counts(audit: Audit) -> str:
    counts = audit.counts
    unchecked = {
        "partial": counts.partial,
        "unproven": counts.unproven,
        "without a baseline": counts.no_baseline,
        "not code_verified": counts.not_code_verified,
    }
    aside = ", ".join(f"{count:,} {name}" for name, count in unchecked.items() if count)
    return (
        f"{plural(counts.total, 'claim')}{f' at {audit.as_of[:7]}' if audit.as_of else ''}: {counts.fresh:,} fresh"
        f"{f' ({aside})' if aside else ''}, {counts.content:,} changed, {counts.structural:,} structural."
        + (f" {counts.out_of_scope:,} more were baselined later." if counts.out_of_scope else "")
    )


def _impacts(claims: Sequence[Result]) -> str:
    counts = Counter(claim.impact.level for claim in claims if claim.impact)
    levels = ", ".join(f"{counts[level]:,} {level}" for level in reversed(Level) if counts[level])
    return f"Impact: {levels}." if levels else ""


def _writes(audit: Audit) -> str:
    verbs = {"adds": audit.added, "confirms": audit.confirmed, "revises": audit.revised, "retires": audit.retired}
    done = ", ".join(f"{verb} {len(claims):,}" for verb, claims in verbs.items() if claims)
    return f"The change {done}." if done else ""


def annotations(audit: Audit) -> str:
    """GitHub's workflow commands, one for each anchor that fails."""
    lines = [line for claim in listed(audit) if fails_at(claim, audit.impact) for line in _annotations(claim)]
    return "\n".join([*lines, *_without_commands(_story_blocks(audit)), summary(audit)])


def _without_commands(blocks: list[str]) -> list[str]:
    """A runner still obeys its older commands, which may stand anywhere in a line."""
    return [block.replace("##[", "## [") for block in blocks]


def _annotations(claim: Result) -> list[str]:
    lines = []
    for anchor in claim.anchors:
        # If its own code is the same, what that leans on has changed.
        if anchor.status in _FAILING or not is_failing(claim):
            file = anchor.moved_to.file if anchor.moved_to and anchor.status is Status.CHANGED else anchor.file
            impact = [f"Impact {claim.impact.level}: {claim.impact.reason}."] if claim.impact else []
            message = [one_line(claim.text), *impact, f"{place(anchor)}: {describe(anchor)}", anchor.diff or ""]
            title, text = f"Stale claim {claim.id}", "\n".join(message).rstrip()
            lines.append(annotation("error", file, anchor.start_line or 1, title, text, anchor.end_line))
    return lines
