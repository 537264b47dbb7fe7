"""After a read: the best few claims on the file that this conversation has not been given."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from moorline.agents.hooks.conversation import Conversation
from moorline.agents.hooks.payload import Event, Passage
from moorline.graph.ages import has_expired
from moorline.graph.model import Entry, Kind
from moorline.memory.workspace import Workspace
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from moorline.results.claims import Result

_MOST_TOLD = 3
# Lines are known only as they were at the baseline until a claim is judged, so more are judged than told.
_MOST_JUDGED = 12
# What cannot be read off the code, and costs most to miss.
_WARNINGS = frozenset({Kind.RISK, Kind.REQUIREMENT, Kind.DECISION, Kind.TOMBSTONE})


def on_read(workspace: Workspace, snapshot: Snapshot, conversation: Conversation, event: Event) -> str:
    topic = f"recalled {event.reader}"
    citing = _citing(snapshot, event.read)
    untold = [entry for entry in citing if not conversation.was_said(topic, entry.id)]
    # An agent that loads two hook files reports each read twice.
    if not untold or not conversation.is_news(topic, (event.read, len(citing))):
        return ""
    from moorline.agents.hooks.texts import recalled

    best = _best(workspace, snapshot, untold, event.read)
    told = [result for result in best if conversation.is_news(topic, result.id)]
    return recalled(told, [passage.file for passage in event.read], len(untold) - len(best)) if told else ""


def _citing(snapshot: Snapshot, read: list[Passage]) -> list[Entry]:
    """Not those that cite a folder above the file, which would come with every file in it."""
    by_id = {entry.id: entry for file, _, _ in read for entry in snapshot.citing(file) if file in entry.files}
    return [entry for entry in by_id.values() if not has_expired(entry.claim)]


def _best(workspace: Workspace, snapshot: Snapshot, entries: list[Entry], read: list[Passage]) -> "list[Result]":
    from moorline.agents.hooks.blame import judged, severity

    likely = sorted(entries, key=lambda entry: (_distance(_baselined(entry), read), _worth(entry)))
    results = judged(workspace, snapshot, likely[:_MOST_JUDGED])
    return sorted(results, key=lambda result: (_distance(_found(result), read), severity(result)))[:_MOST_TOLD]


def _found(result: "Result") -> list[Passage]:
    return [
        Passage((anchor.moved_to or anchor).file, anchor.start_line, anchor.end_line)
        for anchor in result.anchors
        if anchor.start_line and anchor.end_line and (anchor.symbol or anchor.quote)
    ]


def _baselined(entry: Entry) -> list[Passage]:
    baselines = entry.verifications[-1].baselines if entry.verifications else ()
    return [
        Passage(baseline.file, baseline.start_line, baseline.end_line)
        for baseline in baselines
        if baseline and baseline.start_line and baseline.end_line and (baseline.path or baseline.quote)
    ]


def _distance(cited: Iterable[Passage], read: list[Passage]) -> int:
    """0 for a claim on the lines read, 1 for one that names no lines, and 2 for one on other lines."""
    overlaps = [
        one.first <= two.last and two.first <= one.last for one in cited for two in read if one.file == two.file
    ]
    if not overlaps:
        return 1
    return 0 if any(overlaps) else 2


def _worth(entry: Entry) -> tuple[bool, float, int]:
    """The best sorts first."""
    return entry.claim.kind not in _WARNINGS, -entry.trust, -entry.position
