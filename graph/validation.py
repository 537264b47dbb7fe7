"""Checks a proposal against the stored graph, and says what in it is new."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, Protocol

from moorline.base.errors import did_you_mean
from moorline.graph.fields import Fields
from moorline.graph.model import Edge, EdgeKind, Entry, Item, type_of
from moorline.graph.proposal import ENDS, Proposal, ProposedEdge, ProposedItem

_MOST_HINTS = 5


class Graph(Protocol):
    def get(self, id: str, /) -> Entry | None: ...

    def entries(self) -> Iterable[Entry]: ...


class Additions(NamedTuple):
    items: list[ProposedItem]
    edges: list[Edge]


def additions(proposal: Proposal, graph: Graph, fields: Fields) -> Additions:
    """Faults are left in `fields`."""
    new = _new_items(proposal.items, graph, fields)
    sound = _sound_edges(proposal, graph, fields)
    for kind in (EdgeKind.CONTAINS, EdgeKind.SUPERSEDES):
        _check_cycles(kind, [proposed for proposed in sound if proposed.edge.kind is kind], graph, fields)
    return Additions(new, new_edges([proposed.edge for proposed in sound], graph))


def require_live_targets(proposal: Proposal, new: Additions, graph: Graph, fields: Fields) -> None:
    """For revisions, each of which must replace a live claim. Of two that race, the second is refused."""
    places = {proposed.item.id: proposed.where for proposed in proposal.items}
    for edge in new.edges:
        replaced = graph.get(edge.target) if edge.kind is EdgeKind.SUPERSEDES else None
        if replaced and not replaced.is_live:
            fields.fault(places[edge.origin], f'"{replaced.id}" is no longer live: {replaced.reason}.')


def _sound_edges(proposal: Proposal, graph: Graph, fields: Fields) -> list[ProposedEdge]:
    """Those that join two known items of the right types."""
    declared = {proposed.item.id: proposed.item for proposed in proposal.items}
    hints = _MOST_HINTS
    sound = []
    for proposed in proposal.edges:
        edge = proposed.edge
        origin, target = (declared.get(name) or _stored(graph, name) for name in (edge.origin, edge.target))
        if origin is None or target is None:
            name = edge.origin if origin is None else edge.target
            hint = _hint(name, declared, graph) if hints > 0 else ""
            hints -= 1
            fields.fault(proposed.where, f'"{name}" is neither in this proposal nor stored.{hint}')
        elif fault := _edge_fault(proposed, origin, target):
            fields.fault(proposed.where, fault)
        else:
            sound.append(proposed)
    return sound


def _hint(name: str, declared: Iterable[str], graph: Graph) -> str:
    return did_you_mean(name, [*declared, *(entry.id for entry in graph.entries())])


def new_edges(edges: Iterable[Edge], graph: Graph) -> list[Edge]:
    """Each edge once, with its metadata if any statement of it has some, less those already stored."""
    stated: dict[tuple[EdgeKind, str, str], Edge] = {}
    for edge in edges:
        if edge.metadata or _key(edge) not in stated:
            stated[_key(edge)] = edge
    stored: dict[tuple[EdgeKind, str, str], Edge] = {}
    for origin in {edge.origin for edge in stated.values()}:
        entry = graph.get(origin)
        if entry and not entry.revoked:
            stored |= {_key(edge): edge for edge in entry.edges}
    return [edge for key, edge in stated.items() if _adds_to(stored.get(key), edge)]


def _adds_to(stored: Edge | None, edge: Edge) -> bool:
    return stored is None or (bool(edge.metadata) and not stored.metadata)


def _key(edge: Edge) -> tuple[EdgeKind, str, str]:
    return edge.kind, edge.origin, edge.target


def _stored(graph: Graph, item_id: str) -> Item | None:
    entry = graph.get(item_id)
    return entry.as_written if entry else None


def _new_items(items: list[ProposedItem], graph: Graph, fields: Fields) -> list[ProposedItem]:
    first: dict[str, str] = {}
    new = []
    for proposed in items:
        item, where = proposed
        if item.id in first:
            fields.fault(f"{where}.id", f'"{item.id}" is already the id of {first[item.id]}.')
        elif (entry := graph.get(item.id)) and entry.as_written != item:
            fields.fault(f"{where}.id", _reuse(item, entry.as_written))
        elif entry is None or entry.revoked:
            new.append(proposed)
        if item.id:
            first.setdefault(item.id, where)
    return new


def _reuse(item: Item, stored: Item) -> str:
    if type(item) is not type(stored):
        return f'"{item.id}" is already the id of a {type_of(stored)}.'
    differing = ", ".join(name for name in item.__struct_fields__ if getattr(item, name) != getattr(stored, name))
    return f'"{item.id}" is already stored with other content ({differing}). Use a new id, and "supersedes" this one.'


def _edge_fault(proposed: ProposedEdge, origin: Item, target: Item) -> str | None:
    kind, types = proposed.edge.kind, (type_of(origin), type_of(target))
    for item, actual, stated in zip((origin, target), types, proposed.stated_types, strict=True):
        if stated and stated != actual:
            return f'"{item.id}" is a {actual}, not a {stated}.'
    if types not in ENDS[kind]:
        allowed = " or ".join(f"{start} to {end}" for start, end in ENDS[kind])
        return f'"{kind}" joins {allowed}, but "{origin.id}" is a {types[0]} and "{target.id}" a {types[1]}.'
    if origin.id == target.id:
        return f'"{kind}" makes a cycle from "{origin.id}" to itself.'
    return None


def _check_cycles(kind: EdgeKind, edges: list[ProposedEdge], graph: Graph, fields: Fields) -> None:
    proposed: dict[str, dict[str, str]] = {}
    for edge, where, _ in edges:
        proposed.setdefault(edge.origin, {})[edge.target] = where

    def targets(item_id: str) -> list[str]:
        entry = graph.get(item_id)
        return [*proposed.get(item_id, ()), *(entry.targets(kind) if entry and not entry.revoked else ())]

    for cycle in cycles(proposed, targets):
        wheres = (proposed.get(origin, {}).get(target) for origin, target in pairwise(cycle))
        if place := next(filter(None, wheres), None):
            fields.fault(place, f'"{kind}" makes a cycle: {" -> ".join(cycle[:12])}.')


def cycles(starts: Iterable[str], targets: Callable[[str], list[str]]) -> Iterator[list[str]]:
    """Depth first without recursion, since a chain of revisions can be long."""
    finished: set[str] = set()
    for start in starts:
        trail = {} if start in finished else {start: iter(targets(start))}
        while trail:
            step = next(trail[next(reversed(trail))], None)
            if step is None:
                finished.add(trail.popitem()[0])
            elif step in trail:
                ids = list(trail)
                yield [*ids[ids.index(step) :], step]
            elif step not in finished:
                trail[step] = iter(targets(step))
