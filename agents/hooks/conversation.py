"""What the hooks remember of one conversation in one worktree. It holds paths, ids and hashes, and no text.

Hooks run side by side, so each thing said is a file of its own, which only one of them can create.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from moorline.base.files import write_atomically
from moorline.base.keys import key_of
from moorline.memory.workspace import Workspace

_KEPT_SECONDS = 14 * 24 * 60 * 60


class Beginning(msgspec.Struct, frozen=True):
    """How the code and the claims stood before the agent did anything."""

    # As a record's time is written.
    at: str
    commit: str | None
    # The files that differed from the commit, each with its stamp.
    uncommitted: dict[str, str]
    # How badly the claims on those files were broken. The commit says it for the others.
    severities: dict[str, int]


class Instructed(msgspec.Struct, frozen=True):
    """How the instruction files stood."""

    cited_files: frozenset[str]
    # The keys of the lines that were wrong already.
    faults: frozenset[int]


_Note = TypeVar("_Note", Beginning, Instructed)


class Conversation:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._folder = workspace.folder.conversations / f"{key_of(f'{workspace.root} {name}'):016x}"

    def noted(self, kind: type[_Note]) -> _Note | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((self._folder / kind.__name__).read_bytes(), type=kind)
        return None

    def note(self, note: _Note) -> _Note:
        self._folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self._folder / type(note).__name__, msgspec.json.encode(note))
        return note

    def is_news(self, topic: str, subject: object) -> bool:
        """True for the first that asks, which is then to say it."""
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            self._mark(topic, subject).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def was_said(self, topic: str, subject: object) -> bool:
        return os.path.exists(self._mark(topic, subject))

    def forget(self, topic: str, subject: object) -> None:
        self._mark(topic, subject).unlink(missing_ok=True)

    def _mark(self, topic: str, subject: object) -> Path:
        return self._folder / f"{key_of(f'{topic}: {subject}'):016x}"


def forget_old_conversations(workspace: Workspace) -> None:
    import shutil

    for folder in workspace.folder.conversations.glob("*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder)
