"""The one way by which records reach the store, and the one place for what must follow a write."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from moorline.base.caller import current_caller
from moorline.base.errors import InputError
from moorline.graph.facts import names_in, now, purge_marker
from moorline.graph.model import Action, Batch, Claim, Edge, EdgeKind, Entry, Fact, Item, Record
from moorline.memory.history.drift import pin_first_write
from moorline.memory.workspace import Workspace
from moorline.memory.write.stand_ins import with_stand_ins
from moorline.store.journal import JournalError
from moorline.store.ledger import Ledger, Stored
from moorline.store.shared.ledger import SharedLedger
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors


@contextmanager
def writing(workspace: Workspace, operation: str, *, private: bool = False) -> Iterator["Write"]:
    """Hold the writer's lock, so that what is decided from `Write.snapshot` still holds when it is stored."""
    ledger = workspace.ledger_for_writing()
    with ledger.writing(operation) as snapshot:
        yield Write(workspace, ledger, operation, snapshot, private)
    _after_commit(workspace)


def _after_commit(workspace: Workspace) -> None:
    """The write is acknowledged and the lock is free, so nothing here may fail it."""
    with suppress(OSError):
        workspace.forget_removed_worktrees()
    with suppress(JournalError):
        pin_first_write(workspace.repository, workspace.journal)


class Write:
    """One turn with the writer's lock. `snapshot` is the store as it stands."""

    def __init__(
        self, workspace: Workspace, ledger: Ledger | SharedLedger, operation: str, snapshot: Snapshot, private: bool
    ) -> None:
        self._workspace = workspace
        self._operation = operation
        self.ledger = ledger
        self.snapshot = snapshot
        # Whether all of it stays in this clone. What names a private item does so anyway.
        self.private = private

    def records(self, *types: str) -> list[Record]:
        """The stored records of these types, or all."""
        return self.ledger.records(*types)

    def batch(self, name: str | None = None, title: str | None = None, summary: str | None = None) -> Batch:
        return Batch(name or f"batch.{os.urandom(6).hex()}", self._operation, title, summary)

    def commit(self, facts: Sequence[Fact], batch: Batch | None = None, vectors: "Vectors | None" = None) -> str | None:
        """Store the facts as one batch, all or none, and give its id. Without facts there is no batch."""
        if not facts:
            return None
        current_caller().raise_if_cancelled()
        batch = batch or self.batch()
        facts = with_stand_ins(facts, self.snapshot, self.ledger.stays_here)
        self.snapshot = self.ledger.append(self.snapshot, self.stamped(batch, facts), vectors, _admit)
        return batch.id

    def stamped(self, batch: Batch, facts: Sequence[Fact]) -> list[Record]:
        """The records of one write, which share their time."""
        at, head = now(), self._workspace.repository.head().commit
        secret = self._private_names(facts)
        marks = [self.private or not secret.isdisjoint(names_in(fact)) for fact in facts]
        marked = zip((batch, *facts), (all(marks), *marks), strict=True)
        return [Record(fact, at, batch.id, private=private, commit=head) for fact, private in marked]

    def _private_names(self, facts: Sequence[Fact]) -> set[str]:
        """The private items that these facts name, and their new wordings."""
        named = {name for fact in facts for name in names_in(fact)} - {
            fact.id for fact in facts if isinstance(fact, Item)
        }
        private = {entry.id for entry in map(self.snapshot.get, named) if entry and entry.private}
        edges = (fact for fact in facts if isinstance(fact, Edge) and fact.kind is EdgeKind.SUPERSEDES)
        return private | {edge.origin for edge in edges if edge.target in private}

    def adopt(self, records: Sequence[Record], vectors: "Vectors | None" = None) -> None:
        """Store records that were written elsewhere, with their own batches and times."""
        if records:
            self.snapshot = self.ledger.append(self.snapshot, records, vectors)

    def erase(self, claims: Sequence[Entry], added: Sequence[Record], vectors: "Vectors | None" = None) -> None:
        """Store the added records, and leave no trace of these claims, in the store or in anything derived from it."""
        self.snapshot = self.ledger.erase(added, vectors)
        for claim in claims:
            self._forget_quotes(claim)

    def _forget_quotes(self, claim: Entry) -> None:
        """They are all that the journal holds of a claim."""
        for verification in claim.verifications:
            for baseline in verification.baselines:
                if baseline and baseline.quote is not None:
                    with suppress(JournalError):
                        self._workspace.journal.forget(baseline.file, baseline.path, baseline.quote)


def _admit(stored: Stored, records: Sequence[Record]) -> None:
    """Refuse a new write that would be void from the start."""
    batch = records[0].batch
    if batch in stored.reach(Action.REVOKE).subjects:
        raise InputError(f'batch "{batch}" was revoked. Use another batch id.')
    markers = stored.reach(Action.PURGE).subjects
    claims = [record.fact.id for record in records if markers and isinstance(record.fact, Claim)]
    purged = [claim for claim in claims if purge_marker(claim) in markers]
    if purged:
        raise InputError(
            *(f'"{claim}" was purged, so its id cannot be used again. Choose another.' for claim in purged)
        )
