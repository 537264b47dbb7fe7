"""Settling a claim without rewording it: confirm, retire, approve, or declare two distinct."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from moorline.base.errors import InputError
from moorline.freshness.capture import capture
from moorline.graph.fields import Fields
from moorline.graph.model import Action, Entry, Event, Fact, State, Verification
from moorline.memory.lookup import claim_entry, require_live
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import redaction_warnings, source_warnings
from moorline.memory.write.commit import writing
from moorline.memory.write.placeholders import refuse_placeholders
from moorline.memory.write.retiring import retirement_warnings
from moorline.memory.write.review import confirmation, review
from moorline.results.writes import Changed
from moorline.store.snapshot.reader import Snapshot


def confirm(workspace: Workspace, claim_id: str, seen: str) -> Changed:
    refuse_placeholders(seen=seen)
    verification, warnings = workspace.read(lambda snapshot: _verify(workspace, snapshot, claim_id, seen))

    def facts(entry: Entry, snapshot: Snapshot) -> list[Fact]:
        require_live(entry)
        return [verification]

    return _write(workspace, "confirm", claim_id, facts, warnings)


def _verify(workspace: Workspace, snapshot: Snapshot, claim_id: str, seen: str) -> tuple[Verification, list[str]]:
    [claim] = review(workspace, snapshot, [require_live(claim_entry(snapshot, claim_id))])
    captured = capture(claim.resolver, claim.wanted if claim.is_code_verified else ())
    return confirmation(claim, seen, captured), source_warnings(captured)


def retire(workspace: Workspace, claim_id: str, reason: str) -> Changed:
    refuse_placeholders(reason=reason)
    fields = Fields(workspace.root)
    reason = fields.text(reason, "reason")
    fields.raise_problems()

    def facts(entry: Entry, snapshot: Snapshot) -> list[Fact]:
        return [] if entry.state is State.RETIRED else [Event(Action.RETIRE, entry.id, reason)]

    retired = _write(workspace, "retire", claim_id, facts, redaction_warnings(fields))
    if retired.batch is None:
        return retired
    return replace(retired, warnings=(*retired.warnings, *retirement_warnings(workspace, [retired.id], retired.batch)))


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
