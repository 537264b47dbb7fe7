"""Stores what a pass planned as one batch, less whatever another write has outdated."""

from typing import NamedTuple

from moorline.memory.write.commit import writing
from moorline.store.ledger import revision_of
from moorline.store.snapshot.marks import marks, rows_unlike
from moorline.store.snapshot.reader import Snapshot
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import Change, View


class Committed(NamedTuple):
    batch: str | None
    changes: list[tuple[str, Change]]


def commit(run: Run) -> Committed:
    view, ledger = run.view, run.workspace.ledger
    if view.fault:
        ledger.rebuild()
    with writing(run.workspace, "maintain") as write:
        undisturbed = revision_of(write.snapshot) == view.revision
        changes = view.planned if undisturbed else _still_sound(view, write.snapshot)
        batch = write.commit([fact for _, change in changes for fact in change.facts])
    view.outcome = write.snapshot if undisturbed else None
    return Committed(batch, changes)


def _still_sound(view: View, snapshot: Snapshot) -> list[tuple[str, Change]]:
    outdated = {name for _, change in view.planned for name in change.names if not snapshot.rows_of(name)}
    for entry in snapshot.at(rows_unlike(snapshot, marks(view.stored))):
        before = view.stored.get(entry.id)
        # Most links leave no mark on their target, yet a fold must carry them over.
        outdated |= {entry.id, *(edge.target for edge in entry.edges if not before or edge not in before.edges)}
    sound = []
    for stage, change in view.planned:
        if change.rests_on_all or not outdated.isdisjoint(change.names):
            # Later changes to the same claims took this one for granted.
            outdated |= change.names
        else:
            sound.append((stage, change))
    return sound
