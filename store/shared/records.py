"""The queries of the database's `Records`, answered from a shared memory's index."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from moorline.graph.claim_files import VERSION
from moorline.graph.facts import Reach, type_name
from moorline.graph.model import Action, Entry, Record
from moorline.graph.replay import ByItem, Positioned, group_by_item
from moorline.store.shared.index import FileIndex


class LinkedRecords:
    schema_version = VERSION

    def __init__(self, index: FileIndex) -> None:
        self._index = index
        self.revision = index.revision or ""

    @cached_property
    def _linked(self) -> list[Positioned]:
        return self._index.linked()

    def by_item(self, ids: list[str] | None = None) -> Iterator[tuple[str, list[Positioned]]]:
        groups: ByItem = {}
        group_by_item(self._linked, groups)
        return ((item_id, groups[item_id]) for item_id in (groups if ids is None else ids) if item_id in groups)

    def all(self) -> list[Record]:
        return [record for _, record in self._linked]

    def of_batch(self, batch: str) -> list[Record]:
        return [record for record in self.all() if record.batch == batch]

    def of_type(self, *names: str) -> list[Record]:
        return [record for record in self.all() if type_name(record.fact) in names]

    def reach(self, action: Action) -> Reach:
        return self._index.reach(action)

    def counts_by_batch(self) -> list[tuple[str, str, int]]:
        counts = Counter((type_name(record.fact), record.batch) for record in self.all())
        return [(batch, name, count) for (name, batch), count in sorted(counts.items())]

    def entries(self) -> list[Entry]:
        return self._index.entries()

    def verify(self) -> None:
        """Nothing is left to do, since a damaged index is made again as it is opened."""
