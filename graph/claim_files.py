"""The files of a shared memory. Each holds one write, under a name that no other write will choose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import accumulate
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.redact import redact
from moorline.base.text import decode, one_line
from moorline.graph.export import line_of, read_record
from moorline.graph.facts import is_about_items, names_in, subject_of
from moorline.graph.fields import Fields
from moorline.graph.model import Batch, Claim, Item, Record
from moorline.graph.soundness import check_alone, misfit

FORMAT = "moorline.claims"
VERSION = 1
# A larger write becomes a folder of parts, which can still be put in place by one rename.
_PART_BYTES = 48 * 1024
_SLUG_CHARS = 48


class Filed(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    record: Record
    # When each item that it names was written, since two clones may give one id to different items. Empty if they
    # were written along with it, and in a record of the private store.
    of: tuple[str, ...] = ()


# A file's records. A purged one leaves a gap.
Slots = Sequence[Filed | None]


class _Header(msgspec.Struct):
    format: str
    version: int


class _File(_Header):
    records: list[dict[str, Any]]
    at: str | None = None
    batch: str | None = None
    author: str = ""
    commit: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{40,64}\Z")] | None = None


def files_for(filed: Iterable[Filed]) -> Iterator[dict[str, list[Filed]]]:
    """For each write, the records of its file by that file's name, or those of its parts."""
    writes: dict[tuple[str, str], list[Filed]] = {}
    for member in filed:
        writes.setdefault((member.record.at, member.record.batch), []).append(member)
    for write in writes.values():
        parts = _parts(write)
        if len(parts) == 1:
            yield {f"{_name(parts)}.json": parts[0]}
        elif parts:
            folder = _name(parts)
            starts = accumulate(map(len, parts), initial=0)
            yield {f"{folder}/{start:06}.json": part for start, part in zip(starts, parts, strict=False)}


def start_of(name: str) -> int:
    """A part is named for the number of records before it."""
    found = re.search(r"/([0-9]{6})\.json$", name)
    return int(found[1]) if found else 0


def _parts(write: list[Filed]) -> list[list[Filed]]:
    """An item's records stay together, and every part has the batch's own."""
    heads = [member for member in write if isinstance(member.record.fact, Batch)]
    by_subject: dict[str, list[Filed]] = {}
    for member in write:
        if not isinstance(member.record.fact, Batch):
            by_subject.setdefault(subject_of(member.record.fact), []).append(member)
    parts: list[list[Filed]] = []
    size = _PART_BYTES
    for members in by_subject.values():
        if size >= _PART_BYTES:
            parts.append(list(heads))
            size = 0
        parts[-1] += members
        size += sum(len(line_of(member.record)) for member in members)
    return parts


def _name(parts: list[list[Filed]]) -> str:
    """Such as `2026-03-14-093000-add-claim-retries-5d1c09e2`. One name always stands for one content."""
    facts = [member.record.fact for part in parts for member in part]
    words = [fact.operation for fact in facts if isinstance(fact, Batch)][:1]
    subjects = {subject_of(fact) for fact in facts if is_about_items(fact)}
    # The id is named only where a purge of that claim would delete the whole file.
    if len(subjects) == 1 and all(is_about_items(fact) or isinstance(fact, Batch) for fact in facts):
        words += subjects
    slug = "-".join(re.findall("[a-z0-9]+", " ".join(words).lower()))[:_SLUG_CHARS].rstrip("-")
    when = parts[0][0].record.at[:19].replace("T", "-").replace(":", "")
    digest = sha256(b"".join(map(write_file, parts))).hexdigest()[:8]
    return "-".join(filter(None, (when, slug, digest)))


def write_file(slots: Slots) -> bytes:
    """Laid out for git. A gap keeps its braces, so that purges of neighbouring records merge. And few lines are the
    same in two files, or git would take a purge of one and the addition of another for a rename."""
    first = next(filter(None, slots)).record
    header: list[dict[str, Any]] = [
        {"at": first.at, "format": FORMAT, "version": VERSION},
        {"batch": first.batch, "author": first.author, "commit": first.commit},
    ]
    stated = ({key: value for key, value in line.items() if value} for line in header)
    records = ",\n".join(f"    {{\n{_lines(_layout(member), 6)}    }}" for member in slots)
    return f'{{\n{_lines(stated, 2).rstrip()},\n  "records": [\n{records}\n  ]\n}}\n'.encode()


def _layout(member: Filed | None) -> list[dict[str, Any]]:
    """The fields of each line. A claim's text has one to itself."""
    if member is None:
        return []
    fields = msgspec.json.decode(line_of(member.record))
    own = {key: value for key, value in fields.items() if key not in ("at", "batch")}
    if isinstance(member.record.fact, Claim):
        return [{key: own.pop(key) for key in ("type", "id")}, {"text": own.pop("text")}, own]
    return [own | {"of": member.of} if member.of else own]


def _lines(lines: Iterable[dict[str, Any]], indent: int) -> str:
    spelled = (msgspec.json.format(msgspec.json.encode(fields), indent=0).decode() for fields in lines if fields)
    text = ",\n".join(" " * indent + line[1:-1] for line in spelled)
    return text and text + "\n"


def read_file(data: bytes, fields: Fields) -> Slots:
    """Raises `InputError` unless all of it is sound."""
    file = _decoded(data)
    author = one_line(redact(file.author[: limits.ID_CHARS]))
    origin = {key: value for key, value in (("at", file.at), ("batch", file.batch)) if value is not None}
    slots: list[Filed | None] = []
    for position, given in enumerate(file.records):
        member = _read_member(given | origin, f"records[{position}]", fields) if given else None
        slots.append(member and replace(member, record=replace(member.record, author=author, commit=file.commit)))
    fields.raise_problems()
    _check_fit([member for member in slots if member and not member.of])
    return slots


def _decoded(data: bytes) -> _File:
    text = decode(data) or ""
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format == FORMAT and header.version > VERSION:
            raise InputError(f"it is from a newer release (version {header.version}). Upgrade Moorline.")
        if (header.format, header.version) != (FORMAT, VERSION):
            raise InputError(f'it is not of the format "{FORMAT}", version {VERSION}.')
        return msgspec.json.decode(text, type=_File)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{error}.") from None


def _read_member(given: dict[str, Any], where: str, fields: Fields) -> Filed | None:
    of = given.pop("of", [])
    record = read_record(given, msgspec.json.encode(given).decode(), where, fields)
    if record is None:
        return None
    check_alone(record.fact, where, fields)
    if not isinstance(of, list) or not all(isinstance(at, str) for at in of):
        fields.fault(f"{where}.of", "expected a list of times.")
        return None
    return Filed(record, tuple(of))


def _check_fit(filed: list[Filed]) -> None:
    """As far as the file shows."""
    facts = [member.record.fact for member in filed]
    items = {fact.id: fact for fact in facts if isinstance(fact, Item)}
    for fact in facts:
        if is_about_items(fact) and items.keys() >= set(names_in(fact)) and (fault := misfit(fact, items)):
            raise InputError(fault)
