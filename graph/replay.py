"""From records to the state of the graph.

Records are only ever added, and an item's state depends on the set of them and not on their order of arrival. That is
what lets two clones merge their exports, and a batch be revoked.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from moorline.graph.facts import INCOMING, Reach, changed_by
from moorline.graph.model import (
    APPROVED_TRUST,
    CONFIRMED_TRUST,
    Action,
    Claim,
    Edge,
    EdgeKind,
    Entry,
    Event,
    Item,
    Occasion,
    Record,
    State,
    Truth,
    Verification,
)

# A record with its place in the order of writing.
Positioned = tuple[int, Record]
ByItem = dict[str, list[Positioned]]
# What a verification is called in an item's history, where its detail is its commit.
VERIFICATION_EVENTS = {Occasion.WRITTEN: "baselined", Occasion.CONFIRMED: "confirmed", Occasion.MOVED: "re-pointed"}


def replay(records: Iterable[Positioned], revoked: Reach, only: set[str] | None = None) -> list[Entry]:
    """The entries of the items among these records, in the order of writing."""
    by_item: ByItem = {}
    group_by_item(records, by_item)
    entries = (entry_of(own, revoked) for item_id, own in by_item.items() if only is None or item_id in only)
    return sorted((entry for entry in entries if entry), key=lambda entry: entry.position)


def group_by_item(records: Iterable[Positioned], groups: ByItem) -> None:
    """Adds each record to the group of every item that it changes."""
    for positioned in records:
        for item_id in changed_by(positioned[1].fact):
            groups.setdefault(item_id, []).append(positioned)


def entry_of(own: list[Positioned], revoked: Reach) -> Entry | None:
    """From all the records that change one item. None if none of them makes it."""
    own.sort(key=lambda positioned: (positioned[1].at, positioned[0]))
    creation = _creation(own, revoked)
    if creation is None:
        return None
    position, first = creation
    assert isinstance(first.fact, Item)
    is_revoked = revoked.covers(first.batch, first.at)
    # A revoked item keeps its own edges and baselines, for its history.
    own_batch = first.batch if is_revoked else None
    standing = [record for _, record in own if record.batch == own_batch or not revoked.covers(record.batch, record.at)]
    created = Entry(first.fact, first.at, first.batch, position, reviewed_at=first.at, private=first.private)
    entry = continued(created, standing)
    if is_revoked:
        return replace(entry, state=State.RETIRED, reason=f"batch {first.batch} was revoked", revoked=True)
    return entry


def _creation(own: list[Positioned], revoked: Reach) -> Positioned | None:
    """Two clones may each have written the same item. The first that is not revoked counts."""
    creations = [(position, record) for position, record in own if isinstance(record.fact, Item)]
    for position, record in creations:
        if not revoked.covers(record.batch, record.at):
            return position, record
    return creations[0] if creations else None


def continued(before: Entry, records: list[Record]) -> Entry:
    """The entry after these records, which are in order, and later than any that it has had."""
    entry = before
    history = list(before.history) or [(before.at, before.batch, "created", "")]
    links = _Links(
        {(edge.kind, edge.target): edge for edge in before.edges},
        {field: dict.fromkeys(getattr(before, field)) for field in INCOMING.values()},
    )
    for record in records:
        changes, happening = _effect(entry, record, links)
        if changes:
            entry = replace(entry, **changes)
        if happening:
            history.append((record.at, record.batch, *happening))
    return replace(
        entry,
        edges=tuple(links.outgoing.values()),
        history=tuple(history),
        origins=before.origins | _origins(records, {at for at, *_ in history}),
        original=None if entry.item == before.as_written else before.as_written,
        **{field: tuple(others) for field, others in links.others.items() if others},
    )


def _origins(records: list[Record], times: set[str]) -> dict[str, tuple[str | None, str | None]]:
    known = (record for record in records if record.author is not None or record.commit)
    return {record.at: (record.author, record.commit) for record in known if record.at in times}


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
    others = links.others[INCOMING[edge.kind]]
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
    return _claim_befallen(entry, event, at) if isinstance(entry.item, Claim) else ({}, None)


def _claim_befallen(entry: Entry, event: Event, at: str) -> _Effect:
    reason, tags = event.reason or "", event.tags or ()
    if event.action is Action.APPROVE:
        return {"trust": APPROVED_TRUST, "approved": True, "reviewed_at": at}, ("approved", "")
    if event.action is Action.DISTINCT:
        other = (event.other or "") if event.subject == entry.id else event.subject
        return {"distinct": (*entry.distinct, other)}, ("distinct", other)
    if event.action is Action.DEMOTE:
        return {"item": replace(entry.claim, truth=Truth.UNKNOWN)}, ("demoted", reason)
    if event.action is Action.TRUST and event.trust is not None:
        return {"trust": event.trust, "approved": event.trust >= APPROVED_TRUST}, ("trust lowered", reason)
    if event.action is Action.RETAG:
        return {"item": replace(entry.claim, tags=tags)}, ("retagged", ", ".join(tags))
    return {}, None
