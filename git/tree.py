"""The one interface through which code is read, whether from the working tree or from a commit."""

from enum import Enum
from typing import NamedTuple, Protocol

from xxhash import xxh3_64_hexdigest


class NoFile(Enum):
    MISSING = "missing"
    DIRECTORY = "directory"


class Unreadable(NamedTuple):
    reason: str


Content = bytes | NoFile | Unreadable


def digest_of(content: Content) -> str:
    return xxh3_64_hexdigest(content) if isinstance(content, bytes) else repr(content)


class Tree(Protocol):
    """Paths are relative to the root, with forward slashes. A tree serves one request, and may cache for it."""

    @property
    def commit(self) -> str | None:
        """The commit itself, or the working tree's HEAD. None outside git and before the first commit."""

    @property
    def branch(self) -> str | None:
        """The branch that the working tree has checked out, if any."""

    @property
    def is_working(self) -> bool: ...

    def read(self, path: str) -> Content:
        """Never blocks, raises, or reads outside the repository."""

    def digest(self, path: str) -> str:
        """Of what `read` gives. A file that this process has hashed before may be known by its change time."""

    def stamp(self, path: str) -> str:
        """Changes when the file does, without reading it. Empty if there is none, and in a commit."""

    def paths(self) -> list[str]:
        """Every file, sorted. In the working tree: tracked or untracked, present, and not ignored."""

    def names(self, folder: str) -> list[str]:
        """What is directly in a folder, sorted, whether git ignores it or not. Empty if there is no such folder."""

    def uncommitted(self) -> set[str]:
        """Files that differ from `commit`: modified, added, deleted, or untracked and not ignored."""

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores the file, or the one that it links to, and does not track it. It need not exist."""
