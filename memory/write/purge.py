"""The one operation that deletes, for leaked secrets."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from moorline.graph.fold import folded_into, now, purge_marker
from moorline.graph.merge import without_purged
from moorline.graph.model import Action, EdgeKind, Entry, Event, Fact, Record
from moorline.memory.lookup import claim_entry
from moorline.memory.workspace import Workspace
from moorline.results.writes import Changed
from moorline.store.journal import JournalError
from moorline.store.ledger import Write, new_batch
from moorline.store.queues import clear_queues

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors

# Where `graph view` writes by default, in the store's folder.
REVIEW_PAGE = "review.html"
_ELSEWHERE = "Exports and review pages made before now still hold it, as may git. If it held a secret, change that."


def purge(workspace: Workspace, claim_id: str) -> Changed:
    workspace.read(lambda snapshot: claim_entry(snapshot, claim_id))
    batch = new_batch("purge")
    with workspace.ledger.writing("purge") as write:
        entry = claim_entry(write.snapshot, claim_id)
        facts: list[Fact] = [batch, Event(Action.PURGE, purge_marker(entry.id))]
        records, at = write.records(), now()
        # Its links go with it, which must not bring back what it replaced.
        replaced = [*entry.targets(EdgeKind.SUPERSEDES), *folded_into({entry.id}, records)]
        dead = [older.id for older in map(write.snapshot.get, replaced) if older and not older.is_live]
        facts += [Event(Action.RETIRE, older, "replaced by a claim that was purged") for older in dead]
        erase(workspace, write, [entry], [*records, *(Record(fact, at, batch.id) for fact in facts)])
    related = [*dead, *entry.superseded_by]
    others = [f"These say much the same, and were not purged: {', '.join(related)}."] if related else []
    return Changed(entry.id, batch.id, (_ELSEWHERE, *others))


def erase(
    workspace: Workspace,
    write: Write,
    entries: Sequence[Entry],
    records: Iterable[Record],
    vectors: "Vectors | None" = None,
) -> None:
    """Rewrite the store as these records, less all that mentions the entries, and clear what was derived from them."""
    clear_queues(workspace.repository.store_dir)
    (workspace.repository.store_dir / REVIEW_PAGE).unlink(missing_ok=True)
    markers = {purge_marker(entry.id) for entry in entries}
    write.replace(without_purged(list(records), markers), vectors)
    for baseline in (each for entry in entries for found in entry.verifications for each in found.baselines):
        if baseline and baseline.quote is not None:
            with suppress(JournalError):
                workspace.journal.forget(baseline.file, baseline.path, baseline.quote)
