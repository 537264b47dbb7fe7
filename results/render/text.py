"""Writes, decisions and single claims as text for people."""

from collections.abc import Sequence

from moorline.base.text import clipped, one_line, plural
from moorline.results.claims import Shown
from moorline.results.render.markdown import claim_lines, inline
from moorline.results.settled import Decided, Settled
from moorline.results.writes import Applied, Changed, Outcome, Written

_SIMILAR_SHOWN = 160
_MOST_LISTED = 50
_DECIDED = {"confirm": "confirmed", "revise": "revised", "retire": "retired"}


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
    return [heading, *(f"          {like.relation}? {like.id}: {one_line(_gist(like.text))}" for like in claim.similar)]


def _gist(text: str) -> str:
    return clipped(text, _SIMILAR_SHOWN)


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
    return [line, *(f"  {like.relation}? {like.id}: {inline(_gist(like.text))}" for like in decided.similar)]


def _refused(decided: Decided) -> str:
    lines = [f"### {inline(decided.id)}", *(f"Refused: {one_line(problem)}" for problem in decided.problems)]
    return "\n".join([*lines, *(claim_lines(decided.current) if decided.current else ())])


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
