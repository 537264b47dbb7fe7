"""Answers kept between processes, under keys made from all that they depend on.

The file may be deleted, damaged, locked or unwritable at any moment. That costs only speed, so nothing here raises.
"""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
from xxhash import xxh3_64_digest, xxh3_128_digest

from moorline.base import limits

if TYPE_CHECKING:
    import sqlite3

_Answer = TypeVar("_Answer")
_WAIT_SECONDS = 0.05
_KEYS_AT_ONCE = 500
_CHECKSUM_BYTES = 8
# The code that answers come from.
_PACKAGES = ("anchors", "base", "freshness", "git", "grammars", "wording")


def key_for(*parts: object) -> bytes:
    """The parts are plain data. Another installation of Moorline gives other keys."""
    try:
        encoded = msgspec.msgpack.encode(parts)
    except UnicodeEncodeError:
        # A file's name need not be valid Unicode.
        encoded = ascii(parts).encode()
    return xxh3_128_digest(_installation() + encoded)


class Cache:
    """Safe to share between threads. When it is full, the older half goes."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def get(self, keys: Collection[bytes], shape: type[_Answer]) -> dict[bytes, _Answer]:
        found: dict[bytes, _Answer] = {}
        if not keys or not self._file.exists():
            return found
        decoder, listed = msgspec.msgpack.Decoder(shape), list(keys)
        with suppress(_Failed), self._connection() as database:
            for start in range(0, len(listed), _KEYS_AT_ONCE):
                batch = listed[start : start + _KEYS_AT_ONCE]
                query = f"select key, value from answers where key in ({','.join('?' * len(batch))})"
                for key, value in database.execute(query, batch):
                    checksum, encoded = value[:_CHECKSUM_BYTES], value[_CHECKSUM_BYTES:]
                    if checksum == xxh3_64_digest(key + encoded):
                        found[key] = decoder.decode(encoded)
        return found

    def put(self, answers: Mapping[bytes, object]) -> None:
        rows = []
        for key, answer in answers.items():
            with suppress(UnicodeEncodeError):
                encoded = msgspec.msgpack.encode(answer)
                rows.append((key, xxh3_64_digest(key + encoded) + encoded))
        if not rows or not self._file.parent.is_dir():
            return
        with suppress(_Failed), self._connection() as database, database:
            database.execute("pragma synchronous = off")
            database.execute("create table if not exists answers (key blob unique, value blob)")
            database.executemany("insert or replace into answers values (?, ?)", rows)
            while _bytes_used(database) > limits.CACHE_BYTES:
                database.execute("delete from answers where rowid <= (select avg(rowid) from answers)")

    def remember(self, key: bytes, shape: type[_Answer], work_out: Callable[[], _Answer]) -> _Answer:
        known = self.get([key], shape)
        if key not in known:
            known[key] = work_out()
            self.put(known)
        return known[key]

    @contextmanager
    def _connection(self) -> "Iterator[sqlite3.Connection]":
        """One for each use, so that none outlives a purge."""
        import sqlite3

        try:
            with closing(sqlite3.connect(self._file, timeout=_WAIT_SECONDS)) as database:
                yield database
        except sqlite3.OperationalError as error:
            raise _Failed from error
        except (sqlite3.Error, TypeError, msgspec.DecodeError) as error:
            with suppress(OSError):
                self._file.unlink()
            raise _Failed from error


class _Failed(Exception):
    pass


def _bytes_used(database: "sqlite3.Connection") -> int:
    names = ("page_count", "freelist_count", "page_size")
    pages, free, page_size = (int(database.execute(f"pragma {name}").fetchone()[0]) for name in names)
    return (pages - free) * page_size


@cache
def _installation() -> bytes:
    """Changes with any of our files, and when a package is installed beside the parser."""
    specs = [find_spec(f"moorline.{package}") for package in _PACKAGES]
    pending = [os.path.dirname(spec.origin) for spec in specs if spec and spec.origin]
    parser = find_spec("tree_sitter")
    stamps = [os.stat(Path(parser.origin).parents[1]).st_mtime_ns] if parser and parser.origin else []
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.is_file():
                    stamps.append(entry.stat().st_mtime_ns)
                elif entry.name != "__pycache__":
                    pending.append(entry.path)
    return xxh3_64_digest(msgspec.msgpack.encode(sorted(stamps)))
