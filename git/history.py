"""What Moorline asks of git's history. `libgit2.py` and `command.py` both answer it."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    # The committer's time, in seconds since the epoch.
    time: int
    subject: str


class Change(NamedTuple):
    """One file's change. `old` is None for an addition, `new` for a deletion; they differ in a rename."""

    old: str | None
    new: str | None


class Branch(NamedTuple):
    """`remote` is empty for a local one."""

    remote: str
    name: str
    tip: str

    @classmethod
    def of_ref(cls, ref: str, tip: str) -> "Branch":
        _, kind, rest = ref.split("/", 2)
        remote, _, name = rest.partition("/") if kind == "remotes" else ("", "", rest)
        return cls(remote, name, tip)

    def __str__(self) -> str:
        return f"{self.remote}/{self.name}" if self.remote else self.name


class History(Protocol):
    """Commit arguments are full ids. A failure of git itself is a GitError."""

    def resolve(self, revision: str) -> str | None:
        """The commit that a revision names, or None. The revision is a user's text, never an option."""

    def commit(self, commit: str) -> Commit | None:
        """None if this clone lacks it. At a shallow clone's edge, `parents` is empty."""

    def blob_id(self, commit: str, path: str) -> str | None:
        """The id of what stands at `path`, to compare versions without reading them."""

    def changes(self, old: str | None, new: str, *, renames: bool = False) -> list[Change]:
        """The files that differ between two commits. With no `old`, every file is an addition."""

    def walk(self, tip: str, exclude: str | None = None, *, first_parent: bool = False) -> Iterator[Commit]:
        """Commits reachable from `tip` and not from `exclude`, newest first."""

    def merge_base(self, one: str, other: str) -> str | None: ...

    def is_ancestor(self, ancestor: str, descendant: str) -> bool:
        """True for the same commit, and False if this clone lacks either."""

    def branches(self) -> list[Branch]:
        """Local and remote-tracking ones, without aliases such as `origin/HEAD`."""

    def is_shallow(self) -> bool: ...

    def close(self) -> None: ...
