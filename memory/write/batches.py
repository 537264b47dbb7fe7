"""The audit journal: every write belongs to a batch, which can be shown and revoked as a unit."""

import msgspec

from moorline.base.errors import InputError, did_you_mean
from moorline.base.keys import key_of
from moorline.base.text import some
from moorline.graph.export import line_of
from moorline.graph.facts import Reach, folded_into, is_event, reaching
from moorline.graph.model import Action, Batch, Claim, Edge, EdgeKind, Entry, Event, Fact, Item, Record
from moorline.memory.workspace import Workspace
from moorline.memory.write.commit import Write, writing
from moorline.results.batches import Batches, BatchShown, BatchSummary
from moorline.results.writes import Changed


def list_batches(workspace: Workspace) -> Batches:
    """Oldest first."""
    if not workspace.ledger.exists():
        return Batches(())
    with workspace.ledger.reading("batch list") as stored:
        heads, revoked, rows = stored.of_type("batch"), stored.reach(Action.REVOKE), stored.counts_by_batch()
    counts: dict[str, dict[str, int]] = {}
    for batch, name, count in rows:
        if name != "batch":
            counts.setdefault(batch, {})[name] = count
    standing = {record.batch for record in heads if not revoked.covers(record.batch, record.at)}
    summaries: dict[str, BatchSummary] = {}
    for record in sorted(heads, key=lambda record: record.at):
        if isinstance(head := record.fact, Batch) and head.id not in summaries:
            details = (head.operation, head.title, head.summary, head.id not in standing, counts.get(head.id, {}))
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
    with writing(workspace, "revoke") as write:
        meant = _own_writes(records, workspace.shared_ledger.author())
        write.private = all(record.private for record in meant)
        revoked = Reach(Action.REVOKE, write.records(Action.REVOKE))
        if all(revoked.covers(record.batch, record.at) for record in meant):
            return Changed(summary.id, None)
        going = _first_written_in(meant, write)
        mending = [*_bridges(going), *_restorations(write, going)]
        batch = write.commit([reaching(Action.REVOKE, summary.id, meant), *mending])
        warnings = _still_needed(going, write)
    if len(meant) < len(records):
        warnings.append(f'Someone else also named a batch "{summary.id}". What they wrote stands.')
    return Changed(summary.id, batch, tuple(warnings))


def _own_writes(records: list[Record], author: str) -> list[Record]:
    """Two people may choose one name. All of a batch that only others wrote to."""
    return [record for record in records if record.author in (None, author or None)] or records


def _first_written_in(records: list[Record], write: Write) -> dict[str, Entry]:
    writes = {(record.batch, record.at) for record in records}
    written = (write.snapshot.get(record.fact.id) for record in records if isinstance(record.fact, Item))
    return {entry.id: entry for entry in written if entry and (entry.batch, entry.at) in writes}


def _still_needed(going: dict[str, Entry], write: Write) -> list[str]:
    """A later proposal that restated an item stored only its links to it."""
    gone = [item_id for item_id in going if (entry := write.snapshot.get(item_id)) and entry.revoked]
    needed = [item_id for item_id in gone if write.snapshot.find("links", key_of(item_id))]
    if not needed:
        return []
    return [
        f"Items of other batches still link to {some(needed)}. To keep any of what was revoked ({some(gone)}), "
        "write it again."
    ]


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
