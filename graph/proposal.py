"""A proposal's JSON as items and edges. What needs the stored graph to check is in `validation.py`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from moorline.base import limits
from moorline.graph.fields import Fields
from moorline.graph.model import (
    Claim,
    Component,
    Durability,
    Edge,
    EdgeKind,
    Flow,
    Intent,
    Item,
    Kind,
    Source,
    Truth,
)

# The types that each kind of edge may join.
ENDS: dict[EdgeKind, tuple[tuple[str, str], ...]] = {
    EdgeKind.ABOUT: (("claim", "component"), ("claim", "flow")),
    EdgeKind.CONTAINS: (("component", "component"), ("flow", "flow")),
    EdgeKind.TOUCHES: (("flow", "component"),),
    EdgeKind.SUPERSEDES: (("claim", "claim"), ("component", "component"), ("flow", "flow"), ("source", "source")),
    EdgeKind.EVIDENCED_BY: (("claim", "source"),),
    EdgeKind.BECAUSE: (("claim", "claim"),),
    EdgeKind.ANSWERS: (("claim", "claim"),),
    EdgeKind.BUILDS_ON: (("claim", "claim"),),
    EdgeKind.CONFLICTS_WITH: (("claim", "claim"),),
}
_TYPES = {"component": Component, "flow": Flow, "source": Source, "claim": Claim}
_INLINE = {name: [kind for kind, ends in ENDS.items() if name in dict(ends)] for name in _TYPES}
ITEM_FIELDS = {name: (*shape.__struct_fields__, *map(str, _INLINE[name])) for name, shape in _TYPES.items()}
EDGE_FIELDS = ("kind", "from", "to", "metadata", "id", "from_id", "from_type", "to_id", "to_type")


class ProposedItem(NamedTuple):
    item: Item
    where: str


class ProposedEdge(NamedTuple):
    edge: Edge
    where: str
    stated_types: tuple[str | None, str | None] = (None, None)


class Proposal(NamedTuple):
    title: str | None
    summary: str | None
    items: list[ProposedItem]
    edges: list[ProposedEdge]


def read_proposal(document: object, fields: Fields) -> Proposal:
    """As much of the proposal as makes sense; the faults are left in `fields`."""
    top = fields.mapping(document, "", ("title", "summary", "creates", "$schema")) or {}
    proposal = Proposal(
        fields.optional_text(top.get("title"), "title"), fields.optional_text(top.get("summary"), "summary"), [], []
    )
    if top.get("creates") is None:
        if isinstance(document, Mapping):
            fields.fault("creates", 'is required, as in {"creates": {"claims": [...]}}.')
        return proposal
    creates = fields.mapping(top["creates"], "creates", (*(f"{name}s" for name in _TYPES), "edges")) or {}
    for name in _TYPES:
        for member, where in fields.each(creates.get(f"{name}s"), f"creates.{name}s"):
            if (given := fields.mapping(member, where, ITEM_FIELDS[name])) is not None:
                item = _item(name, given, where, fields)
                proposal.items.append(ProposedItem(item, where))
                proposal.edges.extend(_inline_edges(item, name, given, where, fields))
    for member, where in fields.each(creates.get("edges"), "creates.edges"):
        if edge := _edge(member, where, fields):
            proposal.edges.append(edge)
    return proposal


def _item(name: str, given: Mapping[str, Any], where: str, fields: Fields) -> Item:
    def text(key: str) -> str:
        return fields.text(given.get(key), f"{where}.{key}")

    def optional(key: str) -> str | None:
        return fields.optional_text(given.get(key), f"{where}.{key}")

    item_id = fields.id(given.get("id"), f"{where}.id")
    if name == "component":
        return Component(item_id, text("name"), optional("code_anchor"))
    if name == "flow":
        return Flow(item_id, text("name"))
    if name == "source":
        return Source(item_id, text("kind"), text("ref"), optional("title"))
    return _claim(item_id, text("text"), given, where, fields)


def _claim(claim_id: str, text: str, given: Mapping[str, Any], where: str, fields: Fields) -> Claim:
    anchors = fields.anchors(given.get("code_anchors"), f"{where}.code_anchors")
    truth = fields.choice(given.get("truth"), f"{where}.truth", Truth)
    if truth is Truth.CODE_VERIFIED and not anchors:
        fields.fault(f"{where}.code_anchors", "a code_verified claim needs 1 to 4 anchors.")
    tags = fields.each(given.get("tags"), f"{where}.tags")
    return Claim(
        claim_id,
        text,
        kind=fields.choice(given.get("kind"), f"{where}.kind", Kind) or Kind.FACT,
        truth=truth or (Truth.CODE_VERIFIED if anchors else Truth.UNKNOWN),
        intent=fields.choice(given.get("intent"), f"{where}.intent", Intent) or Intent.UNKNOWN,
        code_anchors=anchors,
        tags=tuple(fields.text(tag, path, limits.ID_CHARS) for tag, path in tags),
        created_at=fields.date(given.get("created_at"), f"{where}.created_at"),
        expires_at=fields.date(given.get("expires_at"), f"{where}.expires_at"),
        durability=fields.choice(given.get("durability"), f"{where}.durability", Durability),
    )


def _inline_edges(item: Item, name: str, given: Mapping[str, Any], where: str, fields: Fields) -> list[ProposedEdge]:
    return [
        ProposedEdge(Edge(kind, item.id, target), path)
        for kind in _INLINE[name]
        if kind in given
        for member, path in fields.each(given[kind], f"{where}.{kind}")
        if (target := fields.id(member, path)) and item.id
    ]


def _edge(member: object, where: str, fields: Fields) -> ProposedEdge | None:
    given = fields.mapping(member, where, EDGE_FIELDS)
    if given is None:
        return None
    if given.get("kind") is None:
        fields.fault(f"{where}.kind", "is required.")
    kind = fields.choice(given.get("kind"), f"{where}.kind", EdgeKind)
    origin, target = _end_id(given, "from", where, fields), _end_id(given, "to", where, fields)
    metadata = fields.metadata(given.get("metadata") or {}, f"{where}.metadata")
    if not isinstance(metadata, dict):
        fields.fault(f"{where}.metadata", "expected an object.")
    elif kind and origin and target:
        types = (_end_type(given, "from", where, fields), _end_type(given, "to", where, fields))
        return ProposedEdge(Edge(kind, origin, target, metadata), where, types)
    return None


def _end_id(edge: Mapping[str, Any], end: str, where: str, fields: Fields) -> str | None:
    key = f"{end}_id" if f"{end}_id" in edge else end
    return fields.id(edge.get(key), f"{where}.{key}")


def _end_type(edge: Mapping[str, Any], end: str, where: str, fields: Fields) -> str | None:
    stated = fields.optional_text(edge.get(f"{end}_type"), f"{where}.{end}_type")
    return stated and stated.lower()
