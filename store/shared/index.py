"""The records of a worktree's files, in SQLite, so that a switch costs only the files that differ."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from moorline.graph.claim_files import Filed, start_of
from moorline.graph.facts import Reach, affected_by, is_about_items, is_event, other_of, purge_marker, stem, subject_of
from moorline.graph.linking import Identities, Placed, link
from moorline.graph.model import Action, Entry, Event, Item, Record
from moorline.graph.purging import Purge
from moorline.graph.replay import Positioned, replay
from moorline.graph.stand_ins import Step, entangled, step_of

# The name under which the private store's records are filed.
PRIVATE = ""

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS meta (revision TEXT);
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp TEXT, blob TEXT, fault TEXT);
CREATE TABLE IF NOT EXISTS records (
    file BLOB,
    kind TEXT,       -- item, revoke or purge; null for the rest
    batch TEXT,
    subject TEXT,    -- this and the next four are the stems of ids
    other TEXT,
    affected TEXT,   -- the other, if the record changes its state too
    dropped TEXT,
    stand_in TEXT,
    position INTEGER,
    body BLOB
);
CREATE INDEX IF NOT EXISTS by_file ON records (file);
CREATE INDEX IF NOT EXISTS by_kind ON records (kind) WHERE kind IN ('revoke', 'purge');
CREATE INDEX IF NOT EXISTS by_subject ON records (subject);
CREATE INDEX IF NOT EXISTS by_other ON records (other) WHERE other IS NOT NULL;
CREATE INDEX IF NOT EXISTS by_affected ON records (affected) WHERE affected IS NOT NULL;
CREATE INDEX IF NOT EXISTS steps ON records (dropped, stand_in) WHERE dropped IS NOT NULL;
"""
_AMONG = "IN (SELECT value FROM json_each(?))"
# Their product fits in SQLite's integers.
_PLACES_IN_A_WRITE, _LAST_MILLISECOND = 1 << 17, (1 << 46) - 1
_encode = msgspec.json.encode
_decode = msgspec.json.Decoder(Filed).decode


class File(NamedTuple):
    stamp: str
    # Git's id for its content, by which it is compared with a commit's.
    blob: str
    filed: Sequence[Filed] = ()
    # Why it was skipped.
    fault: str | None = None


class Difference(NamedTuple):
    """What to lay over the snapshot of the index as it was."""

    entries: list[Entry]
    removed: set[str]


