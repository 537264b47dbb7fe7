"""The Markdown packet."""

from collections.abc import Sequence

from moorline.base.text import plural
from moorline.freshness.verdicts import is_quarantined, needs_attention
from moorline.results.claims import Result
from moorline.results.packet import Packet, Related
from moorline.results.render.diffs import ShownDiffs
from moorline.results.render.markdown import HOW_TO_SETTLE, claim_lines, code, inline


def render(packet: Packet) -> str:
    ranked = list(enumerate(packet.claims, 1))
    stale = {claim.id for claim in packet.claims if is_quarantined(claim)}
    blocks = ["# Graph Context", "## Best Claims"]
    diffs = ShownDiffs()
    blocks += [_claim(rank, claim, diffs) for rank, claim in ranked if claim.id not in stale] or ["- None."]
    if stale:
        blocks.append("## Needs re-verification")
        blocks += [_claim(rank, claim, diffs) for rank, claim in ranked if claim.id in stale]
    if any(map(needs_attention, packet.claims)):
        blocks.append(HOW_TO_SETTLE)
    blocks += [_related("Components", packet.components, stale), _related("Flows", packet.flows, stale)]
    if notes := _notes(packet):
        blocks.append("\n".join(f"> {inline(note)}" for note in notes))
    return "\n\n".join(blocks) + "\n"


def _notes(packet: Packet) -> list[str]:
    notes = []
    if packet.as_of:
        notes.append(f"Judged as of commit {packet.as_of[:7]}.")
    if packet.omitted:
        notes.append(f"{plural(packet.omitted, 'more claim')} did not fit the budget.")
    notes += packet.notes
    if packet.drift.note:
        notes.append(packet.drift.note)
    return notes


def _claim(rank: int, claim: Result, diffs: ShownDiffs) -> str:
    return "\n".join([f"### {rank}. {inline(claim.id)}", *claim_lines(claim, diffs), *conflict_lines(claim)])


def conflict_lines(claim: Result) -> list[str]:
    return [
        f"In conflict with {code(rival.id)}, until settled with `moorline triage`: {inline(rival.text)}"
        for rival in claim.conflicts
    ]


def _related(title: str, related: Sequence[Related], stale: set[str]) -> str:
    lines = []
    for rank, each in enumerate(related, 1):
        line = f"- {rank}. {inline(each.name)}. ID: {code(each.id)}."
        if each.claims:
            claims = (code(claim) + (" (stale)" if claim in stale else "") for claim in each.claims)
            line += f" Supporting claims: {', '.join(claims)}."
        if each.code_anchor:
            line += f" Code: {code(each.code_anchor)}."
        lines.append(line)
    return "\n".join([f"## Related {title}", *(lines or ["- None."])])
