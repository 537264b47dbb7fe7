"""A commit, read from git's objects."""

import posixpath
from functools import cached_property
from typing import TYPE_CHECKING

from moorline.base.errors import GitError
from moorline.git.backend import FOLDER, SUBMODULE, Backend, Located
from moorline.git.ignore import IgnoreRules
from moorline.git.paths import NO_SUBMODULE, confine
from moorline.git.tree import Content, NoFile, Unreadable, digest_of

if TYPE_CHECKING:
    from moorline.git.repository import Repository


class CommitTree:
    is_working = False
    branch = None

    def __init__(self, repository: "Repository", commit: str) -> None:
        self._repository = repository
        self.commit = commit

    @cached_property
    def _backend(self) -> Backend:
        return self._repository.backend()

    @cached_property
    def _root_tree(self) -> str:
        return self._backend.root_tree(self.commit)

    def read(self, path: str) -> Content:
        plain = confine(path)
        if isinstance(plain, Unreadable):
            return plain
        try:
            backend = self._backend
            found = backend.locate(self._root_tree, plain)
            if not isinstance(found, Located):
                return NoFile.MISSING if found is None else found
            if found.rest:
                submodule = self._repository.submodule(found.path)
                return submodule.tree_at(found.entry.id).read(found.rest) if submodule else NO_SUBMODULE
            if found.entry.mode in (FOLDER, SUBMODULE):
                return NoFile.DIRECTORY
            return backend.checked_out(found.path, found.entry.id)
        except GitError as error:
            return Unreadable(str(error))

    def digest(self, path: str) -> str:
        return digest_of(self.read(path))

    def stamp(self, path: str) -> str:
        return ""

    def paths(self) -> list[str]:
        paths = []
        for path, _, entry in self._backend.differences(None, self._root_tree):
            if entry is None or entry.mode != SUBMODULE:
                paths.append(path)
            elif (submodule := self._repository.submodule(path)) and submodule.backend().commit(entry.id):
                paths += [f"{path}/{inner}" for inner in submodule.tree_at(entry.id).paths()]
        return sorted(paths)

    def names(self, folder: str) -> list[str]:
        try:
            found = self._backend.locate(self._root_tree, folder)
            if not isinstance(found, Located):
                return []
            if found.entry.mode == SUBMODULE and (submodule := self._repository.submodule(found.path)):
                return submodule.tree_at(found.entry.id).names(found.rest)
            return sorted(self._backend.listing(found.entry.id)) if found.entry.mode == FOLDER else []
        except GitError:
            return []

    def uncommitted(self) -> set[str]:
        return set()

    def is_ignored(self, path: str) -> bool:
        return self._rules.ignores(path) and self.read(path) is NoFile.MISSING

    @cached_property
    def _rules(self) -> IgnoreRules:
        def file_of(folder: str) -> bytes:
            return data if isinstance(data := self.read(posixpath.join(folder, ".gitignore")), bytes) else b""

        return IgnoreRules(file_of)
