"""Live claims that disagree because their authors did not know of each other."""

from collections.abc import Iterator
from enum import StrEnum

from moorline.graph.facts import stem
from moorline.graph.model import EdgeKind, Entry
from moorline.graph.validation import Graph


class Cause(StrEnum):
    # Both replace one claim.
    REVISIONS = "revisions"
    # Both were written under one id.
    NAMESAKES = "namesakes"


def rivals(entry: Entry, graph: Graph) -> list[tuple[Entry, Cause]]:
    """Until one of a pair is retired or superseded by the other, or the two are declared distinct."""
    if not entry.is_live or not (entry.edges or entry.conflicts):
        return []
    line = {older.id: older for older in _reached(entry, graph, older=True)}
    distinct = {other for older in line.values() for other in older.distinct} - line.keys()
    return [
        (other, cause)
        for other, cause in _candidates(entry, line, graph)
        if other.id not in line and not _descends_from(other, distinct, graph)
    ]


def _candidates(entry: Entry, line: dict[str, Entry], graph: Graph) -> list[tuple[Entry, Cause]]:
    """The live claims that were written under its id, or that revise something in its line."""
    namesakes = (graph.get(other) for other in entry.conflicts if stem(other) == stem(entry.id))
    found = {other.id: (other, Cause.NAMESAKES) for other in namesakes if other}
    for sibling in _siblings(line, graph):
        for other in _reached(sibling, graph, older=False):
            found.setdefault(other.id, (other, Cause.REVISIONS))
    return [(other, cause) for other, cause in found.values() if other.is_live]


def _siblings(line: dict[str, Entry], graph: Graph) -> Iterator[Entry]:
    """Other successors of a claim's predecessors. One write that splits a claim in two means both."""
    for older in line.values():
        successors = list(filter(None, map(graph.get, older.superseded_by))) if len(older.superseded_by) > 1 else []
        ours = {successor.at for successor in successors if successor.id in line}
        yield from (successor for successor in successors if successor.at not in ours)


def _descends_from(entry: Entry, ids: set[str], graph: Graph) -> bool:
    return any(older.id in ids for older in _reached(entry, graph, older=True))


def _reached(start: Entry, graph: Graph, *, older: bool) -> Iterator[Entry]:
    """The claim with all its earlier wordings, or with all its later ones."""
    seen, pending = {start.id}, [start]
    while pending:
        entry = pending.pop()
        yield entry
        unseen = [
            name for name in (entry.targets(EdgeKind.SUPERSEDES) if older else entry.superseded_by) if name not in seen
        ]
        seen.update(unseen)
        pending += filter(None, map(graph.get, unseen))
