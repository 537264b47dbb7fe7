"""Reads the decisions that a reader has made about claims."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from moorline.graph.citations import split_anchor
from moorline.graph.fields import Fields

_FIELDS = ("id", "action", "seen", "text", "anchors", "reason")


class Ruling(StrEnum):
    CONFIRM = "confirm"
    REVISE = "revise"
    RETIRE = "retire"


class Decision(NamedTuple):
    id: str
    action: Ruling
    seen: str | None
    text: str | None
    anchors: list[Any] | None
    reason: str | None


def read_decisions(given: object, root: Path, fields: Fields) -> list[Decision]:
    """From a list, or from an object that holds one as `decisions`. Raises every fault at once."""
    if isinstance(given, Mapping) and set(given) == {"decisions"}:
        given = given["decisions"]
    read = [_decision(member, where, root, fields) for member, where in fields.each(given, "decisions")]
    if not read:
        fields.fault("decisions", 'give at least one, such as {"id": ..., "action": "confirm", "seen": ...}.')
    decisions = [decision for decision in read if decision]
    for claim_id, count in Counter(decision.id for decision in decisions).items():
        if claim_id and count > 1:
            fields.fault("decisions", f'"{claim_id}" is decided {count} times. Keep one.')
    fields.raise_problems()
    return decisions


def _decision(member: object, where: str, root: Path, fields: Fields) -> Decision | None:
    given = fields.mapping(member, where, _FIELDS)
    if given is None:
        return None
    claim_id = fields.id(given.get("id"), f"{where}.id")
    action = _action(given, where, fields)
    if action is None:
        return None
    read_seen = fields.text if action is Ruling.CONFIRM else fields.optional_text
    seen = read_seen(given.get("seen"), f"{where}.seen")
    text = fields.optional_text(given.get("text"), f"{where}.text")
    anchors = [
        split_anchor(root, anchor) if isinstance(anchor, str) else anchor
        for anchor, _ in fields.each(given.get("anchors"), f"{where}.anchors")
    ]
    reason = fields.text(given.get("reason"), f"{where}.reason") if action is Ruling.RETIRE else None
    return Decision(claim_id, action, seen, text, anchors or None, reason)


def _action(given: Mapping[str, Any], where: str, fields: Fields) -> Ruling | None:
    if given.get("action") is None:
        fields.fault(f"{where}.action", f"is required: one of {', '.join(Ruling)}.")
    action = fields.choice(given.get("action"), f"{where}.action", Ruling)
    # To drop a new wording in silence would be to confirm the old one.
    for name in ("text", "anchors"):
        if given.get(name) and action not in (None, Ruling.REVISE):
            fields.fault(f"{where}.{name}", f'belongs to "revise", not to "{action}".')
    return action
