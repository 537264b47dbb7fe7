"""From the records of files that git has thrown together, to records that make one graph.

Nothing can be refused here, so each kind of disagreement has an outcome, which depends only on the set of records:
- Of different items under one id, the oldest keeps it. Each later one gets a suffix, and conflicts with those before.
- A record about an item that is absent or purged has no effect.
- Of claims that gave way to each other in a circle, one stays live.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from moorline.graph.claim_files import Filed
from moorline.graph.export import known_line
from moorline.graph.facts import Reach, is_about_items, names_in, namesake_id, purge_marker, subject_of
from moorline.graph.model import Claim, Edge, EdgeKind, Event, Fact, Item, Record, Verification
from moorline.graph.replay import Positioned
from moorline.graph.soundness import misfit
from moorline.graph.stand_ins import step_of, steps_to_undo

# A record with its place in the order of writing.
Placed = tuple[int, Filed]


def is_shared(record: Record) -> bool:
    return record.author is not None


class Identity(NamedTuple):
    """One item under the id that it goes by, and each time that it was written: shared ones first, then by age."""

    item: Item
    creations: list[Record]

    @property
    def written_id(self) -> str:
        return subject_of(self.creations[0].fact)


class Identities:
    def __init__(self, records: Iterable[Record], purges: Reach) -> None:
        by_content: dict[Item, list[Record]] = {}
        for record in sorted(records, key=lambda record: (not is_shared(record), record.at)):
            if isinstance(record.fact, Item):
                by_content.setdefault(record.fact, []).append(record)
        self.by_id: dict[str, Identity] = {}
        self._namesakes: dict[str, list[Identity]] = {}
        for item, creations in by_content.items():
            marker = purge_marker(item.id) if purges.subjects else ""
            if not any(purges.covers(marker, record.at) for record in creations):
                self._add(item, creations)

    def _add(self, item: Item, creations: list[Record]) -> None:
        namesakes = self._namesakes.setdefault(item.id, [])
        if item.id in self.by_id:
            item = replace(item, id=namesake_id(item.id, creations[0].at))
        if item.id not in self.by_id:
            self.by_id[item.id] = Identity(item, creations)
            namesakes.append(self.by_id[item.id])

    def meant(self, name: str, written_at: str | None, by: Record) -> Identity | None:
        """The item that a record means by a name."""
        namesakes = self._namesakes.get(name, [])
        for identity in namesakes:
            if any(creation.at == (written_at or by.at) for creation in identity.creations):
                return identity
        if written_at or isinstance(by.fact, Item):
            return None
        # A private record does not say, but its store holds at most one of them.
        private = [identity for identity in namesakes if not is_shared(identity.creations[-1])]
        return private[0] if private and not is_shared(by) else self.by_id.get(name)

    def conflicts(self) -> Iterator[Record]:
        for namesakes in self._namesakes.values():
            claims = [identity for identity in namesakes if isinstance(identity.item, Claim)]
            for count, (item, creations) in enumerate(claims):
                for earlier in claims[:count]:
                    edge = Edge(EdgeKind.CONFLICTS_WITH, item.id, earlier.item.id)
                    yield replace(creations[0], fact=edge, carried=None)


def link(placed: Iterable[Placed], revoked: Reach, purges: Reach) -> list[Positioned]:
    """Every item that a record names must be given with all its namesakes, if it exists."""
    distinct = _distinct(placed)
    identities = Identities((member.record for _, member in distinct), purges)
    linked = [(position, record) for position, member in distinct if (record := _linked(member, identities))]
    linked += [(0, record) for record in identities.conflicts()]
    undone = steps_to_undo((record for _, record in linked), revoked)
    return [(position, record) for position, record in linked if step_of(record.fact) not in undone]


def _distinct(placed: Iterable[Placed]) -> list[Placed]:
    """Two people may have shared the same export, and a private store may still hold what is shared."""
    first: dict[bytes, Placed] = {}
    for position, member in sorted(placed, key=lambda pair: (not is_shared(pair[1].record), pair[0])):
        first.setdefault(known_line(member.record), (position, member))
    return sorted(first.values(), key=lambda pair: pair[0])


def _linked(member: Filed, identities: Identities) -> Record | None:
    record, fact = member.record, member.record.fact
    if not is_about_items(fact):
        return record
    names = names_in(fact)
    times = member.of if len(member.of) == len(names) else [None] * len(names)
    meant = [identities.meant(name, at, record) for name, at in zip(names, times, strict=True)]
    items = {identity.item.id: identity.item for identity in meant if identity}
    if len(items) < len(names):
        return None
    if list(items) != names:
        record = replace(record, fact=_renamed(fact, *items), carried=None)
    return None if misfit(record.fact, items) else record


def _renamed(fact: Fact, subject: str, other: str | None = None) -> Fact:
    if isinstance(fact, Edge):
        return replace(fact, origin=subject, target=other)
    if isinstance(fact, Verification):
        return replace(fact, claim=subject)
    if isinstance(fact, Event):
        return replace(fact, subject=subject, other=other)
    return replace(fact, id=subject)


def for_a_file(record: Record, identities: Identities) -> Filed:
    """The reverse of linking: each name becomes the id and the time that its item was written with."""
    names = names_in(record.fact) if is_about_items(record.fact) and not isinstance(record.fact, Item) else []
    meant = [identity for name in names if (identity := identities.meant(name, None, record))]
    if not meant or len(meant) < len(names):
        return Filed(record)
    written = [identity.written_id for identity in meant]
    if written != names:
        record = replace(record, fact=_renamed(record.fact, *written), carried=None)
    times = tuple(_time_to_name(identity, record) for identity in meant)
    return Filed(record, () if set(times) == {record.at} else times)


def _time_to_name(identity: Identity, by: Record) -> str:
    return by.at if any(creation.at == by.at for creation in identity.creations) else identity.creations[0].at
