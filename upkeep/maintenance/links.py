"""The links that a fold hands from some claims to another."""

from collections.abc import Sequence

from msgspec.structs import replace

from moorline.graph.model import Edge, EdgeKind, Entry
from moorline.upkeep.maintenance.view import View

_ORDERED = frozenset({EdgeKind.SUPERSEDES, EdgeKind.BECAUSE, EdgeKind.BUILDS_ON, EdgeKind.ANSWERS})

# By one end and the kind, then by the other end.
_Edges = dict[tuple[str, EdgeKind], dict[str, Edge]]


class Links:
    def __init__(self, view: View) -> None:
        self._view = view
        self._leaving: _Edges = {}
        self._arriving: _Edges = {}
        for entry in view.entries.values():
            for edge in entry.edges:
                self._add(edge)

    def hand_over(self, others: Sequence[Entry], survivor: Entry) -> list[Edge]:
        """The edges that give the survivor the others' place. The caller must plan them."""
        joined = {survivor.id, *(other.id for other in others)}
        outgoing = [
            replace(edge, origin=survivor.id) for other in others for edge in other.edges if edge.target not in joined
        ]
        incoming = [
            replace(edge, target=survivor.id)
            for other in others
            for kind in EdgeKind
            for origin, edge in self._arriving.get((other.id, kind), {}).items()
            if origin not in joined and self._view.entries[origin].is_live
        ]
        added = []
        for edge in (*outgoing, *incoming):
            if self._is_worth_adding(edge):
                self._add(edge)
                added.append(edge)
        return added

    def _is_worth_adding(self, edge: Edge) -> bool:
        known = self._leaving.get((edge.origin, edge.kind), {}).get(edge.target)
        if known:
            return bool(edge.metadata and not known.metadata)
        return not self._closes_cycle(edge)

    def _add(self, edge: Edge) -> None:
        self._leaving.setdefault((edge.origin, edge.kind), {})[edge.target] = edge
        self._arriving.setdefault((edge.target, edge.kind), {})[edge.origin] = edge

    def _closes_cycle(self, edge: Edge) -> bool:
        """Searches from both ends in turn, so that a long chain on one side alone costs nothing."""
        if edge.kind not in _ORDERED:
            return False
        ahead, behind = {edge.target}, {edge.origin}
        forwards, backwards = [edge.target], [edge.origin]
        while forwards and backwards:
            targets = set(self._leaving.get((forwards.pop(), edge.kind), ())) - ahead
            ahead |= targets
            origins = set(self._arriving.get((backwards.pop(), edge.kind), ())) - behind
            if not behind.isdisjoint(targets) or not ahead.isdisjoint(origins):
                return True
            behind |= origins
            forwards += targets
            backwards += origins
        return False
