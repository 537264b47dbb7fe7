"""All that the page shows. It holds lists only, so that no stored id becomes a key in a script."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from moorline.cli.view.cards import Card, Cards
from moorline.freshness.request import Detail
from moorline.freshness.verdicts import awaits_review, urgency
from moorline.graph.model import Claim, Component, EdgeKind, Entry, Flow, type_of
from moorline.graph.rivals import rivals
from moorline.memory.judge import Judge
from moorline.memory.read.audit import count
from moorline.memory.workspace import Workspace
from moorline.results.audit import Counts
from moorline.results.claims import Result
from moorline.store.snapshot.reader import Snapshot

# An offline page has the whole diffs of the first claims in the queue, and leaves the others to `claim show`.
_MOST_WITH_WHOLE_DIFFS = 100


class Topic(Struct):
    type: str
    id: str
    name: str
    parents: list[str]
    touches: list[str]


class Content(Struct):
    topics: list[Topic]
    claims: list[Card]
    counts: Counts


def gather(workspace: Workspace, *, whole_diffs: bool = False) -> Content:
    def from_snapshot(snapshot: Snapshot) -> Content:
        entries = {entry.id: entry for entry in snapshot.entries()}
        claims = [entry for entry in entries.values() if isinstance(entry.item, Claim)]
        cards = _judged(workspace, snapshot, claims, whole_diffs)
        return Content(_topics(entries), [cards.of(entry) for entry in claims], count(list(cards.results.values())))

    return workspace.read(from_snapshot)


def cards_of(workspace: Workspace, ids: Sequence[str], *, whole_diffs: bool = False) -> list[Card]:
    """These claims as they are now, and any that replace or rival them. One that was purged is left out."""

    def from_snapshot(snapshot: Snapshot) -> list[Card]:
        named = [entry for entry in map(snapshot.get, ids) if entry]
        successors = [later for entry in named for later in entry.superseded_by]
        opposed = [other.id for entry in named for other, _ in rivals(entry, snapshot)]
        found = map(snapshot.get, dict.fromkeys([*ids, *successors, *opposed]))
        claims = [entry for entry in found if entry and isinstance(entry.item, Claim)]
        cards = _judged(workspace, snapshot, claims, whole_diffs)
        return [cards.of(entry) for entry in claims]

    return workspace.read(from_snapshot)


def _judged(workspace: Workspace, snapshot: Snapshot, claims: Sequence[Entry], whole_diffs: bool) -> Cards:
    live = {entry.id: entry for entry in claims if entry.is_live}

    def results(ids: Iterable[str], detail: Detail) -> dict[str, Result]:
        judge = Judge(workspace, snapshot, workspace.settings(), detail=detail)
        return {result.id: result for result in judge.results([live[claim_id] for claim_id in ids])}

    judged = results(live, Detail.EVIDENCE)
    changed = [result for result in judged.values() if whole_diffs and result.impact]
    changed.sort(key=lambda result: (not awaits_review(result), urgency(result)))
    whole = results((result.id for result in changed[:_MOST_WITH_WHOLE_DIFFS]), Detail.FULL)
    return Cards(snapshot, judged, whole, workspace.repository.user_name() if workspace.repository.git_dir else "")


def _topics(entries: Mapping[str, Entry]) -> list[Topic]:
    items = (entry.item for entry in entries.values() if entry.is_live)
    topics = {
        item.id: Topic(type_of(item), item.id, item.name, [], [])
        for item in items
        if isinstance(item, (Component, Flow))
    }
    for topic in topics.values():
        entry = entries[topic.id]
        topic.touches = [target for target in entry.targets(EdgeKind.TOUCHES) if target in topics]
        for part in entry.targets(EdgeKind.CONTAINS):
            if part in topics:
                topics[part].parents.append(topic.id)
    return list(topics.values())
