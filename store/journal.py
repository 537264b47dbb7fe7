"""Pins, the replay marker and each anchor's events. Losing them loses no claim and no verdict."""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from moorline.base.errors import StoreError
from moorline.store.folder import StoreFolder

if TYPE_CHECKING:
    import sqlite3

_VERSION = 1
_READ_WAIT_SECONDS = 0.5
_WRITE_WAIT_SECONDS = 10.0
# Names are stored as JSON, which also carries those that are not valid UTF-8.
_SCHEMA = (
    "CREATE TABLE pins (branch TEXT PRIMARY KEY, commit_id TEXT NOT NULL, at REAL NOT NULL)",
    "CREATE TABLE marker (branch TEXT NOT NULL, since TEXT, reached TEXT)",
    """CREATE TABLE events (
        place TEXT NOT NULL, quote TEXT NOT NULL, commit_id TEXT NOT NULL, kind TEXT NOT NULL,
        time INTEGER NOT NULL, details TEXT NOT NULL, UNIQUE (place, quote, commit_id, kind))""",
    f"PRAGMA user_version = {_VERSION}",
)

# An anchor's file and full symbol path at its baseline.
Place = tuple[str, tuple[str, ...]]


class JournalError(StoreError):
    """The journal cannot be used just now. A query can go on without it."""


class JournalBusy(JournalError):
    pass


class JournalDamaged(JournalError):
    pass


class EventKind(StrEnum):
    CHANGED = "changed"
    MOVED = "moved"
    RENAMED = "renamed"
    DELETED = "deleted"
    RESTORED = "restored"


class Pin(NamedTuple):
    """The last commit processed. `branch` is None for a detached HEAD, and `at` is when the pin was set."""

    branch: str | None
    commit: str
    at: float


class Marker(NamedTuple):
    """An unfinished replay. `since` is None if it began before the first commit, and `reached` until it gets there."""

    branch: str | None
    since: str | None
    reached: str | None


class AnchorEvent(NamedTuple):
    file: str
    path: tuple[str, ...]
    quote: str | None
    commit: str
    time: int
    subject: str
    kind: EventKind
    fingerprint: str | None = None
    to_file: str | None = None
    to_path: tuple[str, ...] | None = None


