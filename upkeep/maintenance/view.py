"""The graph as a pass sees it: the store at one revision, with the changes planned so far."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from moorline.graph.facts import changed_by, now, other_of, subject_of
from moorline.graph.model import Claim, Entry, Fact, Record
from moorline.graph.replay import continued
from moorline.store.ledger import Ledger
from moorline.store.shared.ledger import SharedLedger
from moorline.store.snapshot.marks import Marks, marks
from moorline.store.snapshot.preview import Preview
from moorline.store.snapshot.publish import salvaged
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged
from moorline.upkeep.maintenance.agreement import Records, agreement

_ENTRIES_KEPT = 4096


class Change(NamedTuple):
    """Facts that are stored together or not at all."""

    id: str
    what: str
    facts: tuple[Fact, ...]
    # It was weighed against every other claim, so any other write outdates it.
    rests_on_all: bool = False
    # Further claims that the same befalls.
    also: tuple[str, ...] = ()

    @property
    def names(self) -> set[str]:
        return {name for fact in self.facts for name in (subject_of(fact), other_of(fact)) if name}


class View:
    """Reads the snapshot once the records bear it out. A dry run may not repair one, so it may need its own."""

    def __init__(self, ledger: Ledger | SharedLedger, known: Marks | None = None) -> None:
        self._ledger = ledger
        # What is wrong with the published snapshot.
        self.fault: str | None = None
        with ledger.reading("maintain") as records:
            self.revision = records.revision
            try:
                self.stored, self.strays = _published(ledger.snapshot_folder, records, known)
            except SnapshotDamaged as error:
                self.fault = str(error)
                self.stored = Preview(ledger.snapshot_folder, records.entries(), salvaged(ledger.snapshot_folder))
                self.strays = agreement(self.stored, records, None).strays
        self._stored_entry = lru_cache(_ENTRIES_KEPT)(self.stored.get)
        self.altered: dict[str, Entry] = {}
        # Each with the name of the stage that planned it.
        self.planned: list[tuple[str, Change]] = []
        # The snapshot that storing them gave, unless another write came between.
        self.outcome: Snapshot | None = None

    def again(self) -> "View":
        """The store as it is now."""
        return View(self._ledger, None if self.fault or self.strays else marks(self.outcome or self.stored))

    def get(self, item_id: str) -> Entry | None:
        return self.altered.get(item_id) or self._stored_entry(item_id)

    def __getitem__(self, item_id: str) -> Entry:
        entry = self.get(item_id)
        if entry is None:
            raise KeyError(item_id)
        return entry

    def entries(self, rows: list[int] | None = None) -> Iterator[Entry]:
        """Those in these rows of `stored`, or all, in no order."""
        if rows is None:
            rows = [row for row, flags in enumerate(self.stored.flags) if flags]
        return (self.altered.get(entry.id, entry) for batch in self.stored.batches(rows) for entry in batch)

    def claims(self, ids: Iterable[str] | None = None) -> list[Entry]:
        """The live ones among these, or all, in the order of writing."""
        entries = self.entries() if ids is None else map(self.__getitem__, ids)
        live = (entry for entry in entries if entry.is_live and isinstance(entry.item, Claim))
        return sorted(live, key=lambda entry: (entry.position, entry.id))

    def any_live(self, ids: Collection[str]) -> bool:
        return any(map(self._is_live, ids))

    def _is_live(self, item_id: str) -> bool:
        entry = self.get(item_id)
        return entry is not None and entry.is_live

    def is_open(self, entry: Entry) -> bool:
        return bool(entry.is_open(self._is_live))

    def plan(self, stage: str, change: Change) -> None:
        """Drops a change without effect, and one that a record from a clock that runs ahead might override."""
        at = now()
        added: dict[str, list[Record]] = {}
        for fact in change.facts:
            for name in changed_by(fact):
                added.setdefault(name, []).append(Record(fact, at, "planned"))
        if any(self[name].history[-1][0] > at for name in added):
            return
        after = [continued(self[name], records) for name, records in added.items()]
        if any(replace(entry, history=()) != replace(self[entry.id], history=()) for entry in after):
            self.altered.update((entry.id, entry) for entry in after)
            self.planned.append((stage, change))


def _published(folder: Path, records: Records, known: Marks | None) -> tuple[Snapshot, list[tuple[str, str]]]:
    snapshot = Snapshot.open(folder)
    snapshot.verify()
    found = agreement(snapshot, records, known)
    if not found.holds:
        raise SnapshotDamaged("the snapshot does not agree with the store")
    return snapshot, found.strays
