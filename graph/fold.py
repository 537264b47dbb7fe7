"""From records to the state of the graph.

Records are only ever added, and an item's state depends on the set of them and not on their order of arrival. That is
what lets two clones merge their exports, and a batch be revoked.
"""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec.structs import replace

from moorline.graph.model import (
    APPROVED_TRUST,
    CONFIRMED_TRUST,
    Action,
    Batch,
    Claim,
    Edge,
    EdgeKind,
    Entry,
    Event,
    Fact,
    Item,
    Occasion,
    Record,
    State,
    Truth,
    Verification,
)

# What a verification is called in an item's history, where its detail is its commit.
VERIFICATION_EVENTS = {Occasion.WRITTEN: "baselined", Occasion.CONFIRMED: "confirmed", Occasion.MOVED: "re-pointed"}
# The edges that change the state of their target, and the field of its entry that lists their origins.
_INCOMING = {
    EdgeKind.SUPERSEDES: "superseded_by",
    EdgeKind.ANSWERS: "answered_by",
    EdgeKind.CONFLICTS_WITH: "conflicts",
}


def now() -> str:
    return stamp(datetime.now(UTC))


def stamp(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="microseconds") + "Z"


def purge_marker(claim_id: str) -> str:
    """An id may be made from the claim's text, so a purge keeps only its digest."""
    return sha256(claim_id.encode()).hexdigest()


def subject_of(fact: Fact) -> str:
    if isinstance(fact, Edge):
        return fact.origin
    if isinstance(fact, Verification):
        return fact.claim
    return fact.subject if isinstance(fact, Event) else fact.id


def other_of(fact: Fact) -> str | None:
    """The second item that a fact names."""
    return fact.target if isinstance(fact, Edge) else fact.other if isinstance(fact, Event) else None


def affected_by(fact: Fact) -> str | None:
    """The second item, if the fact changes its state too."""
    if isinstance(fact, Edge):
        return fact.target if fact.kind in _INCOMING else None
    return fact.other if isinstance(fact, Event) and fact.action is Action.DISTINCT else None


def folded_into(survivors: Collection[str], records: Iterable[Record]) -> dict[str, str | None]:
    """The claims that were retired as duplicates of these, each with the reason given."""
    events = (record.fact for record in records if isinstance(record.fact, Event))
    return {each.subject: each.reason for each in events if each.action is Action.RETIRE and each.other in survivors}


def fold(records: Iterable[tuple[int, Record]], revoked: Collection[str], only: set[str] | None = None) -> list[Entry]:
    """The entries of the items among these positioned records, in the order of writing."""
    by_item: dict[str, list[tuple[int, Record]]] = {}
    for positioned in records:
        fact = positioned[1].fact
        if not isinstance(fact, Batch):
            by_item.setdefault(subject_of(fact), []).append(positioned)
            if other := affected_by(fact):
                by_item.setdefault(other, []).append(positioned)
    entries = (_entry(own, revoked) for item_id, own in by_item.items() if only is None or item_id in only)
    return sorted((entry for entry in entries if entry), key=lambda entry: entry.position)


def _entry(positioned: list[tuple[int, Record]], revoked: Collection[str]) -> Entry | None:
    positioned.sort(key=lambda each: (each[1].at, each[0]))
    # Two clones may each have written the same item.
    creations = [each for each in positioned if isinstance(each[1].fact, Item)]
    if not creations:
        return None
    position, first = next((each for each in creations if each[1].batch not in revoked), creations[0])
    assert isinstance(first.fact, Item)
    entry = Entry(first.fact, first.at, first.batch, position, reviewed_at=first.at)
    history = [(first.at, first.batch, "created", "")]
    links = _Links({}, {field: {} for field in _INCOMING.values()})
    for _, record in positioned:
        # A revoked item keeps its own edges and baselines, for its history.
        if record.batch not in revoked or record.batch == first.batch:
            changes, happening = _effect(entry, record, links)
            entry = replace(entry, **changes) if changes else entry
            if happening:
                history.append((record.at, record.batch, *happening))
    if first.batch in revoked:
        entry = replace(entry, state=State.RETIRED, reason=f"batch {first.batch} was revoked", revoked=True)
    return replace(
        entry,
        edges=tuple(links.outgoing.values()),
        history=tuple(history),
        original=None if entry.item == first.fact else first.fact,
        **{field: tuple(others) for field, others in links.others.items() if others},
    )


