"""Lowers the trust of passing knowledge that no code vouches for."""

from collections.abc import Iterator

from moorline.graph.ages import DAY, last_reviewed
from moorline.graph.model import CONFIRMED_TRUST, INITIAL_TRUST, Action, Durability, Entry, Event, Kind
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import Change

KEPT_EACH_PERIOD = 0.8
LEAST_TRUST = 0.1


def plan(run: Run) -> Iterator[Change]:
    settings = run.settings.maintenance
    days = {Durability.EPISODIC: settings.episodic_decay_days, Durability.VOLATILE: settings.volatile_decay_days}
    for entry in run.timed():
        claim = entry.claim
        if claim.durability is None or claim.durability not in days or claim.code_anchors or entry.approved:
            continue
        if claim.kind is Kind.PROBLEM and run.view.is_open(entry):
            continue
        periods = int((run.now - last_reviewed(entry)) // (days[claim.durability] * DAY))
        if periods > 0 and (trust := _trust_after(entry, periods)) < entry.trust:
            reason = f"{claim.durability}, and not reviewed for {periods * days[claim.durability]} days"
            event = Event(Action.TRUST, entry.id, reason, trust=trust)
            yield Change(entry.id, f"trust {entry.trust:g} to {trust:g}: {reason}", (event,))


def _trust_after(entry: Entry, periods: int) -> float:
    """From the trust that the last review gave, so that it does not matter how often maintenance runs."""
    start = INITIAL_TRUST if entry.reviewed_at == entry.at else CONFIRMED_TRUST
    return max(LEAST_TRUST, round(start * KEPT_EACH_PERIOD**periods, 2))
