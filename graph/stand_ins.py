"""A claim that is superseded, or retired in favour of another, gives way to a stand-in.

Two clones can each make one claim give way to the other. Neither meant to lose both, so one step is then undone.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from moorline.graph.facts import Reach, is_event, subject_of
from moorline.graph.model import Action, Edge, EdgeKind, Event, Fact, Record
from moorline.graph.validation import cycles


class Step(NamedTuple):
    dropped: str
    stand_in: str


def step_of(fact: Fact) -> Step | None:
    if isinstance(fact, Edge) and fact.kind is EdgeKind.SUPERSEDES:
        return Step(fact.target, fact.origin)
    if isinstance(fact, Event) and fact.action is Action.RETIRE and fact.other:
        return Step(fact.subject, fact.other)
    return None


def entangled(steps: Iterable[Step]) -> set[str]:
    """The claims in a circle, and those that lead to one."""
    stand_ins: dict[str, set[str]] = {}
    dropped_for: dict[str, set[str]] = {}
    for dropped, stand_in in steps:
        stand_ins.setdefault(dropped, set()).add(stand_in)
        dropped_for.setdefault(stand_in, set()).add(dropped)
    ends = list(dropped_for.keys() - stand_ins.keys())
    while ends:
        end = ends.pop()
        for dropped in dropped_for.get(end, ()):
            stand_ins[dropped].remove(end)
            if not stand_ins[dropped]:
                ends.append(dropped)
    return {dropped for dropped, left in stand_ins.items() if left}


def steps_to_undo(records: Iterable[Record], revoked: Reach) -> set[Step]:
    """One of each circle: its last retirement, or if it has none, its last step."""
    steps = _steps_in_force(record for record in records if not revoked.covers(record.batch, record.at))
    tangle = entangled(steps)
    left = {step for step in steps if step.stand_in in tangle}
    undone: set[Step] = set()
    while circle := _a_circle(left - undone):
        undone.add(max(circle, key=lambda step: (isinstance(steps[step].fact, Event), steps[step].at, step)))
    return undone


def _a_circle(steps: set[Step]) -> list[Step]:
    stand_ins: dict[str, list[str]] = {}
    for dropped, stand_in in sorted(steps):
        stand_ins.setdefault(dropped, []).append(stand_in)
    cycle = next(cycles(stand_ins, lambda claim_id: stand_ins.get(claim_id, [])), [])
    return [Step(*pair) for pair in pairwise(cycle)]


def _steps_in_force(records: Iterable[Record]) -> dict[Step, Record]:
    edges = []
    last_events: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: record.at):
        if isinstance(record.fact, Edge):
            edges.append(record)
        elif is_event(record.fact, Action.RETIRE, Action.RESTORE):
            last_events[subject_of(record.fact)] = record
    return {step: record for record in (*edges, *last_events.values()) if (step := step_of(record.fact))}
