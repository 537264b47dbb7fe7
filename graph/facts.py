"""What a fact is about, and how a record is dated."""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from moorline.graph.model import Action, Batch, Edge, EdgeKind, Event, Fact, Record, Unknown, Verification

_NAMESAKE_SUFFIX = re.compile(r"~[0-9a-f]{6}$")
# The edges that change the state of their target, and the field of its entry that lists their origins.
INCOMING = {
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
    return _sha256(claim_id)


def namesake_id(item_id: str, written_at: str) -> str:
    """For an item whose id another had first."""
    return f"{stem(item_id)}~{_sha256(written_at)[:6]}"


def stem(item_id: str) -> str:
    """What the ids of namesakes have in common."""
    return _NAMESAKE_SUFFIX.sub("", item_id)


def type_name(fact: Fact) -> str:
    """For an event, its action."""
    return str(fact.action if isinstance(fact, Event) else fact.__struct_config__.tag)


def is_event(fact: Fact, *actions: Action) -> bool:
    return isinstance(fact, Event) and fact.action in actions


class Reach:
    """What some revokes, or some purges, apply to.

    Two clones can choose one name for different things, so an event reaches only the writes that its author had.
    The first release did not list them, and its events reach every write of their subject.
    """

    def __init__(self, action: Action, records: Iterable[Record]) -> None:
        events = [record.fact for record in records if isinstance(record.fact, Event) and record.fact.action is action]
        self.subjects = {event.subject for event in events}
        self._whole = {event.subject for event in events if event.tags is None}
        self._writes = {(event.subject, at) for event in events for at in event.tags or ()}

    def covers(self, subject: str, at: str) -> bool:
        return subject in self._whole or (subject, at) in self._writes


def reaching(action: Action, subject: str, writes: Iterable[Record]) -> Event:
    """A revoke or a purge of the writes that these records are from."""
    return Event(action, subject, tags=tuple(sorted({record.at for record in writes})))


def is_about_items(fact: Fact) -> bool:
    """Whether its subject, and its other if it has one, are the ids of items."""
    return not isinstance(fact, (Batch, Unknown)) and not is_event(fact, Action.REVOKE, Action.PURGE)


def subject_of(fact: Fact) -> str:
    if isinstance(fact, Edge):
        return fact.origin
    if isinstance(fact, Verification):
        return fact.claim
    return fact.subject if isinstance(fact, (Event, Unknown)) else fact.id


def other_of(fact: Fact) -> str | None:
    """The second item that a fact names."""
    if isinstance(fact, Edge):
        return fact.target
    return fact.other if isinstance(fact, Event) else None


def names_in(fact: Fact) -> list[str]:
    return [name for name in (subject_of(fact), other_of(fact)) if name is not None]


def affected_by(fact: Fact) -> str | None:
    """The second item, if the fact changes its state too."""
    if isinstance(fact, Edge):
        return fact.target if fact.kind in INCOMING else None
    return other_of(fact) if is_event(fact, Action.DISTINCT) else None


def changed_by(fact: Fact) -> list[str]:
    """The items whose state depends on this fact."""
    if not is_about_items(fact):
        return []
    other = affected_by(fact)
    return [subject_of(fact), other] if other else [subject_of(fact)]


def folded_into(survivors: Collection[str], records: Iterable[Record]) -> dict[str, str | None]:
    """The claims that were retired as duplicates of these, each with the reason given."""
    events = (record.fact for record in records if isinstance(record.fact, Event))
    return {
        event.subject: event.reason for event in events if event.action is Action.RETIRE and event.other in survivors
    }


def _sha256(text: str) -> str:
    # Loading OpenSSL is a twentieth of a hook's time, and reads do not need it.
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()
