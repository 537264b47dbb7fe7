"""The one operation that deletes, for leaked secrets."""

from moorline.graph.facts import folded_into, purge_marker, reaching, subject_of
from moorline.graph.model import Action, EdgeKind, Entry, Event, Fact
from moorline.memory.lookup import claim_entry
from moorline.memory.workspace import Workspace
from moorline.memory.write.commit import Write, writing
from moorline.results.writes import Changed
from moorline.store.ledger import warnings_of

_ELSEWHERE = "Exports and review pages made before now still hold it, as may git. If it held a secret, change that."
_IN_HISTORY = (
    "It is gone from .claims/; commit that. If it was ever committed, git's history still has it, in every clone. "
    "If it held a secret, change that."
)


def purge(workspace: Workspace, claim_id: str) -> Changed:
    # A mistyped id must not create a store.
    workspace.read(lambda snapshot: claim_entry(snapshot, claim_id))
    with writing(workspace, "purge") as write:
        entry = claim_entry(write.snapshot, claim_id)
        replaced = _replaced_by(entry, write)
        creations = [record for record in write.records("claim") if subject_of(record.fact) == entry.id]
        facts: list[Fact] = [reaching(Action.PURGE, purge_marker(write.ledger.written_id(entry)), creations)]
        # Its links go with it, which must not bring back what it replaced.
        facts += [Event(Action.RETIRE, older, "replaced by a claim that was purged") for older in replaced]
        batch = write.batch()
        write.private = entry.private
        write.erase([entry], write.stamped(batch, facts))
    related = [*replaced, *entry.superseded_by]
    others = [f"These say much the same, and were not purged: {', '.join(related)}."] if related else []
    is_in_git = workspace.is_shared() and not write.ledger.stays_here(entry)
    return Changed(
        entry.id, batch.id, (_IN_HISTORY if is_in_git else _ELSEWHERE, *others, *warnings_of(write.snapshot))
    )


def _replaced_by(entry: Entry, write: Write) -> list[str]:
    names = [*entry.targets(EdgeKind.SUPERSEDES), *folded_into({entry.id}, write.records(Action.RETIRE))]
    return [older.id for older in map(write.snapshot.get, names) if older and not older.is_live]
