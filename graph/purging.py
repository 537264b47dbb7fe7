"""What is left of a set of records once claims are purged."""

from collections.abc import Collection, Iterable

import msgspec
from msgspec.structs import replace

from moorline.graph.carried import strings_in
from moorline.graph.facts import is_event, names_in, purge_marker, subject_of
from moorline.graph.model import Action, Batch, Claim, Record, Unknown


def markers_in(records: Iterable[Record]) -> set[str]:
    return {subject_of(record.fact) for record in records if is_event(record.fact, Action.PURGE)}


class Purge:
    """The effect of these markers on these records."""

    def __init__(self, markers: Collection[str], records: Iterable[Record]) -> None:
        self._markers = markers
        self._stained = {
            record.batch for record in records if isinstance(record.fact, Claim) and self._names([record.fact.id])
        }

    def remains(self, record: Record) -> Record | None:
        if isinstance(record.fact, Batch):
            return _untitled(record, record.fact) if record.batch in self._stained else record
        if self._names(names_in(record.fact)):
            return None
        if record.carried and self._names(strings_in(msgspec.json.decode(record.carried))):
            return None if isinstance(record.fact, Unknown) else replace(record, carried=None)
        return record

    def _names(self, names: Iterable[str]) -> bool:
        return bool(self._markers) and any(purge_marker(name) in self._markers for name in names)


def without_purged(records: list[Record], markers: Collection[str]) -> list[Record]:
    purge = Purge(markers, records)
    return without_empty_batches(list(filter(None, map(purge.remains, records))))


def without_empty_batches(records: list[Record]) -> list[Record]:
    used = {record.batch for record in records if not isinstance(record.fact, Batch)}
    return [record for record in records if record.batch in used]


def _untitled(record: Record, batch: Batch) -> Record:
    """A batch's title may repeat the claim that was purged from it."""
    if batch.title is None and batch.summary is None:
        return record
    carried = None
    if record.carried:
        given = msgspec.json.decode(record.carried)
        carried = msgspec.json.encode({key: given[key] for key in given if key not in ("title", "summary")}).decode()
    return replace(record, fact=replace(batch, title=None, summary=None), carried=carried)
