"""The queries of one open connection to the store."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from moorline.graph.facts import Reach, affected_by, changed_by, is_event, subject_of, type_name
from moorline.graph.model import Action, Entry, Fact, Record
from moorline.graph.redaction import redacted
from moorline.graph.replay import ByItem, Positioned, group_by_item, replay

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ROWS_AT_ONCE = 20_000
_FEW_IDS = 64
# What a record holds beside its fact is the first key of that, which needs no other schema.
_EXTRAS = '{"extras":'
_LAST_POSITIONS = """
    SELECT name, max(position)
    FROM (SELECT subject AS name, position FROM records UNION ALL SELECT affected, position FROM records)
    GROUP BY name
"""
_decode_fact = msgspec.json.Decoder(Fact).decode


class _Extras(msgspec.Struct, omit_defaults=True):
    carried: str | None = None
    author: str | None = None
    private: bool = False
    commit: str | None = None


class _WithExtras(msgspec.Struct):
    extras: _Extras


class Records:
    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self._connection = connection
        self._meta: dict[str, str] = dict(connection.execute("SELECT key, value FROM meta").fetchall())
        self.schema_version = int(self._meta["schema_version"])

    @property
    def revision(self) -> str:
        """The last position and a random token, so that no two states of any two stores share one."""
        return self._meta["revision"]

    def all(self) -> list[Record]:
        return [record for _, record in self._select("true")]

    def by_item(self, ids: list[str] | None = None) -> Iterator[tuple[str, list[Positioned]]]:
        """The records that change each of these items, or each of all. Few are in memory at once."""
        groups: ByItem = {}
        if ids is not None:
            group_by_item(dict(self._about(ids)).items(), groups)
            yield from ((item_id, groups[item_id]) for item_id in ids if item_id in groups)
            return
        ending: dict[int, list[str]] = {}
        for item_id, position in self._connection.execute(_LAST_POSITIONS).fetchall():
            ending.setdefault(position // _ROWS_AT_ONCE, []).append(item_id)
        for page in range(max(ending, default=0) + 1):
            start = page * _ROWS_AT_ONCE
            group_by_item(self._select(f"position >= {start} AND position < {start + _ROWS_AT_ONCE}"), groups)
            yield from ((item_id, groups.pop(item_id)) for item_id in ending.pop(page, ()) if item_id in groups)
            # DuckDB would keep every block that it has read. It drops them to meet a limit.
            self._connection.execute("SET memory_limit = '32MB'; RESET memory_limit")

    def of_batch(self, batch: str) -> list[Record]:
        return [record for _, record in self._select("batch = ?", batch)]

    def of_type(self, *names: str) -> list[Record]:
        # One at a time: with IN, DuckDB reads every fact before it filters.
        return [record for name in names for _, record in self._select("type = ?", str(name))]

    def reach(self, action: Action) -> Reach:
        return Reach(action, self.of_type(action))

    def counts_by_batch(self) -> list[tuple[str, str, int]]:
        return self._connection.execute("SELECT batch, type, count(*) FROM records GROUP BY ALL ORDER BY 2").fetchall()

    def entries(self) -> list[Entry]:
        return replay(self._select("true"), self.reach(Action.REVOKE))

    def entries_changed_since(self, revision: str, had: Callable[[str], object] = bool) -> list[Entry] | None:
        """None unless that revision is the one before the last write. `had` spares new items a scan for their past."""
        if not revision or revision != self._meta["parent"]:
            return None
        added = self._select(f"position > {_position(revision)}")
        ids = self._items_changed_by([record.fact for _, record in added])
        rows = dict(added + self._about([item_id for item_id in ids if had(item_id)]))
        return replay(rows.items(), self.reach(Action.REVOKE), ids)

    def _items_changed_by(self, facts: list[Fact]) -> set[str]:
        revoked = [subject_of(fact) for fact in facts if is_event(fact, Action.REVOKE)]
        undone = [record.fact for batch in revoked for record in self.of_batch(batch)]
        return {item_id for fact in (*facts, *undone) for item_id in changed_by(fact)}

    def verify(self) -> None:
        """Read every block, since DuckDB checks a block's checksum only then."""
        self._connection.execute("SELECT max(hash(records)) FROM records").fetchall()

    def append(self, records: Sequence[Record]) -> None:
        """All or nothing."""
        last = _position(self.revision)
        self._connection.execute("BEGIN")
        for start in range(0, len(records), _ROWS_AT_ONCE):
            chunk = enumerate(records[start : start + _ROWS_AT_ONCE], last + start + 1)
            # One string for all rows: binding them one by one costs a millisecond each. JSON and ids hold no tab.
            rows = "\n".join(_row(position, record) for position, record in chunk)
            self._connection.execute(
                "INSERT INTO records SELECT r[1]::BIGINT, r[2], r[3], r[4], r[5], r[6], r[7] "
                "FROM (SELECT string_split(unnest(string_split(?, chr(10))), chr(9)) AS r)",
                [rows],
            )
        revision = f"{last + len(records)}:{os.urandom(8).hex()}"
        meta = {"parent": self.revision, "revision": revision, "redacted": f"{self._first_redacted} {revision}"}
        for key, value in meta.items():
            change = (
                "UPDATE meta SET value = $2 WHERE key = $1" if key in self._meta else "INSERT INTO meta VALUES ($1, $2)"
            )
            self._connection.execute(change, [key, value])
        self._connection.execute("COMMIT")
        self._meta |= meta

    def _about(self, ids: list[str]) -> list[Positioned]:
        if not ids:
            return []
        if len(ids) <= _FEW_IDS:
            # Constants let the scan pass over rows without decoding them.
            listed, values = f"({', '.join('?' * len(ids))})", ids
        else:
            listed, values = "(SELECT unnest(string_split(?, chr(10))))", ["\n".join(ids)]
        return self._select(f"subject IN {listed}", *values) + self._select(f"affected IN {listed}", *values)

    def _select(self, condition: str, *values: str) -> list[Positioned]:
        query = f"SELECT position, fact, written_at, batch FROM records WHERE {condition}"
        rows = sorted(self._connection.execute(query, values).fetchall())
        records, first_redacted = [], self._first_redacted
        for position, body, at, batch in rows:
            record = _record(body, at, batch)
            if position < first_redacted:
                record = replace(record, fact=redacted(record.fact))
            records.append((position, record))
        return records

    @property
    def _first_redacted(self) -> int:
        """From this position on, every record was written under today's rules of redaction.

        The first release keeps no such note, so a write of its own leaves the note with an old revision.
        """
        position, _, revision = self._meta.get("redacted", "").partition(" ")
        return int(position) if position and revision == self.revision else _position(self.revision) + 1


def _position(revision: str) -> int:
    return int(revision.partition(":")[0] or 0)


def _record(body: str, at: str, batch: str) -> Record:
    if not body.startswith(_EXTRAS):
        return Record(_decode_fact(body), at, batch)
    extras = msgspec.json.decode(body, type=_WithExtras).extras
    return Record(_decode_fact(body), at, batch, extras.carried, extras.author, extras.private, extras.commit)


def _row(position: int, record: Record) -> str:
    fact = record.fact
    name = type_name(fact)
    body = msgspec.json.encode(fact).decode()
    extras = _Extras(record.carried, record.author, record.private, record.commit)
    if extras != _Extras():
        body = f"{_EXTRAS}{msgspec.json.encode(extras).decode()},{body[1:]}"
    return "\t".join((str(position), name, subject_of(fact), affected_by(fact) or "", record.batch, record.at, body))
