"""Settling a claim without rewording it: confirm, retire, approve, or declare two distinct."""

from collections.abc import Callable, Sequence

from moorline.base.errors import InputError, Problem, Remedy
from moorline.freshness.capture import Wanted, capture
from moorline.freshness.verdicts import BROKEN
from moorline.graph.fields import Fields
from moorline.graph.model import Action, Entry, Event, Fact, Occasion, State, Truth, Verification
from moorline.memory.judge import Judge
from moorline.memory.lookup import claim_entry, require_live
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import redaction_warnings, source_warnings
from moorline.memory.write.commit import writing
from moorline.results.render.markdown import claim_command, place
from moorline.results.writes import Changed
from moorline.store.snapshot.reader import Snapshot


def confirm(workspace: Workspace, claim_id: str, seen: str) -> Changed:
    verification, warnings = workspace.read(lambda snapshot: _verify(workspace, snapshot, claim_id, seen))

    def facts(entry: Entry, snapshot: Snapshot) -> list[Fact]:
        require_live(entry)
        return [verification]

    return _write(workspace, "confirm", claim_id, facts, warnings)


def _verify(workspace: Workspace, snapshot: Snapshot, claim_id: str, seen: str) -> tuple[Verification, list[str]]:
    entry = require_live(claim_entry(snapshot, claim_id))
    judge = Judge(workspace, snapshot, workspace.settings(), evidence=False)
    [judgement] = judge.judgements([entry])
    revise = Remedy("revise", f"Revise it instead: {claim_command('revise', entry.id, '--anchor', 'FILE#SYMBOL')}")
    if broken := [place(anchor) for anchor in judgement.verdict.anchors if anchor.status in BROKEN]:
        raise InputError(Problem("", f'"{entry.id}" cannot be confirmed, as {", ".join(broken)} is gone.', revise))
    if str(seen).strip().lower() != judgement.review_token:
        message = (
            f'that is not the review token of "{entry.id}" as its code is now: it is wrong, or the code has changed '
            "since."
        )
        raise InputError(Problem("", message, Remedy("show", f"Look again with `{claim_command('show', entry.id)}`.")))
    if getattr(entry.as_written, "truth", None) is not Truth.CODE_VERIFIED:
        unchecked = (None,) * len(entry.claim.code_anchors)
        return Verification(entry.id, unchecked, judge.resolver.tree.commit, Occasion.CONFIRMED), []
    # The same resolver, so that the baseline is of the very bytes that the token stands for.
    wanted = Wanted.as_judged(entry.claim, judgement)
    captured = capture(judge.resolver, wanted)
    if captured.faults:
        reasons = [f"{place(anchor)}: {anchor.reason}." for anchor in judgement.verdict.anchors if anchor.reason]
        if reasons:
            raise InputError(*reasons, f'"{entry.id}" cannot be confirmed. Mend the file first.')
        raise InputError(*captured.faults.values(), Problem("", f'"{entry.id}" cannot be confirmed.', revise))
    return captured.verification(entry.id, wanted, Occasion.CONFIRMED), source_warnings(captured)


def retire(workspace: Workspace, claim_id: str, reason: str) -> Changed:
    fields = Fields(workspace.root)
    reason = fields.text(reason, "reason")
    fields.raise_problems()

    def facts(entry: Entry, snapshot: Snapshot) -> list[Fact]:
        return [] if entry.state is State.RETIRED else [Event(Action.RETIRE, entry.id, reason)]

    return _write(workspace, "retire", claim_id, facts, redaction_warnings(fields))


def approve(workspace: Workspace, claim_id: str) -> Changed:
    def facts(entry: Entry, snapshot: Snapshot) -> list[Fact]:
        return [] if require_live(entry).approved else [Event(Action.APPROVE, entry.id)]

    return _write(workspace, "approve", claim_id, facts)


def distinct(workspace: Workspace, claim_id: str, other_id: str) -> Changed:
    def facts(entry: Entry, snapshot: Snapshot) -> list[Fact]:
        other = claim_entry(snapshot, other_id)
        if other.id == entry.id:
            raise InputError("give two different claims.")
        return [] if other.id in entry.distinct else [Event(Action.DISTINCT, entry.id, other=other.id)]

    return _write(workspace, "distinct", claim_id, facts)


def _write(
    workspace: Workspace,
    operation: str,
    claim_id: str,
    facts_for: Callable[[Entry, Snapshot], list[Fact]],
    warnings: Sequence[str] = (),
) -> Changed:
    # A mistyped id must not create a store.
    entry = workspace.read(lambda snapshot: claim_entry(snapshot, claim_id))
    with writing(workspace, operation) as write:
        batch = write.commit(facts_for(claim_entry(write.snapshot, claim_id), write.snapshot))
    return Changed(entry.id, batch, tuple(warnings))
