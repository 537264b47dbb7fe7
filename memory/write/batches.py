"""The audit journal: every write belongs to a batch, which can be shown and revoked as a unit."""

import msgspec

from moorline.base.errors import InputError, did_you_mean
from moorline.graph.export import line_of
from moorline.graph.facts import folded_into, is_event
from moorline.graph.model import Action, Batch, Claim, Edge, EdgeKind, Entry, Event, Fact, Item, Record
from moorline.memory.workspace import Workspace
from moorline.memory.write.commit import Write, writing
from moorline.results.batches import Batches, BatchShown, BatchSummary
from moorline.results.writes import Changed


def list_batches(workspace: Workspace) -> Batches:
    """Oldest first."""
    if not workspace.ledger.store.exists():
        return Batches(())
    with workspace.ledger.reading("batch list") as stored:
        heads, revoked, rows = stored.of_type("batch"), stored.subjects(Action.REVOKE), stored.counts_by_batch()
    counts: dict[str, dict[str, int]] = {}
    for batch, name, count in rows:
        if name != "batch":
            counts.setdefault(batch, {})[name] = count
    summaries: dict[str, BatchSummary] = {}
    for record in sorted(heads, key=lambda record: record.at):
        if isinstance(head := record.fact, Batch) and head.id not in summaries:
            details = (head.operation, head.title, head.summary, head.id in revoked, counts.get(head.id, {}))
            summaries[head.id] = BatchSummary(head.id, record.at, *details)
    return Batches(tuple(summaries.values()))


def show_batch(workspace: Workspace, batch_id: str) -> BatchShown:
    summary, records = _find(workspace, batch_id)
    return BatchShown(
        **msgspec.structs.asdict(summary),
        claims=tuple(record.fact.id for record in records if isinstance(record.fact, Claim)),
        records=tuple(msgspec.json.decode(line_of(record)) for record in records if not isinstance(record.fact, Batch)),
    )


def revoke(workspace: Workspace, batch_id: str) -> Changed:
    summary, records = _find(workspace, batch_id)
    if any(is_event(record.fact, Action.REVOKE, Action.PURGE) for record in records):
        raise InputError(f'"{summary.id}" is a {summary.operation}, which cannot be undone. Write the claims anew.')
    if summary.revoked:
        return Changed(summary.id, None)
    with writing(workspace, "revoke") as write:
        going = _first_written_by(write, summary.id, records)
        mending = [*_bridges(going), *_restorations(write, going)]
        batch = write.commit([Event(Action.REVOKE, summary.id), *mending])
    return Changed(summary.id, batch)


def _first_written_by(write: Write, batch_id: str, records: list[Record]) -> dict[str, Entry]:
    written = (write.snapshot.get(record.fact.id) for record in records if isinstance(record.fact, Item))
    return {entry.id: entry for entry in written if entry and entry.batch == batch_id}


def _bridges(going: dict[str, Entry]) -> list[Fact]:
    """A later revision takes the place of the revoked one, so that the older wording is not live beside it."""
    return [
        Edge(EdgeKind.SUPERSEDES, later, older)
        for entry in going.values()
        for later in entry.superseded_by
        for older in entry.targets(EdgeKind.SUPERSEDES)
        if later not in going
    ]


def _restorations(write: Write, going: dict[str, Entry]) -> list[Fact]:
    """A duplicate comes back when the claim that stood for it goes."""
    facts: list[Fact] = []
    for duplicate, reason in folded_into(going, write.records(Action.RETIRE)).items():
        entry = write.snapshot.get(duplicate)
        if duplicate not in going and entry and entry.reason == reason:
            facts.append(Event(Action.RESTORE, duplicate, "the claim that it was folded into was revoked"))
    return facts


def _find(workspace: Workspace, batch_id: str) -> tuple[BatchSummary, list[Record]]:
    batches = {batch.id: batch for batch in list_batches(workspace).batches}
    if batch_id not in batches:
        raise InputError(f'no batch "{batch_id}".{did_you_mean(batch_id, batches)} See `moorline batch list`.')
    with workspace.ledger.reading("batch show") as stored:
        return batches[batch_id], stored.of_batch(batch_id)