class Journal:
    """Holds nothing open between calls, so threads may share it. Every method may raise JournalError."""

    def __init__(self, store_dir: Path) -> None:
        self.path = StoreFolder(store_dir).journal
        # Not `ro`, which cannot roll back after a killed writer. `rw` creates nothing, and opens a read-only file too.
        self._uri = self.path.absolute().as_uri() + "?mode=rw"

    def pins(self) -> list[Pin]:
        """The most recently set first."""
        rows = self._select("SELECT branch, commit_id, at FROM pins ORDER BY rowid DESC")
        return [Pin(self._branch(branch), commit, at) for branch, commit, at in rows]

    def set_pin(self, branch: str | None, commit: str, *, replace: bool = True) -> None:
        with self._writing() as db:
            _pin(db, branch, commit, replace)

    def checkpoint(
        self, branch: str | None, commit: str, events: Iterable[AnchorEvent] = (), *, finished: bool = False
    ) -> None:
        """Record a commit's events and pin it, all or nothing. This branch's marker advances, or ends if `finished`."""
        rows = [_row(event) for event in events]
        with self._writing() as db:
            db.executemany("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?)", rows)
            _pin(db, branch, commit, True)
            if finished:
                db.execute("DELETE FROM marker WHERE branch = ?", [json.dumps(branch)])
            else:
                db.execute("UPDATE marker SET reached = ? WHERE branch = ?", [commit, json.dumps(branch)])

    def marker(self) -> Marker | None:
        rows = self._select("SELECT branch, since, reached FROM marker")
        return Marker(self._branch(rows[0][0]), *rows[0][1:]) if rows else None

    def set_marker(self, marker: Marker) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM marker")
            db.execute("INSERT INTO marker VALUES (?, ?, ?)", [json.dumps(marker.branch), marker.since, marker.reached])

    def events(self, file: str, path: tuple[str, ...]) -> list[AnchorEvent]:
        """Oldest first, from every branch and for every quote at that place."""
        return self.events_for([(file, path)]).get((file, tuple(path)), [])

    def events_for(self, places: Iterable[Place]) -> dict[Place, list[AnchorEvent]]:
        """As `events`, in one read. Places without events are left out."""
        wanted = [json.dumps(place) for place in places]
        query = "SELECT * FROM events WHERE place IN (SELECT value FROM json_each(?)) ORDER BY time, rowid"
        found: dict[Place, list[AnchorEvent]] = {}
        for event in self._events(query, json.dumps(wanted)):
            found.setdefault((event.file, event.path), []).append(event)
        return found

    def moves(self) -> list[AnchorEvent]:
        """Oldest first, of every anchor and from every branch."""
        return self._events("SELECT * FROM events WHERE kind = ? ORDER BY time, rowid", EventKind.MOVED.value)

    def _events(self, query: str, parameter: str) -> list[AnchorEvent]:
        try:
            return [_event(*row) for row in self._select(query, parameter)]
        except (ValueError, TypeError) as error:
            raise self._damaged(error) from None

    def forget(self, file: str, path: tuple[str, ...], quote: str | None) -> None:
        """Remove one anchor's events, leaving no trace of them in the file."""
        if not os.path.exists(self.path):
            return
        with self._writing() as db:
            key = [json.dumps([file, path]), json.dumps(quote)]
            if db.execute("DELETE FROM events WHERE place = ? AND quote = ?", key).rowcount:
                # Secure deletion misses the copies that page splits leave in unused space.
                db.execute("COMMIT")
                db.execute("VACUUM")

    def is_writable(self) -> bool:
        return os.access(self.path.parent, os.W_OK) and (not self.path.exists() or os.access(self.path, os.W_OK))

    def is_busy(self) -> bool:
        """Whether another process is writing at this moment."""
        try:
            with self._connected(self._uri, 0) as db:
                db.execute("BEGIN IMMEDIATE")
        except JournalBusy:
            return True
        return False

    def verify(self) -> None:
        """Read the whole file, to find damage that an ordinary question would not meet."""
        for (finding,) in self._select("PRAGMA integrity_check(1)"):
            if finding != "ok":
                raise self._damaged(finding)

    def _select(self, query: str, *parameters: str) -> list[Any]:
        if not os.path.exists(self.path):
            return []
        with self._connected(self._uri, _READ_WAIT_SECONDS) as db:
            db.execute("BEGIN")
            return db.execute(query, parameters).fetchall() if self._has_schema(db) else []

    @contextmanager
    def _writing(self) -> Iterator["sqlite3.Connection"]:
        try:
            os.makedirs(self.path.parent, exist_ok=True)
        except OSError as error:
            raise JournalError(f"cannot create {self.path.parent}: {error.strerror}.") from None
        with self._connected(self._uri + "c", _WRITE_WAIT_SECONDS) as db:
            # A killed process still rolls back. Only a power cut can do damage, and a replay mends that, whereas
            # syncing would cost each commit of a catch-up several disk flushes.
            db.execute("PRAGMA synchronous = OFF")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            if not self._has_schema(db):
                for statement in _SCHEMA:
                    db.execute(statement)
            yield db
            db.commit()

    @contextmanager
    def _connected(self, uri: str, wait: float) -> Iterator["sqlite3.Connection"]:
        import sqlite3

        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=wait, isolation_level=None)) as db:
                yield db
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise JournalBusy(f"another process kept {self.path} busy for {wait:g} s. Try again.") from None
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                raise self._damaged(error) from None
            raise JournalError(f"cannot use {self.path}: {error}.") from None
        except UnicodeDecodeError as error:
            raise self._damaged(error) from None

    def _has_schema(self, db: "sqlite3.Connection") -> bool:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            raise JournalError(f"{self.path} was written by a newer release. Upgrade Moorline.")
        return bool(version)

    def _branch(self, stored: str) -> str | None:
        try:
            branch: str | None = json.loads(stored)
        except (ValueError, TypeError) as error:
            raise self._damaged(error) from None
        return branch

    def _damaged(self, cause: object) -> JournalDamaged:
        return JournalDamaged(f"{self.path} is damaged ({cause}). It holds no claims: run `moorline doctor --fix`.")


def _pin(db: "sqlite3.Connection", branch: str | None, commit: str, replace: bool) -> None:
    row = [json.dumps(branch), commit, time.time()]
    db.execute(f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO pins VALUES (?, ?, ?)", row)


def _row(event: AnchorEvent) -> tuple[str, str, str, str, int, str]:
    place = json.dumps([event.file, event.path])
    details = json.dumps([event.subject, event.fingerprint, event.to_file, event.to_path])
    return place, json.dumps(event.quote), event.commit, EventKind(event.kind).value, event.time, details


def _event(place: str, quote: str, commit: str, kind: str, time: int, details: str) -> AnchorEvent:
    subject, fingerprint, to_file, to_path = json.loads(details)
    to_path = None if to_path is None else tuple(to_path)
    file, path = json.loads(place)
    return AnchorEvent(
        file, tuple(path), json.loads(quote), commit, time, subject, EventKind(kind), fingerprint, to_file, to_path
    )
