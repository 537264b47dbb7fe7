"""Whether the snapshot holds what the store's records come to, found without holding either in memory."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from moorline.graph.facts import Reach, names_in
from moorline.graph.model import Action
from moorline.graph.replay import Positioned, entry_of
from moorline.store.ledger import revision_of
from moorline.store.snapshot.marks import Marks, mark_of, marks, rows_unlike
from moorline.store.snapshot.reader import BATCH, Snapshot


class Records(Protocol):
    @property
    def revision(self) -> str: ...

    def reach(self, action: Action) -> Reach: ...

    def by_item(self, ids: list[str] | None) -> Iterator[tuple[str, list[Positioned]]]: ...


class Agreement(NamedTuple):
    holds: bool
    # The batch of each record that names an item which the snapshot lacks, with that name.
    strays: list[tuple[str, str]]


def agreement(snapshot: Snapshot, stored: Records, known: Marks | None) -> Agreement:
    """Rows with `known` marks were compared before."""
    expected, ids = marks(snapshot), None
    if known is not None and revision_of(snapshot) == stored.revision:
        rows = rows_unlike(snapshot, known)
        if len(rows) <= BATCH:
            expected, ids = expected[rows], [entry.id for entry in snapshot.at(rows)]
    revoked = stored.reach(Action.REVOKE)
    found: list[int] = []
    strays: list[tuple[str, str]] = []
    for item_id, own in stored.by_item(ids):
        entry = entry_of(own, revoked)
        if entry:
            found.append(mark_of(entry))
        named = {(record.batch, name) for _, record in own for name in names_in(record.fact)}
        others = (pair for pair in named if not entry or pair[1] != item_id)
        strays += sorted((batch, name) for batch, name in others if not snapshot.rows_of(name))
    return Agreement(np.array_equal(np.sort(np.array(found, np.uint64)), np.sort(expected[expected > 0])), strays)
