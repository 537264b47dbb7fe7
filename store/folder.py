"""The store's folder, and the name of everything in it.

To add a file or a subfolder, add one line to `StoreFolder`. A purge deletes all that is not declared as `_Spared`,
named here or not, so a new cache cannot keep a purged secret by oversight.
"""

import os
from pathlib import Path

from moorline.base.errors import StoreError

# Its name in a project that git does not keep.
OUTSIDE_GIT = ".moorline"
# A lock and the note of who holds it. They hold no claim, and deleting one would let a second holder in.
_LOCK_SUFFIXES = (".lock", ".holder")


class _Derived:
    """A file or folder that may vanish at any moment, at the cost of speed alone."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, folder: "StoreFolder", owner: type) -> Path:
        return folder.path / self.name


class _Spared(_Derived):
    """One that a purge leaves, because it holds no claim or because its owner rewrites it."""


class StoreFolder:
    database = _Spared("claims.duckdb")
    database_log = _Spared("claims.duckdb.wal")
    new_database = _Derived("claims.new.duckdb")
    snapshot = _Spared("snapshot")
    # Stands while the snapshot lacks a write, for file systems whose clocks are too coarse to tell two writes apart.
    unpublished = _Spared("unpublished")
    # For each worktree, the index and the snapshot of its `.claims/`.
    shared = _Derived("shared")
    # An export of what `moorline share` moved out of the database, in case the new files are lost before a commit.
    before_sharing = _Derived("before-sharing.jsonl")
    journal = _Spared("journal.sqlite")
    journal_log = _Spared("journal.sqlite-journal")
    damaged_journal = _Derived("journal.damaged")
    # Verdicts, and what was learned from files on the way to them.
    cache = _Derived("cache.sqlite")
    queues = _Derived("queues.json")
    # What the last maintenance pass has dealt with.
    maintained = _Derived("maintained")
    review_page = _Derived("review.html")
    # Names a commit that took a whole budget without being finished, so that later queries do not pay for it again.
    slow_commit = _Derived("catch-up.slow")
    # What agents' hooks have said in each conversation, and why one last failed.
    conversations = _Derived("conversations")
    hook_failure = _Derived("hook.failure")
    write_lock = _Spared("write.lock")
    catch_up_lock = _Spared("catch-up.lock")
    # Stands once a query has been answered from `.claims/`.
    queried = _Spared("queried")
    embedding_lock = _Spared("embedding.lock")
    maintain_lock = _Spared("maintain.lock")
    ignore_rules = _Spared(".gitignore")

    def __init__(self, path: Path) -> None:
        self.path = path

    def maintain_report(self, request: str) -> Path:
        return self.path / f"maintain.{request}.report"

    def create(self) -> None:
        """Not its parent, which is missing only if the repository has been moved."""
        self.path.mkdir(exist_ok=True)
        if self.path.name == OUTSIDE_GIT and not os.path.lexists(self.ignore_rules):
            # For the day of `git init`.
            self.ignore_rules.write_text("*\n")

    def cannot_write(self, error: OSError) -> StoreError:
        return StoreError(f"cannot write to {self.path}: {error.strerror or error}.")

    def clear_derived(self) -> None:
        import shutil

        spared = {declared.name for declared in vars(StoreFolder).values() if isinstance(declared, _Spared)}
        for path in list(self.path.iterdir()):
            if path.name in spared or path.suffix in _LOCK_SUFFIXES:
                continue
            if path.is_dir() and not path.is_symlink():
                # Moved first, so that a process that is adding to it cannot keep it from going.
                shutil.rmtree(path.rename(path.with_name(f"{path.name}.gone")))
            else:
                path.unlink(missing_ok=True)
