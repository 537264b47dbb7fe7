"""A claim's history, with one step for each thing that someone did."""

from msgspec import Struct

from moorline.graph.model import Entry
from moorline.graph.validation import Graph
from moorline.memory.read.show import recorded
from moorline.results.claims import Happening

# The page's words for the events whose detail is another claim's id.
_LINKS = {
    "supersedes": "Written in place of",
    "superseded": "Replaced by",
    "answered": "Answered by",
    "distinct": "Declared distinct from",
}
_WORDS = {"created": "Written"} | _LINKS


class Step(Struct, omit_defaults=True):
    at: str
    what: str
    by: str
    commit: str | None = None
    detail: str = ""
    # The id of the claim that `what` leads up to.
    other: str | None = None


def steps_of(entry: Entry, graph: Graph, user: str) -> list[Step]:
    """Oldest first. `user` is git's name for whoever writes in this clone."""
    happenings = recorded(entry)
    events = {happening.event for happening in happenings if happening.batch == entry.batch}
    # One write makes a claim, takes its baselines and may replace another.
    implied = {"baselined", "created"} if "supersedes" in events else {"baselined"}
    return [
        _step(happening, entry, graph, user)
        for happening in happenings
        if happening.batch != entry.batch or happening.event not in implied
    ]


def _step(happening: Happening, entry: Entry, graph: Graph, user: str) -> Step:
    event = happening.event
    author, head = entry.origins.get(happening.at, (None, None))
    # A write to this clone's own store names its commit, and no author. The first release recorded neither.
    by = user if author is None and head else author
    step = Step(
        happening.at, _WORDS.get(event, event.capitalize()), by or "Author not recorded", happening.commit or head
    )
    if event in _LINKS:
        step.other = happening.detail
    else:
        step.detail = happening.detail
    if event in ("created", "supersedes"):
        step.commit = _written_at(entry) or step.commit
    elif event == "superseded" and (successor := graph.get(happening.detail)):
        step.commit = _written_at(successor) or step.commit
    return step


def _written_at(entry: Entry) -> str | None:
    return entry.verifications[0].commit if entry.verifications else None
