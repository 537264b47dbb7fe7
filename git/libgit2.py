"""The backend that asks libgit2, and the git command for an index that libgit2 cannot read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygit2
from pygit2.enums import DeltaStatus, DiffFind, FileStatus, ObjectType, RepositoryOpenFlag, SortMode

from moorline.base import limits
from moorline.base.errors import GitError
from moorline.git.backend import NOT_FETCHED, SUBMODULE, Backend, Entry, Index
from moorline.git.command import CommandBackend
from moorline.git.history import Branch, Commit
from moorline.git.layout import Layout
from moorline.git.paths import TOO_LARGE
from moorline.git.tree import Unreadable

_ADDED_THEN_DELETED = FileStatus.INDEX_NEW | FileStatus.WT_DELETED


class Libgit2Backend(Backend):
    def __init__(self, layout: Layout) -> None:
        """A GitError if libgit2 cannot open the repository."""
        super().__init__(layout)
        self._opened: pygit2.Repository | None = None
        with self._repository():
            pass

    @contextmanager
    def _repository(self) -> Iterator[pygit2.Repository]:
        with self._lock:
            self._refresh()
            with self._as_opened() as repository:
                yield repository

    @contextmanager
    def _as_opened(self) -> Iterator[pygit2.Repository]:
        """For a caller that holds the lock and has refreshed."""
        try:
            if self._opened is None:
                self._opened = pygit2.Repository(str(self.layout.root), RepositoryOpenFlag.NO_SEARCH)
            yield self._opened
        except (pygit2.GitError, KeyError, ValueError, OSError) as error:
            raise GitError(f"cannot read the repository at {self.layout.root}: {error}") from None

    def _object(self, id: str) -> tuple[str, bytes] | Unreadable:
        with self._as_opened() as repository:
            try:
                if repository.odb.read_header(id)[1] > limits.FILE_BYTES:
                    return TOO_LARGE
                kind, data = repository.odb.read(id)
            except (KeyError, ValueError):
                return NOT_FETCHED
            return ObjectType(kind).name.lower(), data

    def _name_to_id(self, revision: str) -> str | None:
        with self._repository() as repository:
            try:
                return str(repository.revparse_single(revision).id)
            except (pygit2.GitError, KeyError, ValueError):
                return None

    def _renames(self, old: str, new: str) -> dict[str, str]:
        with self._repository() as repository:
            diff = repository[old].peel(pygit2.Tree).diff_to_tree(repository[new].peel(pygit2.Tree))
            diff.find_similar(DiffFind.FIND_RENAMES)
            renamed = (delta for delta in diff.deltas if delta.status == DeltaStatus.RENAMED)
            return {os.fsdecode(delta.old_file.raw_path): os.fsdecode(delta.new_file.raw_path) for delta in renamed}

    def walk(self, tip: str, exclude: str | None = None, *, first_parent: bool = False) -> Iterator[Commit]:
        with self._repository() as repository:
            # One line of parents needs no sorting, which would read all of history before the first answer.
            walker = repository.walk(tip, SortMode.NONE if first_parent else SortMode.TOPOLOGICAL | SortMode.TIME)
            if first_parent:
                walker.simplify_first_parent()
            if exclude:
                walker.hide(exclude)
        while True:
            with self._repository():
                found = next(walker, None)
            if found is None:
                return
            commit = self.commit(str(found.id))
            if commit is None:
                raise GitError(f"this clone lacks commit {found.id}")
            yield commit

    def merge_base(self, one: str, other: str) -> str | None:
        if not (self.commit(one) and self.commit(other)):
            return None
        with self._repository() as repository:
            base = repository.merge_base(one, other)
            return str(base) if base else None

    def branches(self) -> list[Branch]:
        with self._repository() as repository:
            targets = {ref.name: ref.target for ref in repository.references.iterator()}
        return [
            Branch.of_ref(ref, str(tip))
            for ref, tip in sorted(targets.items())
            if ref.startswith(("refs/heads/", "refs/remotes/")) and isinstance(tip, pygit2.Oid)
        ]

    def index(self) -> Index:
        try:
            with self._repository() as repository:
                repository.index.read(force=True)
                return Index({row.path: Entry(int(row.mode), str(row.id)) for row in repository.index}, frozenset())
        except GitError:
            return CommandBackend(self.layout).index()

    def tracks(self, file: str) -> bool:
        try:
            with self._repository() as repository:
                repository.index.read(force=False)
                return file in repository.index
        except GitError:
            return CommandBackend(self.layout).tracks(file)

    def status(self) -> dict[str, bool]:
        try:
            with self._repository() as repository:
                found = repository.status(untracked_files="all")
                index = repository.index
                index.read(force=False)
                return {
                    path: flags != _ADDED_THEN_DELETED
                    for path, flags in found.items()
                    if not path.endswith("/") and (path not in index or index[path].mode != SUBMODULE)
                }
        except GitError:
            return CommandBackend(self.layout).status()

    def path_setting(self, name: str) -> str | None:
        with self._repository() as repository:
            return os.path.expanduser(repository.config[name] or "") or None if name in repository.config else None

    def ignore_settings(self) -> tuple[str | None, bool]:
        with self._repository() as repository:
            ignore_case = "core.ignoreCase" in repository.config and repository.config.get_bool("core.ignoreCase")
        return self.path_setting("core.excludesFile"), bool(ignore_case)

    def has_attribute(self, path: str, name: str) -> bool:
        with self._repository() as repository:
            return repository.get_attr(path, name) is True

    def close(self) -> None:
        with self._lock:
            # Not freed outright, since another thread's walk may still be using it.
            self._opened = None
