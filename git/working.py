"""The files on disk, inside git or outside it."""

import os
import time
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from moorline.base.errors import GitError
from moorline.base.paths import folders_above, is_claim_file
from moorline.git.backend import LINK, SUBMODULE, Index
from moorline.git.disk import Disk
from moorline.git.ignore import IgnoreRules, OuterRules
from moorline.git.layout import Head, Layout
from moorline.git.paths import INSIDE_GIT, NO_SUBMODULE, confine
from moorline.git.tree import Content, NoFile, Tree, Unreadable, digest_of
from moorline.git.witness import Status, Witness, digest_by_status, settled_statuses

if TYPE_CHECKING:
    from moorline.git.repository import Repository

# Past this many files asked about one by one, it is cheaper to list the whole index.
_FEW_LOOK_UPS = 8


class FolderTree:
    """A project that git does not keep, so every file counts as uncommitted."""

    is_working = True
    commit = branch = None

    def __init__(self, root: Path) -> None:
        self._root = root
        self._disk = Disk(str(root))
        self._rules = IgnoreRules.on_disk(root)

    def read(self, path: str) -> Content:
        plain = confine(path)
        return plain if isinstance(plain, Unreadable) else self._disk.read(plain)[1]

    def digest(self, path: str) -> str:
        return digest_of(self.read(path))

    def stamp(self, path: str) -> str:
        return self._disk.stamp(path)

    def names(self, folder: str) -> list[str]:
        return self._disk.listing(folder)

    def paths(self) -> list[str]:
        return list(self._files)

    def uncommitted(self) -> set[str]:
        return set(self._files)

    def is_ignored(self, path: str) -> bool:
        return any(self._rules.ignores(name, os.path.isdir(self._root / name)) for name in self._disk.names(path))

    @cached_property
    def _files(self) -> list[str]:
        return sorted(self._walk())

    def _walk(self) -> Iterator[str]:
        pending = [""]
        while pending:
            prefix = pending.pop()
            try:
                entries = list(os.scandir(self._root / prefix))
            except OSError:
                continue
            for entry in entries:
                path, is_folder = prefix + entry.name, entry.is_dir(follow_symlinks=False)
                if entry.name in (".git", ".moorline") or self._rules.ignores(path, is_folder):
                    continue
                if is_folder:
                    pending.append(path + "/")
                elif entry.is_symlink() or entry.is_file():
                    yield path


