"""The export: every record as one sorted line of JSON, without source text.

A store is a set of records, so the union of two exports is always a right merge. Nothing in the file counts or
numbers the other lines, and an item's lines stand together, so git rarely has a conflict to report.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from moorline.base.errors import InputError
from moorline.base.redact import redact
from moorline.graph.carried import understand
from moorline.graph.facts import is_about_items, names_in, stamp, subject_of
from moorline.graph.fields import Fields
from moorline.graph.model import Baseline, Batch, Edge, Event, Fact, Item, Record, Unknown, Verification

FORMAT = "moorline.export"
VERSION = 1
# Git's conflict markers, and a code fence.
_NOT_A_RECORD = re.compile(r"<{7}|={7}|>{7}|\|{7}|```")
# A record, and its place in the file.
Placed = tuple[Record, str]
# The order of one write's lines about one item, after the item itself.
_RANKS: dict[type, int] = {Edge: 1, Verification: 2, Event: 3, Batch: 4}


def line_of(record: Record) -> bytes:
    return record.carried.encode() if record.carried else known_line(record)


def known_line(record: Record) -> bytes:
    """The line of as much of the record as this release understands."""
    origin = msgspec.json.encode({"at": record.at, "batch": record.batch})
    return msgspec.json.encode(_without_source(record.fact))[:-1] + b"," + origin[1:]


def identity(record: Record) -> bytes:
    """The same for the same record, however a tool has spaced its line or ordered its keys."""
    if record.carried:
        return msgspec.json.encode(msgspec.json.decode(record.carried), order="sorted")
    return known_line(record)


def _without_source(fact: Fact) -> Fact:
    if not isinstance(fact, Verification):
        return fact
    return replace(fact, baselines=tuple(baseline and _bare(baseline) for baseline in fact.baselines))


def _bare(baseline: Baseline) -> Baseline:
    # The first release redacted less.
    quote = baseline.quote and redact(baseline.quote)
    return replace(baseline, quote=quote, text=(), whole=False, support_texts=())


def write_export(records: Iterable[Record]) -> bytes:
    header = msgspec.json.encode({"format": FORMAT, "version": VERSION})
    return b"\n".join([header, *_sorted_lines(list(records)), b""])


def _sorted_lines(records: list[Record]) -> list[bytes]:
    # A batch's line goes with the first thing that it wrote. In a section of their own, any two would collide.
    homes: dict[str, str] = {}
    for record in records:
        if not isinstance(record.fact, Batch):
            subject = subject_of(record.fact)
            homes[record.batch] = min(subject, homes.get(record.batch, subject))
    # The first release dropped what it did not know, so a store may also hold a lesser copy of a carried record.
    lesser = {known_line(record) for record in records if record.carried}
    keyed = set()
    for record in records:
        home = homes.get(record.batch, "") if isinstance(record.fact, Batch) else subject_of(record.fact)
        line = line_of(record)
        if line not in lesser:
            keyed.add((home, record.at, _RANKS.get(type(record.fact), 0), line))
    return [line for *_, line in sorted(keyed)]


def read_export(text: str, fields: Fields) -> list[Placed]:
    """Lines may be in any order, repeated, or within git's conflict markers."""
    read = []
    for given, line, where in _lines(text, fields):
        record = read_record(given, line, where, fields)
        if record:
            read.append((record, line, where))
    strangers = _items_of_unknown_type([record.fact for record, _, _ in read])
    return [(_opaque_if_about(strangers, record, line), where) for record, line, where in read]


def _items_of_unknown_type(facts: list[Fact]) -> set[str]:
    subjects = {fact.subject for fact in facts if isinstance(fact, Unknown)}
    return subjects - {fact.id for fact in facts if isinstance(fact, Item)}


def _opaque_if_about(strangers: set[str], record: Record, line: str) -> Record:
    """A record about an item that we cannot read can only be carried along with that item."""
    if not is_about_items(record.fact) or strangers.isdisjoint(names_in(record.fact)):
        return record
    verbatim = redact(line) == line and not isinstance(record.fact, Verification)
    carried = record.carried or (line.strip() if verbatim else known_line(record).decode())
    return Record(Unknown(subject_of(record.fact)), record.at, record.batch, carried)


def _lines(text: str, fields: Fields) -> Iterator[tuple[dict[str, Any], str, str]]:
    """Each line after the header: decoded, as it stands, and its place."""
    seen_header = False
    for number, line in enumerate(text.split("\n"), 1):
        where = f"line {number}"
        if not line.strip() or _NOT_A_RECORD.match(line):
            continue
        try:
            given = msgspec.json.decode(line, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            if not seen_header:
                break
            fields.fault(where, f"is not one whole JSON object ({error}).")
            continue
        if given.get("format") == FORMAT:
            _check_version(given.get("version"))
            seen_header = True
        elif not seen_header:
            break
        else:
            yield given, line, where
    if not seen_header:
        raise InputError(
            f'this is not a Moorline export: line 1 should be {{"format":"{FORMAT}","version":{VERSION}}}. '
            "For a proposal, use `moorline proposal apply`."
        )


def _check_version(version: object) -> None:
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"this export is from a newer release (version {version}). Upgrade Moorline.")
    if version != VERSION:
        raise InputError(f"line 1: the export's version should be the number {VERSION}.")


def read_record(given: dict[str, Any], line: str, where: str, fields: Fields) -> Record | None:
    """`given` is the decoded line. None after a fault. What only a later release knows is noted in `fields`."""
    faults, redactions = len(fields.problems), len(fields.redacted)
    # A verification is dozens of hashes, not worth redacting one by one unless the line looks suspect.
    if given.get("type") != "verification" or redact(line) != line:
        # An edge's metadata lies one level down here.
        given = fields.metadata(given, where, -1)
    had_source = _drop_source(given)
    try:
        fact, unknown = understand({key: value for key, value in given.items() if key not in ("at", "batch")})
    except msgspec.ValidationError as error:
        fields.fault(where, f"{error}.")
        return None
    at, batch = _origin(given, fact, where, fields)
    if len(fields.problems) > faults:
        return None
    if not unknown:
        return Record(fact, at, batch)
    fields.unknown.update(dict.fromkeys(unknown))
    is_altered = had_source or len(fields.redacted) > redactions
    return Record(fact, at, batch, msgspec.json.encode(given).decode() if is_altered else line.strip())


def _drop_source(given: dict[str, Any]) -> bool:
    """An export holds no source text, so any that is there was not captured by us. Says whether there was some."""
    baselines = given.get("baselines") if given.get("type") == "verification" else None
    dropped = False
    for baseline in baselines if isinstance(baselines, list) else ():
        for key in ("text", "whole"):
            if isinstance(baseline, dict) and key in baseline:
                del baseline[key]
                dropped = True
    return dropped


def _origin(given: dict[str, Any], fact: Fact, where: str, fields: Fields) -> tuple[str, str]:
    """When, and in which batch, it was written. A type that we do not know may have neither."""
    stated = given.keys() if isinstance(fact, Unknown) else ("at", "batch")
    at = _time(given.get("at"), f"{where}.at", fields) if "at" in stated else ""
    batch = fields.id(given.get("batch"), f"{where}.batch") if "batch" in stated else ""
    return at, batch


def _time(value: object, where: str, fields: Fields) -> str:
    """In the one spelling that sorts, since a tool may have rewritten it."""
    try:
        moment = datetime.fromisoformat(str(value))
        return stamp(moment.astimezone(UTC) if moment.tzinfo else moment)
    except (ValueError, OverflowError):
        fields.fault(where, "expected a time such as 2026-03-14T09:30:00.000000Z.")
        return ""