class _Links(NamedTuple):
    """Gathered apart from the entry, since an item may have thousands."""

    outgoing: dict[tuple[EdgeKind, str], Edge]
    others: dict[str, dict[str, None]]


_Effect = tuple[dict[str, Any], tuple[str, str] | None]


def _effect(entry: Entry, record: Record, links: _Links) -> _Effect:
    """The fields that a record changes, and its line in the item's history."""
    fact = record.fact
    if isinstance(fact, Edge):
        return _outgoing(fact, links) if fact.origin == entry.id else _incoming(entry, fact, links)
    if isinstance(fact, Verification):
        return _verified(entry, fact, record.at)
    return _befallen(entry, fact, record.at) if isinstance(fact, Event) else ({}, None)


def _outgoing(edge: Edge, links: _Links) -> _Effect:
    known = links.outgoing.get((edge.kind, edge.target))
    if known is None or not known.metadata:
        links.outgoing[edge.kind, edge.target] = edge
    if edge.kind is EdgeKind.CONFLICTS_WITH:
        links.others["conflicts"][edge.target] = None
    return {}, ("supersedes", edge.target) if known is None and edge.kind is EdgeKind.SUPERSEDES else None


def _incoming(entry: Entry, edge: Edge, links: _Links) -> _Effect:
    others = links.others[_INCOMING[edge.kind]]
    if edge.origin in others:
        return {}, None
    others[edge.origin] = None
    if edge.kind is not EdgeKind.SUPERSEDES:
        return {}, ("answered", edge.origin) if edge.kind is EdgeKind.ANSWERS else None
    changes = {"state": State.SUPERSEDED, "reason": f"superseded by {edge.origin}"} if entry.is_live else {}
    return changes, ("superseded", edge.origin)


def _verified(entry: Entry, verification: Verification, at: str) -> _Effect:
    if not isinstance(entry.item, Claim):
        return {}, None
    baselined = any(verification.baselines)
    changes: dict[str, Any] = {"verifications": (*entry.verifications, verification)} if baselined else {}
    if verification.occasion is Occasion.CONFIRMED:
        changes |= {"trust": max(entry.trust, CONFIRMED_TRUST), "reviewed_at": at}
        if baselined:
            changes["item"] = replace(entry.item, truth=Truth.CODE_VERIFIED)
    return changes, (VERIFICATION_EVENTS[verification.occasion], verification.commit or "")


def _befallen(entry: Entry, event: Event, at: str) -> _Effect:
    reason = event.reason or ""
    if event.action is Action.RETIRE:
        return {"state": State.RETIRED, "reason": reason, "folded": event.other is not None}, ("retired", reason)
    if event.action is Action.RESTORE and entry.state is State.RETIRED:
        return {"state": State.LIVE, "reason": None, "folded": False}, ("restored", reason)
    if not isinstance(entry.item, Claim):
        return {}, None
    if event.action is Action.APPROVE:
        return {"trust": APPROVED_TRUST, "approved": True, "reviewed_at": at}, ("approved", "")
    if event.action is Action.DISTINCT:
        other = (event.other or "") if event.subject == entry.id else event.subject
        return {"distinct": (*entry.distinct, other)}, ("distinct", other)
    if event.action is Action.DEMOTE:
        return {"item": replace(entry.item, truth=Truth.UNKNOWN)}, ("demoted", reason)
    if event.action is Action.TRUST and event.trust is not None:
        return {"trust": event.trust, "approved": event.trust >= APPROVED_TRUST}, ("trust lowered", reason)
    if event.action is Action.RETAG:
        return {"item": replace(entry.item, tags=event.tags or ())}, ("retagged", ", ".join(event.tags or ()))
    return {}, None
