"""Where the journal stands against HEAD."""

from enum import StrEnum

from msgspec import Struct

from moorline.results.document import Document


class DriftState(StrEnum):
    SYNCED = "synced"
    BEHIND = "behind"
    AHEAD = "ahead"
    DIVERGED = "diverged"
    ORPHANED = "orphaned"
    UNPINNED = "unpinned"
    SHALLOW = "shallow"


class StatusDrift(Struct, frozen=True):
    state: DriftState
    pin: str | None
    behind: int
    ahead: int
    # When the oldest unprocessed commit was made.
    oldest: str | None
    advice: str


class Unprocessed(Struct, frozen=True):
    commit: str
    subject: str
    anchored_files: tuple[str, ...]


class Standing(Document, frozen=True):
    root: str
    branch: str | None
    head: str | None
    drift: StatusDrift
    # Only when asked for.
    commits: tuple[Unprocessed, ...] | None