class FileIndex:
    """Nothing lasts until `commit`."""

    def __init__(self, path: str) -> None:
        self._db = sqlite3.connect(path)
        try:
            self._db.executescript(_SCHEMA)
        except sqlite3.Error:
            self._db.close()
            raise

    def copy(self) -> "FileIndex":
        copy = FileIndex(":memory:")
        self._db.backup(copy._db)
        return copy

    def close(self) -> None:
        self._db.close()

    @property
    def revision(self) -> str | None:
        return next((revision for (revision,) in self._db.execute("SELECT revision FROM meta")), None)

    def commit(self, revision: str) -> None:
        self._db.execute("DELETE FROM meta")
        self._db.execute("INSERT INTO meta VALUES (?)", [revision])
        self._db.commit()

    def files(self) -> dict[str, File]:
        """Without their records."""
        rows = self._db.execute("SELECT name, stamp, blob, fault FROM files")
        return {_decoded(name): File(stamp, blob, (), fault) for name, stamp, blob, fault in rows}

    def faults(self) -> dict[str, str]:
        rows = self._db.execute("SELECT name, fault FROM files WHERE fault IS NOT NULL ORDER BY name")
        return {_decoded(name): fault for name, fault in rows}

    def stamp_of(self, name: str) -> str | None:
        rows = self._db.execute("SELECT stamp FROM files WHERE name = ?", [_encoded(name)])
        return next((stamp for (stamp,) in rows), None)

    def restamp(self, name: str, stamp: str) -> None:
        self._db.execute("UPDATE files SET stamp = ? WHERE name = ?", [stamp, _encoded(name)])

    def update(self, changes: Mapping[str, File | None], *, afresh: bool = False) -> Difference | None:
        """None removes a file. There is no difference to give if `afresh` is asked for, or a purge comes or goes."""
        touched = [member.record for name in changes for member in self.filed_in(name)]
        touched += [member.record for file in changes.values() if file for member in file.filed]
        if afresh or any(is_event(record.fact, Action.PURGE) for record in touched):
            self._replace(changes)
            return None
        declared = {stem(record.fact.id) for record in touched if isinstance(record.fact, Item)}
        ids_before, tangle_before = self.identities(declared).by_id.keys(), self._entangled()
        self._replace(changes)
        dirty = self._reached_by(touched, declared) | tangle_before | self._entangled()
        entries = self._entries_of(dirty)
        return Difference(entries, ids_before - {entry.id for entry in entries})

    def _replace(self, changes: Mapping[str, File | None]) -> None:
        for name, file in changes.items():
            key = _encoded(name)
            self._db.execute("DELETE FROM files WHERE name = ?", [key])
            self._db.execute("DELETE FROM records WHERE file = ?", [key])
            if file:
                self._db.execute("INSERT INTO files VALUES (?, ?, ?, ?)", [key, file.stamp, file.blob, file.fault])
                rows = (
                    (key, *_columns(member), position, _encode(member))
                    for position, member in _placed(file.filed, start_of(name))
                )
                self._db.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _reached_by(self, touched: list[Record], declared: set[str]) -> set[str]:
        """The stems whose entries may differ. An item that comes or goes takes with it the links that name it."""
        facts = [record.fact for record in touched if is_about_items(record.fact)]
        dirty = {stem(name) for fact in facts for name in (subject_of(fact), affected_by(fact)) if name}
        revoked = {subject_of(record.fact) for record in touched if is_event(record.fact, Action.REVOKE)}
        for column, values in (("subject", declared), ("other", declared), ("batch", revoked)):
            query = f"SELECT subject, affected FROM records WHERE {column} {_AMONG}"
            rows = self._db.execute(query, [_listed(values)]) if values else ()
            dirty.update(name for row in rows for name in row if name)
        return dirty

    def _entangled(self) -> set[str]:
        rows = self._db.execute("SELECT dropped, stand_in FROM records WHERE dropped IS NOT NULL")
        return entangled(map(Step._make, rows))

    def _entries_of(self, stems: set[str]) -> list[Entry]:
        own = self._select(f"subject {_AMONG}", stems) + self._select(f"affected {_AMONG}", stems)
        facts = [member.record.fact for _, member in own]
        named = {stem(name) for fact in facts for name in (subject_of(fact), other_of(fact)) if name}
        revoked = self.reach(Action.REVOKE)
        linked = link(own + self._items(named - stems), revoked, self.reach(Action.PURGE))
        return [entry for entry in replay(linked, revoked) if stem(entry.id) in stems]

    def linked(self) -> list[Positioned]:
        return link(self._select("true"), self.reach(Action.REVOKE), self.reach(Action.PURGE))

    def entries(self) -> list[Entry]:
        return replay(self.linked(), self.reach(Action.REVOKE))

    def reach(self, action: Action) -> Reach:
        return Reach(action, (member.record for _, member in self._select("kind IN ('revoke', 'purge')")))

    def identities(self, names: Iterable[str]) -> Identities:
        records = [member.record for _, member in self._items(set(map(stem, names)))]
        return Identities(records, self.reach(Action.PURGE))

    def filed_in(self, name: str) -> list[Filed]:
        rows = self._db.execute("SELECT body FROM records WHERE file = ? ORDER BY rowid", [_encoded(name)])
        return [_decode(body) for (body,) in rows]

    def shared(self) -> dict[str, list[Filed]]:
        """By file."""
        found: dict[str, list[Filed]] = {}
        for name, body in self._db.execute("SELECT file, body FROM records WHERE file != ?", [_encoded(PRIVATE)]):
            found.setdefault(_decoded(name), []).append(_decode(body))
        return found

    def lingering(self) -> list[str]:
        """Files that hold a purged claim, as when a branch that had a copy of it is merged."""
        purges = self.reach(Action.PURGE)
        if not purges.subjects:
            return []
        stems = self._db.execute("SELECT subject FROM records WHERE kind = 'item'")
        marked = [name for (name,) in stems if purge_marker(name) in purges.subjects]
        rows = self._db.execute(f"SELECT file, body FROM records WHERE subject {_AMONG}", [_listed(marked)])
        records = [(_decoded(name), _decode(body).record) for name, body in rows]
        purge = Purge(purges, [record for _, record in records])
        return sorted({name for name, record in records if purge.remains(record) is None})

    def _items(self, stems: Collection[str]) -> list[Placed]:
        return self._select(f"subject {_AMONG} AND kind = 'item'", stems)

    def _select(self, condition: str, *values: Collection[str]) -> list[Placed]:
        query = f"SELECT position, body FROM records WHERE {condition} ORDER BY position, file"
        return [(position, _decode(body)) for position, body in self._db.execute(query, list(map(_listed, values)))]


def _placed(filed: Iterable[Filed], start: int) -> Iterable[Placed]:
    """The order of writing is that of time, so that it is the same in every clone and whatever else is there."""
    counts: Counter[str] = Counter()
    for member in filed:
        at = member.record.at
        milliseconds = int(datetime.fromisoformat(at).timestamp() * 1000) if at else 0
        place = min(start + counts[at], _PLACES_IN_A_WRITE - 1)
        yield min(max(milliseconds, 0), _LAST_MILLISECOND) * _PLACES_IN_A_WRITE + place, member
        counts[at] += 1


def _columns(member: Filed) -> tuple[str | None, ...]:
    fact = member.record.fact
    if not is_about_items(fact):
        return (fact.action if isinstance(fact, Event) else None, member.record.batch, None, None, None, None, None)
    names = (subject_of(fact), other_of(fact), affected_by(fact), *(step_of(fact) or (None, None)))
    return ("item" if isinstance(fact, Item) else None, member.record.batch, *(name and stem(name) for name in names))


def _listed(values: Collection[str]) -> str:
    return msgspec.json.encode(list(values)).decode()


def _encoded(name: str) -> bytes:
    """A file's name need not be text."""
    return name.encode("utf-8", "surrogateescape")


def _decoded(name: bytes) -> str:
    return name.decode("utf-8", "surrogateescape")
