"""The graph as a pass sees it: the store at one revision, with the changes planned so far."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from moorline.graph.facts import changed_by, now, other_of, subject_of
from moorline.graph.model import Action, Claim, Entry, Fact, Record
from moorline.graph.replay import replay
from moorline.store.ledger import Ledger
from moorline.store.shared.ledger import SharedLedger
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged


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
    """Comes from the records and not from the snapshot, which may be damaged and which a dry run may not repair."""

    def __init__(self, ledger: Ledger | SharedLedger) -> None:
        self._published: Snapshot | str
        with ledger.reading("maintain") as stored:
            stored.verify()
            self.revision, self.records = stored.revision, stored.positioned()
            self._revoked = stored.reach(Action.REVOKE)
            try:
                self._published = Snapshot.open(ledger.snapshot_folder)
            except SnapshotDamaged as error:
                self._published = str(error)
        self.stored = {entry.id: entry for entry in replay(self.records, self._revoked)}
        self.entries = dict(self.stored)
        self._last_position = max((position for position, _ in self.records), default=0)
        # Each with the name of the stage that planned it.
        self.planned: list[tuple[str, Change]] = []

    @cached_property
    def published(self) -> Snapshot | str:
        """The snapshot of `stored`, or what is wrong with it."""
        if isinstance(self._published, str):
            return self._published
        try:
            self._published.verify()
            agrees = list(self._published.entries()) == list(self.stored.values())
        except SnapshotDamaged as error:
            return str(error)
        return self._published if agrees else "the snapshot does not agree with the store"

    def claims(self) -> list[Entry]:
        """The live ones, in the order of writing."""
        return [entry for entry in self.entries.values() if entry.is_live and isinstance(entry.item, Claim)]

    def altered(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry is not self.stored[entry.id]]

    def any_live(self, ids: Collection[str]) -> bool:
        return any(map(self._is_live, ids))

    def _is_live(self, item_id: str) -> bool:
        return item_id in self.entries and self.entries[item_id].is_live

    def is_open(self, entry: Entry) -> bool:
        return bool(entry.is_open(self._is_live))

    def plan(self, stage: str, change: Change) -> None:
        """Drops a change without effect, as when a record from a clock that runs ahead overrides it."""
        at, position = now(), self._last_position + len(self.planned) + 1
        added: dict[str, list[tuple[int, Record]]] = {}
        for fact in change.facts:
            for name in changed_by(fact):
                added.setdefault(name, []).append((position, Record(fact, at, "planned")))
        records = {name: [*self._by_item.get(name, ()), *new] for name, new in added.items()}
        after = [entry for name, own in records.items() for entry in replay(own, self._revoked, {name})]
        if any(replace(entry, history=()) != replace(self.entries[entry.id], history=()) for entry in after):
            self._by_item.update(records)
            self.entries.update((entry.id, entry) for entry in after)
            self.planned.append((stage, change))

    @cached_property
    def _by_item(self) -> dict[str, list[tuple[int, Record]]]:
        found: dict[str, list[tuple[int, Record]]] = {}
        for positioned in self.records:
            for name in changed_by(positioned[1].fact):
                found.setdefault(name, []).append(positioned)
        return found
