"""Results as text for people, and as annotations for a pull request."""

from collections import Counter
from collections.abc import Sequence

from moorline.base.text import one_line, plural
from moorline.freshness.verdicts import BROKEN, Level, Status, fails_at, is_failing, needs_attention, urgency
from moorline.results.audit import Audit
from moorline.results.claims import Result, Shown
from moorline.results.render.diffs import ShownDiffs
from moorline.results.render.github import annotation
from moorline.results.render.markdown import HOW_TO_SETTLE, claim_lines, describe, inline, place
from moorline.results.settled import Decided, Settled
from moorline.results.writes import Applied, Changed, Outcome, Written

_MOST_LISTED = 50
_DECIDED = {"confirm": "confirmed", "revise": "revised", "retire": "retired"}
_FAILING = BROKEN | {Status.CHANGED, Status.UNREADABLE}


def applied(result: Applied, *, dry_run: bool = False) -> str:
    lines = _written_lines(result.claims, dry_run)
    counts = ", ".join(plural(count, name[:-1]) for name, count in result.created.items() if count)
    if dry_run:
        return "\n".join([*lines, f"Valid. It would add {counts or 'nothing'}."])
    return "\n".join([*lines, f"Added {counts} in {result.batch}." if result.batch else "Nothing new."])


def _written_lines(claims: Sequence[Written], dry_run: bool) -> list[str]:
    """A long list is cut to the claims that resemble others."""
    notable = [claim for claim in claims if claim.similar or claim.outcome is Outcome.MATCHED]
    listed = claims if len(claims) <= _MOST_LISTED else notable[:_MOST_LISTED]
    lines = [line for claim in listed for line in _outcome_lines(claim, dry_run)]
    if len(notable) > len(listed):
        lines.append(f"{len(notable) - len(listed):,} more resemble other claims. See --json or `moorline triage`.")
    return lines


def _outcome_lines(claim: Written, dry_run: bool) -> list[str]:
    outcome = "new" if dry_run and claim.outcome is Outcome.CREATED else claim.outcome
    heading = f"{outcome:9} {claim.id}" + (f" (stored as {claim.matched})" if claim.matched else "")
    return [heading, *(f"          {like.relation}? {like.id}: {one_line(like.text[:160])}" for like in claim.similar)]


def changed(result: Changed, state: str) -> str:
    return f"{result.id} {'is' if result.batch else 'was already'} {state}."


def settled(result: Settled) -> str:
    """A line for each decision, and then each refused claim as it is now, so that it can be decided again."""
    done = len(result.decisions) - len(result.refused)
    summary = f"Settled {done:,} of {len(result.decisions):,}{f' in {result.batch}' if result.batch else ''}."
    if result.refused:
        summary += f" Refused, and left as they were: {len(result.refused):,}."
    lines = [line for decided in result.decisions if decided.outcome != "refused" for line in _decided(decided)]
    return "\n\n".join(["\n".join([summary, *lines]), *map(_refused, result.refused)])


def _decided(decided: Decided) -> list[str]:
    state = _DECIDED[decided.action] + (f" as {decided.new_id}" if decided.new_id else "")
    line = f"- {inline(decided.id)} {'is' if decided.outcome == 'settled' else 'was already'} {state}."
    return [line, *(f"  {like.relation}? {like.id}: {inline(like.text[:160])}" for like in decided.similar)]


def _refused(decided: Decided) -> str:
    lines = [f"### {inline(decided.id)}", *(f"Refused: {one_line(problem)}" for problem in decided.problems)]
    return "\n".join([*lines, *(claim_lines(decided.current) if decided.current else ())])


def audit(result: Audit) -> str:
    listed = sorted((claim for claim in result.claims if is_failing(claim) or needs_attention(claim)), key=urgency)
    diffs = ShownDiffs()
    blocks = ["\n".join([f"### {inline(claim.id)}", *claim_lines(claim, diffs)]) for claim in listed]
    return "\n\n".join([*blocks, *([HOW_TO_SETTLE] if listed else []), _summary(result) + _impacts(listed)])


def _impacts(claims: Sequence[Result]) -> str:
    counts = Counter(claim.impact.level for claim in claims if claim.impact)
    levels = ", ".join(f"{counts[level]:,} {level}" for level in reversed(Level) if counts[level])
    return f" Impact: {levels}." if levels else ""


def _summary(result: Audit) -> str:
    counts = result.counts
    if result.base:
        return f"{plural(counts.total, 'claim')} broken since {result.base[:7]}."
    unchecked = {
        "partial": counts.partial,
        "unproven": counts.unproven,
        "without a baseline": counts.no_baseline,
        "not code_verified": counts.not_code_verified,
    }
    aside = ", ".join(f"{count:,} {name}" for name, count in unchecked.items() if count)
    return (
        f"{plural(counts.total, 'claim')}{f' at {result.as_of[:7]}' if result.as_of else ''}: {counts.fresh:,} fresh"
        f"{f' ({aside})' if aside else ''}, {counts.content:,} changed, {counts.structural:,} structural."
        + (f" {counts.out_of_scope:,} more were baselined later." if counts.out_of_scope else "")
    )


def annotations(result: Audit) -> str:
    """GitHub's workflow commands, one for each anchor that fails."""
    failing = sorted((claim for claim in result.claims if fails_at(claim, result.impact)), key=urgency)
    lines = [line for claim in failing for line in _annotations(claim)]
    return "\n".join([*lines, _summary(result)])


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


def shown(claim: Shown) -> str:
    state = claim.state + (f" ({inline(claim.reason)})" if claim.reason else "")
    body = claim_lines(claim, in_detail=True)
    lines = [f"# {inline(claim.id)}", *(line for line in body if not line.startswith("Review token:"))]
    if claim.baseline_commit:
        lines.append(f"Baseline: commit {claim.baseline_commit}.")
    lines.append(f"State: {state}. Verdict: {claim.freshness} ({claim.basis}). Trust: {claim.trust:.2g}.")
    lines += [f"Review token: `{claim.review_token}`.", "", "## History"]
    for each in claim.history:
        words = (each.at[:19] + "Z", each.event, inline(each.detail), (each.commit or "")[:7], each.batch)
        lines.append("- " + " ".join(filter(None, words)))
    return "\n".join(lines)
