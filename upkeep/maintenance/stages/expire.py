"""Retires claims whose `expires_at` has passed."""

from collections.abc import Iterator

from moorline.graph.ages import expiry
from moorline.graph.model import Action, Event
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import Change


def plan(run: Run) -> Iterator[Change]:
    for entry in run.timed():
        if expiry(entry.claim) <= run.now:
            reason = f"expired at {entry.claim.expires_at}"
            yield Change(entry.id, reason, (Event(Action.RETIRE, entry.id, reason),))
