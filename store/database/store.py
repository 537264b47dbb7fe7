"""The claims database: one DuckDB file, opened briefly and only under the caller's lock.

DuckDB lets a reader in one process lock out a writer in another, so nothing slow happens while it is open.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from moorline.base.errors import StoreError
from moorline.base.files import rename_durably
from moorline.graph.model import Record
from moorline.store.database import migrations
from moorline.store.folder import StoreFolder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from moorline.store.database.records import Records

_CONFIG = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "enable_external_access": "false",
    # So that a newer DuckDB leaves a file that an older one still opens.
    "storage_compatibility_version": "v1.2.0",
    # The default of 256 kB would make the smallest store several megabytes.
    "default_block_size": "16384",
    "threads": "1",
}


class Store:
    def __init__(self, folder: StoreFolder) -> None:
        self.path = folder.database
        self._snapshot_folder = folder.snapshot
        self._aside = folder.new_database
        self._files = (str(self.path), _log_of(self.path))

    def exists(self) -> bool:
        """Raises StoreError if it has been lost, rather than letting that pass for an empty memory."""
        if os.path.lexists(self.path):
            return True
        # Asked again, because a first write may have made both in the meantime.
        if os.path.lexists(self._snapshot_folder) and not os.path.lexists(self.path):
            raise StoreError(f"the store {self.path} is missing, though its snapshot is there. {self._remedy}")
        return False

    @property
    def _remedy(self) -> str:
        return f"Restore it from a backup, or move {self.path.parent} aside and import an export."

    def signature(self) -> str:
        """Changes whenever the file does, and costs no connection."""
        parts = [str(len(migrations.MIGRATIONS))]
        for path in self._files:
            try:
                status = os.stat(path)
            except OSError:
                continue
            parts.append(f"{status.st_size},{status.st_mtime_ns}")
        return " ".join(parts)

    @contextmanager
    def reading(self) -> Iterator["Records"]:
        """Leaves the file as it is. An older store is read from a migrated copy."""
        with self._connected(self.path, read_only=True) as connection:
            records = self._records(connection)
            if records.schema_version == len(migrations.MIGRATIONS):
                yield records
                return
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, self.path.name)
            self._migrate_into(copy, records.schema_version)
            with self._connected(copy, read_only=True) as connection:
                yield self._records(connection)

    @contextmanager
    def writing(self) -> Iterator["Records"]:
        if not self.exists():
            self.replace([])
        with self._connected(self.path) as connection:
            records = self._records(connection)
            if records.schema_version == len(migrations.MIGRATIONS):
                yield records
                return
        with self._built_aside() as aside:
            self._migrate_into(aside, records.schema_version)
        with self._connected(self.path) as connection:
            yield self._records(connection)

    def replace(self, records: Sequence[Record]) -> None:
        """Swap in a new file that holds only these records, so that no freed block keeps a trace of any other."""
        with self._built_aside() as aside, self._connected(aside) as connection:
            migrations.migrate(connection, 0)
            self._records(connection).append(records)

    @contextmanager
    def _built_aside(self) -> Iterator[Path]:
        self._remove_aside()
        try:
            yield self._aside
            if self.exists() and os.path.exists(_log_of(self.path)):
                with self._connected(self.path) as connection:
                    connection.execute("CHECKPOINT")
            # DuckDB keeps its log when it cannot fold it into the file, as on a full disk.
            if os.path.exists(_log_of(self._aside)):
                raise StoreError(f"cannot finish writing {self._aside}. Is the disk full? The store is as it was.")
            # It would otherwise be replayed into the new file.
            Path(_log_of(self.path)).unlink(missing_ok=True)
            rename_durably(self._aside, self.path)
        except OSError as error:
            raise StoreError(f"cannot write {self.path}: {error.strerror}. The store is as it was.") from None
        finally:
            self._remove_aside()

    def _remove_aside(self) -> None:
        for path in (self._aside, _log_of(self._aside)):
            with suppress(OSError):
                os.unlink(path)

    def _migrate_into(self, copy: Path, version: int) -> None:
        import shutil

        shutil.copyfile(self.path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(_log_of(self.path), _log_of(copy))
        with self._connected(copy) as connection:
            migrations.migrate(connection, version)

    def _records(self, connection: "DuckDBPyConnection") -> "Records":
        from moorline.store.database.records import Records

        try:
            records = Records(connection)
        except (KeyError, ValueError) as error:
            raise self._damaged(error) from None
        if records.schema_version > len(migrations.MIGRATIONS):
            raise StoreError(
                f"{self.path} was written by a newer release (schema version {records.schema_version}; this one knows "
                f"{len(migrations.MIGRATIONS)}). It was left untouched. Upgrade Moorline."
            )
        return records

    @contextmanager
    def _connected(self, path: Path, *, read_only: bool = False) -> Iterator["DuckDBPyConnection"]:
        import duckdb
        import msgspec

        try:
            with closing(duckdb.connect(str(path), read_only=read_only, config=dict(_CONFIG))) as connection:
                # In a notebook or a shell, a slow query would draw one on standard output.
                connection.execute("SET enable_progress_bar = false")
                yield connection
        except (duckdb.Error, msgspec.DecodeError, UnicodeError) as error:
            raise self._explained(error) from None
        except RuntimeError as error:
            # DuckDB reports Ctrl-C this way.
            if "interrupted" in str(error).lower():
                raise KeyboardInterrupt from None
            raise

    def _explained(self, error: Exception) -> StoreError:
        cause = str(error).strip().splitlines()[0]
        lowered = cause.lower()
        if "lock" in lowered.replace("block", "") or "different configuration" in lowered:
            return StoreError(f"another program has {self.path} open. Close it and try again. ({cause})")
        if any(clue in lowered for clue in ("no space", "too large", "quota", "permission", "read-only", "memory")):
            return StoreError(f"cannot use {self.path}: {cause}")
        if "newer version" in lowered:
            return StoreError(f"{self.path} was written by a newer release. It was left untouched. Upgrade Moorline.")
        return self._damaged(cause)

    def _damaged(self, cause: object) -> StoreError:
        return StoreError(f"the store {self.path} is corrupt ({cause}). It was kept as it is. {self._remedy}")


def _log_of(path: Path) -> str:
    return f"{path}.wal"


def load_engine() -> None:
    """Import DuckDB now, rather than at the first connection."""
    import duckdb  # noqa: F401
