"""What an export adds to a store."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from moorline.graph.export import Placed, identity, known_line
from moorline.graph.facts import Reach, is_about_items, names_in, reaching
from moorline.graph.fields import Fields
from moorline.graph.model import Action, Edge, EdgeKind, Event, Fact, Item, Record
from moorline.graph.purging import Purge, without_empty_batches
from moorline.graph.soundness import check_alone, misfit
from moorline.graph.validation import cycles

_RENAMING = "To rename yours, export your store, change the id in that file, move the store aside, and import both."


class Merge(NamedTuple):
    added: list[Record]
    # Stored claims that the export has purge markers for.
    purged: set[str]
    # Purged claims whose text the export still holds, as after a union merge.
    lingering: set[str]


def merge(incoming: list[Placed], stored: list[Record], fields: Fields) -> Merge:
    """Faults are left in `fields`."""
    arriving = [record for record, _ in incoming]
    markers = Reach(Action.PURGE, [*stored, *arriving])
    purge, purged = Purge(markers, arriving), Purge(markers, stored).claims
    remaining = [(purge.remains(record), where) for record, where in incoming]
    new = _not_among(stored, [(_narrowed(record, arriving, stored), where) for record, where in remaining if record])

    items = {record.fact.id: record.fact for record in stored if isinstance(record.fact, Item)}
    for claim_id in purged:
        del items[claim_id]
    _add_items(items, new, fields)
    for record, where in new:
        _check(record.fact, items, where, fields)
    checked = [record for record, _ in new]
    _check_cycles([*stored, *checked], fields)
    return Merge(sorted(without_empty_batches(checked), key=lambda record: record.at), purged, purge.claims)


def _narrowed(record: Record, arriving: list[Record], stored: list[Record]) -> Record:
    """A revoke by the first release names only a batch. It cannot have meant writes that its export lacks."""
    event = record.fact
    if not isinstance(event, Event) or event.action is not Action.REVOKE or event.tags is not None or record.carried:
        return record
    if any(other.at == record.at and other.fact == event for other in stored):
        return record
    theirs = [other for other in arriving if other.batch == event.subject]
    only_ours = _write_times(stored, event.subject) - _write_times(theirs, event.subject)
    return replace(record, fact=reaching(Action.REVOKE, event.subject, theirs)) if only_ours else record


def _write_times(records: list[Record], batch: str) -> set[str]:
    return {record.at for record in records if record.batch == batch}


def _not_among(stored: Iterable[Record], incoming: Iterable[Placed]) -> list[Placed]:
    seen: set[bytes] = set()
    for record in stored:
        seen.add(identity(record))
        if record.carried:
            # The first release dropped what it did not know, so the same record may come back without it.
            seen.add(known_line(record))
    new = []
    for record, where in incoming:
        key = identity(record)
        if key not in seen:
            seen.add(key)
            new.append((record, where))
    return new


def _add_items(items: dict[str, Item], new: list[Placed], fields: Fields) -> None:
    for record, where in new:
        item = record.fact
        if isinstance(item, Item) and items.setdefault(item.id, item) != item:
            fields.fault(where, f'"{item.id}" is already used for other content. {_RENAMING}')


def _check(fact: Fact, items: dict[str, Item], where: str, fields: Fields) -> None:
    check_alone(fact, where, fields)
    missing = [name for name in names_in(fact) if name not in items] if is_about_items(fact) else []
    if missing:
        fields.fault(where, f'"{missing[0]}" is neither in this export nor stored.')
    elif fault := misfit(fact, items):
        fields.fault(where, fault)


def _check_cycles(records: list[Record], fields: Fields) -> None:
    """Two clones can each add half of one."""
    revoked = Reach(Action.REVOKE, records)
    standing = (record.fact for record in records if not revoked.covers(record.batch, record.at))
    edges = [fact for fact in standing if isinstance(fact, Edge)]
    for kind in (EdgeKind.CONTAINS, EdgeKind.SUPERSEDES):
        targets: defaultdict[str, list[str]] = defaultdict(list)
        for edge in edges:
            if edge.kind is kind:
                targets[edge.origin].append(edge.target)
        for cycle in cycles(list(targets), targets.__getitem__):
            fields.fault("", f'"{kind}" would make a cycle: {" -> ".join(cycle[:12])}. Revoke the batch of your edge.')
