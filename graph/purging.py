"""What is left of a set of records once claims are purged."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from moorline.graph.carried import strings_in
from moorline.graph.facts import Reach, names_in, purge_marker, subject_of
from moorline.graph.model import Batch, Claim, Record, Unknown


class Purge:
    """The effect of some purges on one set of records.

    A claim that another clone wrote under the same id is not what was purged, and stays.
    """

    def __init__(self, markers: Reach, records: Iterable[Record]) -> None:
        self._markers = markers
        named = [record for record in records if isinstance(record.fact, Claim) and self._is_marked(record.fact.id)]
        reached = {record.fact for record in named if self._is_reached(subject_of(record.fact), record.at)}
        creations = [record for record in named if record.fact in reached]
        self.claims = {subject_of(record.fact) for record in creations}
        self._stained = {(record.batch, record.at) for record in creations}
        self._stained_batches = {record.batch for record in creations}
        self._namesakes = {subject_of(record.fact) for record in named if record.fact not in reached}

    def remains(self, record: Record) -> Record | None:
        if isinstance(record.fact, Batch):
            return _untitled(record, record.fact) if record.batch in self._stained_batches else record
        if self._includes_purged(names_in(record.fact), record):
            return None
        if record.carried and self._includes_purged(strings_in(msgspec.json.decode(record.carried)), record):
            return None if isinstance(record.fact, Unknown) else replace(record, carried=None)
        return record

    def _includes_purged(self, names: Iterable[str], record: Record) -> bool:
        is_stained = (record.batch, record.at) in self._stained
        return any(self._is_marked(name) and (is_stained or name not in self._namesakes) for name in names)

    def _is_marked(self, name: str) -> bool:
        return bool(self._markers.subjects) and purge_marker(name) in self._markers.subjects

    def _is_reached(self, name: str, at: str) -> bool:
        return self._markers.covers(purge_marker(name), at)


def without_purged(records: list[Record], markers: Reach) -> list[Record]:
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
