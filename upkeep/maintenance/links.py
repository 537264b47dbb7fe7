"""The links that a fold hands from some claims to another."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from moorline.base.keys import key_of
from moorline.graph.model import Edge, EdgeKind, Entry
from moorline.upkeep.maintenance.view import View

_ORDERED = frozenset({EdgeKind.SUPERSEDES, EdgeKind.BECAUSE, EdgeKind.BUILDS_ON, EdgeKind.ANSWERS})


class Links:
    def __init__(self, view: View) -> None:
        self._view = view
        # By origin and kind, then by target. Filled as they are asked for.
        self._leaving: dict[str, dict[EdgeKind, dict[str, Edge]]] = {}
        # By target, the origins of planned edges, which the snapshot does not know of.
        self._new_origins: dict[str, set[str]] = {}
        for entry in view.altered.values():
            for edge in entry.edges:
                self._new_origins.setdefault(edge.target, set()).add(entry.id)

    def hand_over(self, others: Sequence[Entry], survivor: Entry) -> list[Edge]:
        """The edges that give the survivor the others' place. The caller must plan them."""
        joined = {survivor.id, *(other.id for other in others)}
        outgoing = [
            replace(edge, origin=survivor.id) for other in others for edge in other.edges if edge.target not in joined
        ]
        incoming = [
            replace(edge, target=survivor.id)
            for other in others
            for edge in self._arriving(other.id)
            if edge.origin not in joined
        ]
        added = []
        for edge in (*outgoing, *incoming):
            if self._is_worth_adding(edge):
                self._edges(edge.origin, edge.kind)[edge.target] = edge
                self._new_origins.setdefault(edge.target, set()).add(edge.origin)
                added.append(edge)
        return added

    def _arriving(self, target: str) -> Iterator[Edge]:
        """From live items."""
        stored = self._view.stored
        origins = {entry.id for entry in stored.at(stored.find("links", key_of(target)))}
        for origin in sorted(origins | self._new_origins.get(target, set())):
            entry = self._view[origin]
            yield from (edge for edge in entry.edges if edge.target == target and entry.is_live)

    def _edges(self, origin: str, kind: EdgeKind) -> dict[str, Edge]:
        if origin not in self._leaving:
            entry, self._leaving[origin] = self._view.get(origin), {}
            for edge in entry.edges if entry else ():
                self._leaving[origin].setdefault(edge.kind, {})[edge.target] = edge
        return self._leaving[origin].setdefault(kind, {})

    def _is_worth_adding(self, edge: Edge) -> bool:
        known = self._edges(edge.origin, edge.kind).get(edge.target)
        if known:
            return bool(edge.metadata and not known.metadata)
        return not self._closes_cycle(edge)

    def _closes_cycle(self, edge: Edge) -> bool:
        if edge.kind not in _ORDERED:
            return False
        reached, pending = {edge.target}, [edge.target]
        while pending and edge.origin not in reached:
            targets = self._edges(pending.pop(), edge.kind).keys() - reached
            reached |= targets
            pending += targets
        return edge.origin in reached
