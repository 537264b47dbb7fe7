"""The store's schema, as the steps that build it. A released step never changes; a new version adds one."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Migration = Callable[["DuckDBPyConnection"], None]


def _version_1(connection: "DuckDBPyConnection") -> None:
    connection.execute("CREATE TABLE meta (key VARCHAR NOT NULL, value VARCHAR NOT NULL)")
    connection.execute("INSERT INTO meta VALUES ('schema_version', '0'), ('revision', ''), ('parent', '')")
    connection.execute(
        """
        CREATE TABLE records (
            position BIGINT NOT NULL,
            type VARCHAR NOT NULL,      -- the fact's type, or for an event its action
            subject VARCHAR NOT NULL,
            affected VARCHAR NOT NULL,  -- a second item whose state the fact changes, or ''
            batch VARCHAR NOT NULL,
            written_at VARCHAR NOT NULL,
            fact VARCHAR NOT NULL       -- JSON
        )
        """
    )


MIGRATIONS: list[Migration] = [_version_1]


def migrate(connection: "DuckDBPyConnection", version: int) -> None:
    """Bring a store from `version` to the newest. Only ever run on a copy."""
    for step in MIGRATIONS[version:]:
        step(connection)
    connection.execute("UPDATE meta SET value = ? WHERE key = 'schema_version'", [str(len(MIGRATIONS))])