class WorkingTree:
    is_working = True

    def __init__(self, repository: "Repository", layout: Layout) -> None:
        self._repository = repository
        self._layout = layout
        self.root = str(layout.root)
        self._disk = Disk(self.root)
        self._submodules: dict[str, Tree | None] = {}
        self._looked_up: dict[str, bool] = {}
        self._began_ns = time.time_ns()
        self._statuses: dict[str, Status | None] = {}

    @property
    def commit(self) -> str | None:
        return self._head.commit

    @property
    def branch(self) -> str | None:
        return self._head.branch

    @cached_property
    def _head(self) -> Head:
        return self._repository.head()

    def read(self, path: str) -> Content:
        plain = confine(path)
        if isinstance(plain, Unreadable):
            return plain
        if self._git_folder and f"{plain}/".startswith(self._git_folder):
            return INSIDE_GIT
        real, content = self._disk.read(plain)
        if self._git_folder and f"{real}/".startswith(self._git_folder):
            return INSIDE_GIT
        if content is not NoFile.MISSING:
            return content
        try:
            return self._read_absent(real) if self._may_be_left_out(real) else content
        except GitError as error:
            return Unreadable(str(error))

    @cached_property
    def _git_folder(self) -> str | None:
        """Git's folder, if it lies in the working tree under a name of the user's choosing."""
        folder, inside = str(self._layout.common_dir), os.path.join(self.root, "")
        name = folder.removeprefix(inside).replace(os.sep, "/")
        return f"{name}/" if folder.startswith(inside) and name != ".git" else None

    def _may_be_left_out(self, path: str) -> bool:
        """A cheap test that spares most deletions a look at the index."""
        if self._layout.may_be_sparse() or ("/" in path and os.path.exists(f"{self.root}/.gitmodules")):
            return True
        # A submodule that `.gitmodules` does not list is checked out as an empty folder.
        for folder in reversed(list(folders_above(path))):
            try:
                with os.scandir(f"{self.root}/{folder}") as entries:
                    return next(entries, None) is None
            except OSError:
                continue
        return False

    def _read_absent(self, path: str) -> Content:
        entries, skipped = self._index
        for place in (*folders_above(path), path):
            if (entry := entries.get(place)) is None:
                continue
            if entry.mode == SUBMODULE:
                if place == path:
                    return NoFile.DIRECTORY if place in skipped else NoFile.MISSING
                submodule = self._submodule(place)
                return submodule.read(path[len(place) + 1 :]) if submodule else NO_SUBMODULE
            if place in skipped and entry.mode == LINK:
                return self._read_through_skipped_link(place, path)
            if place in skipped and place == path:
                return self._repository.backend().checked_out(path, entry.id)
        return NoFile.DIRECTORY if path in self._skipped_folders else NoFile.MISSING

    def _read_through_skipped_link(self, link: str, path: str) -> Content:
        """HEAD says where the link leads, but the file there may be checked out, and edited."""
        backend = self._repository.backend()
        found = backend.locate(backend.root_tree(self.commit), path) if self.commit else None
        if found is None or isinstance(found, Unreadable):
            return found or Unreadable(
                f"the link {link} is outside the sparse checkout, and leads to no committed file"
            )
        target = f"{found.path}/{found.rest}".rstrip("/")
        if any(
            self._index.entries[p].mode == LINK for p in (*folders_above(target), target) if p in self._index.entries
        ):
            return Unreadable(f"the link {link} is outside the sparse checkout, and leads to an uncommitted link")
        return self.read(target)

    def digest(self, path: str) -> str:
        return digest_by_status(f"{self.root}/{path}", lambda: digest_of(self.read(path)))

    def stamp(self, path: str) -> str:
        return self._disk.stamp(path)

    def names(self, folder: str) -> list[str]:
        names = self._disk.listing(folder)
        if self._layout.may_be_sparse() and self.commit:
            return sorted({*names, *self._repository.tree_at(self.commit).names(folder)})
        return names

    def paths(self) -> list[str]:
        entries = self._index.entries
        present = {path for path in self._status if self._is_file(path)}
        tracked = entries.keys() - self._status.keys() - set(self._submodule_paths)
        for path in self._submodule_paths:
            if submodule := self._submodule(path):
                present.update(f"{path}/{inner}" for inner in submodule.paths())
        return sorted(path for path in present | tracked if not is_claim_file(path))

    def uncommitted(self) -> set[str]:
        found = {path for path, differs in self._status.items() if differs and not is_claim_file(path)}
        if os.path.exists(f"{self.root}/.gitmodules"):
            for path in self._submodule_paths:
                found.update(f"{path}/{inner}" for inner in self._uncommitted_in(path))
        return found

    def _uncommitted_in(self, path: str) -> set[str]:
        """The files of a submodule that differ from the commit that HEAD records for it."""
        repository, tree = self._repository.submodule(path), self._submodule(path)
        if repository is None or tree is None:
            return set()
        recorded = self._repository.backend().blob_id(self.commit, path) if self.commit else None
        if tree.commit is None or tree.commit == recorded:
            return tree.uncommitted()
        backend = repository.backend()
        changes = backend.changes(recorded if recorded and backend.commit(recorded) else None, tree.commit)
        return tree.uncommitted() | {name for change in changes for name in change if name}

    def is_ignored(self, path: str) -> bool:
        return any(map(self._is_ignored, self._disk.names(path)))

    def is_plain(self, path: str) -> bool:
        """Whether it is in its plain form, and neither behind a link nor in a submodule."""
        return self._disk.names(path) == {path} and not any(map(self._submodule, folders_above(path)))

    def witness(self, plain: Collection[str]) -> Witness | None:
        """For what these paths hold or list, and whether they are ignored, as this tree has answered or will."""
        if self._layout.may_be_sparse():
            return None
        folders = {"", *(folder for path in plain for folder in folders_above(path))}
        inside = {*plain, *folders, *(os.path.join(folder, ".gitignore") for folder in folders)}
        absolute = [*(f"{self.root}/{path}" for path in inside), f"{self._layout.git_dir}/index"]
        statuses = settled_statuses(absolute, self._began_ns)
        return Witness(statuses, self._outer_rules) if statuses else None

    def bears_out(self, witness: Witness) -> bool:
        return witness.holds(self._statuses) and witness.outer_rules == self._outer_rules

    def _is_ignored(self, plain: str) -> bool:
        for folder in folders_above(plain):
            if (submodule := self._submodule(folder)) and folder in self._index.entries:
                return submodule.is_ignored(plain[len(folder) + 1 :])
        is_folder = os.path.isdir(f"{self.root}/{plain}") and not os.path.islink(f"{self.root}/{plain}")
        if not self._rules.ignores(plain, is_folder):
            return False
        if is_folder:
            return plain not in self._index.entries and plain not in self._tracked_folders
        return not self._tracks(plain)

    def _tracks(self, file: str) -> bool:
        if file not in self._looked_up:
            if len(self._looked_up) >= _FEW_LOOK_UPS:
                return file in self._index.entries
            self._looked_up[file] = self._repository.backend().tracks(file)
        return self._looked_up[file]

    def _is_file(self, path: str) -> bool:
        return os.path.isfile(f"{self.root}/{path}") or os.path.islink(f"{self.root}/{path}")

    def _submodule(self, path: str) -> Tree | None:
        if path not in self._submodules:
            repository = self._repository.submodule(path)
            self._submodules[path] = repository.working_tree() if repository else None
        return self._submodules[path]

    @cached_property
    def _index(self) -> Index:
        return self._repository.backend().index()

    @cached_property
    def _status(self) -> dict[str, bool]:
        return self._repository.backend().status()

    @cached_property
    def _submodule_paths(self) -> list[str]:
        return [path for path, entry in self._index.entries.items() if entry.mode == SUBMODULE]

    @cached_property
    def _skipped_folders(self) -> set[str]:
        return {folder for path in self._index.skipped for folder in folders_above(path)}

    @cached_property
    def _tracked_folders(self) -> set[str]:
        return {folder for path in self._index.entries for folder in folders_above(path)}

    @cached_property
    def _rules(self) -> IgnoreRules:
        return IgnoreRules.on_disk(self._layout.root, self._outer_rules)

    @cached_property
    def _outer_rules(self) -> OuterRules:
        excludes_file, ignore_case = self._repository.ignore_settings()
        settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        personal = excludes_file or Path(settings, "git", "ignore")
        return OuterRules.of_files([personal, self._layout.common_dir / "info" / "exclude"], ignore_case)
