"""Redacts a fact that was stored under narrower rules than today's."""

from pathlib import Path

from msgspec.structs import replace

from moorline.base.redact import redact
from moorline.graph.fields import Fields
from moorline.graph.model import Batch, Claim, Component, Edge, Event, Fact, Flow, Source

_TEXT_FIELDS: dict[type, tuple[str, ...]] = {
    Claim: ("text",),
    Component: ("name", "code_anchor"),
    Flow: ("name",),
    Source: ("kind", "ref", "title"),
    Event: ("reason",),
    Batch: ("title", "summary"),
}


def redacted(fact: Fact) -> Fact:
    """Ids stay, as other records name them. So do baselines, which verdicts rest on: they are redacted where shown."""
    texts = {name: getattr(fact, name) for name in _TEXT_FIELDS.get(type(fact), ())}
    changes: dict[str, object] = {name: redact(text) for name, text in texts.items() if text}
    if isinstance(fact, (Claim, Event)) and fact.tags:
        changes["tags"] = tuple(map(redact, fact.tags))
    if isinstance(fact, Claim):
        anchors = (replace(anchor, quote=anchor.quote and redact(anchor.quote)) for anchor in fact.code_anchors)
        changes["code_anchors"] = tuple(anchors)
    if isinstance(fact, Edge) and fact.metadata:
        changes["metadata"] = Fields(Path()).metadata(fact.metadata, "")
    return replace(fact, **changes) if changes else fact
