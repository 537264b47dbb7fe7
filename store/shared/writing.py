"""Putting records into the folder, and taking purged ones out of it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from moorline.graph.claim_files import Filed, files_for, read_file, write_file
from moorline.graph.export import known_line
from moorline.graph.facts import Reach, is_about_items, names_in, purge_marker
from moorline.graph.fields import Fields
from moorline.graph.linking import Identities, for_a_file, is_shared
from moorline.graph.model import Action, Batch, Item, Record, Verification
from moorline.graph.purging import Purge
from moorline.store.shared.files import ClaimsFolder
from moorline.store.shared.index import File, FileIndex
from moorline.store.shared.sync import blob_id


def divide(records: Sequence[Record], index: FileIndex) -> tuple[list[Record], list[Record]]:
    """Those for the folder, and those that stay in this clone because they are private or name what only it has."""
    only_here = _private_names(records, index)
    heads, shared, kept = [], [], []
    for record in records:
        if isinstance(record.fact, Batch):
            heads.append(record)
        elif record.private or not only_here.isdisjoint(_names([record])):
            kept.append(record)
        else:
            shared.append(record)
    return with_heads(shared, heads), with_heads(kept, heads)


def _private_names(records: Sequence[Record], index: FileIndex) -> set[str]:
    """Of the items that the records name, those that only this clone has, and that they do not share."""
    known = index.identities(_names(records)).by_id
    private = {name for name, identity in known.items() if not is_shared(identity.creations[0])}
    return private - {record.fact.id for record in records if isinstance(record.fact, Item) and not record.private}


def with_heads(records: list[Record], among: Iterable[Record]) -> list[Record]:
    """With the batch records of their writes."""
    writes = {(record.batch, record.at) for record in records}
    return [*(head for head in among if isinstance(head.fact, Batch) and (head.batch, head.at) in writes), *records]


def add_files(records: Sequence[Record], author: str, folder: ClaimsFolder, index: FileIndex) -> dict[str, File]:
    """Gives what the index should hold of each, which includes the source text that the file does not."""
    identities = _identities_among(records, index)
    filed = [for_a_file(record, identities) for record in records]
    signed = [replace(member, record=replace(member.record, author=member.record.author or author)) for member in filed]
    with_text = {known_line(record): record.fact for record in records if isinstance(record.fact, Verification)}
    writes, indexed = [], {}
    for parts in files_for(signed):
        writes.append({name: write_file(part) for name, part in parts.items()})
        for name, data in writes[-1].items():
            # Read back first, so that nothing is written that a teammate would skip, or that holds a secret.
            fields = Fields(folder.path.parent)
            slots = read_file(data, fields)
            if fields.redacted:
                data = writes[-1][name] = write_file(slots)
            indexed[name] = File("", blob_id(data), [_with_text(member, with_text) for member in slots if member])
    for files in writes:
        folder.add(files)
    return indexed


def _identities_among(records: Sequence[Record], index: FileIndex) -> Identities:
    stored = [record for identity in index.identities(_names(records)).by_id.values() for record in identity.creations]
    return Identities([*stored, *records], Reach(Action.PURGE, ()))


def _names(records: Iterable[Record]) -> set[str]:
    return {name for record in records if is_about_items(record.fact) for name in names_in(record.fact)}


def _with_text(member: Filed, verifications: dict[bytes, Verification]) -> Filed:
    if not isinstance(member.record.fact, Verification):
        return member
    fact = verifications.get(known_line(member.record), member.record.fact)
    return replace(member, record=replace(member.record, fact=fact))


def remove_purged(folder: ClaimsFolder, index: FileIndex) -> None:
    """The index must be in step with the folder. A file that has nothing else to say is deleted."""
    markers, by_file = index.reach(Action.PURGE), index.shared()
    purge = Purge(markers, [member.record for filed in by_file.values() for member in filed])

    def remains(member: Filed) -> Filed | None:
        named = zip(names_in(member.record.fact), member.of, strict=False)
        if any(markers.covers(purge_marker(name), at) for name, at in named):
            return None
        record = purge.remains(member.record)
        return replace(member, record=record) if record else None

    for name, filed in by_file.items():
        if list(map(remains, filed)) != filed:
            slots = [member and remains(member) for member in read_file(folder.read(name), Fields(folder.path.parent))]
            is_empty = all(member is None or isinstance(member.record.fact, Batch) for member in slots)
            folder.rewrite(name, None if is_empty else write_file(slots))
    folder.sweep()
