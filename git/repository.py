"""A project's folder, and the way to its trees and its history."""

import os
import re
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from moorline.base.errors import GitError, InputError
from moorline.base.text import one_line, some
from moorline.git.backend import FOLDER, Backend, Located
from moorline.git.committed import CommitTree
from moorline.git.history import History
from moorline.git.layout import BRANCHES, Head, Layout, discover, layout_at
from moorline.git.tracked import TrackedTree
from moorline.git.tree import Tree
from moorline.git.working import FolderTree, WorkingTree

__all__ = ["Head", "Repository"]

_DAY_SECONDS = 24 * 60 * 60
_USUAL_BRANCHES = ("main", "master", "trunk", "develop")


class Repository:
    """Safe to share between threads, and to keep while other processes change the repository."""

    def __init__(self, root: Path, layout: Layout | None, one_shot: bool) -> None:
        self.root = root
        self.git_dir = layout.git_dir if layout else None
        self.common_dir = layout.common_dir if layout else None
        self.store_dir = layout.common_dir / "moorline" if layout else root / ".moorline"
        self._layout = layout
        self._one_shot = one_shot
        self._lock = threading.Lock()
        self._backends: dict[bool, Backend] = {}
        self._submodules: dict[Layout, Repository] = {}

    @classmethod
    def find(cls, start: Path, *, one_shot: bool = False) -> "Repository":
        """With `one_shot`, prefer the git command, which answers a few questions sooner than pygit2 loads."""
        return cls(*discover(start), one_shot)

    def head(self) -> Head:
        name, commit = self._follow("HEAD")
        return Head(commit, name.removeprefix(BRANCHES) if name.startswith(BRANCHES) else None)

    def working_tree(self, *, tracked: bool = False) -> Tree:
        """With `tracked`, less the files that were never added."""
        if self._layout is None:
            return FolderTree(self.root)
        if self._layout.is_bare():
            worktrees = some([str(folder) for folder in self._layout.worktrees()]) or "none yet"
            raise InputError(
                f"{self.root} holds a bare repository, so it has no files to check. "
                f"Run this in one of its worktrees ({worktrees}), or judge a commit with --at."
            )
        return (TrackedTree if tracked else WorkingTree)(self, self._layout)

    def tree_at(self, commit: str) -> Tree:
        return CommitTree(self, commit)

    def history(self) -> History | None:
        return self.backend() if self._layout else None

    def resolve_when(self, text: str) -> str | None:
        """The commit for a revision or an ISO date. None for a date before the first commit."""
        text = str(text).strip()
        if self._layout is None:
            raise InputError(f'cannot go back to "{one_line(text)}": {self.root} is not in a git repository.')
        backend = self.backend()
        if commit := backend.resolve(text):
            return commit
        latest = _last_second(text)
        if latest is None:
            hint = " This clone is shallow; `git fetch --unshallow` gets the rest." if backend.is_shallow() else ""
            raise InputError(f'"{one_line(text)}" is neither a known revision nor a date such as 2025-01-31.{hint}')
        tip = self.head().commit
        oldest = None
        for oldest in backend.walk(tip, first_parent=True) if tip else ():
            if oldest.time <= latest:
                return oldest.id
        if oldest and oldest.id in self._layout.shallow_edge():
            raise InputError(f"this shallow clone does not reach back to {text}. Run `git fetch --unshallow`.")
        return None

    def default_branch(self) -> str | None:
        """The branch that origin's HEAD names, else a local one with a customary name."""
        remote = "refs/remotes/origin/"
        name, commit = self._follow(remote + "HEAD")
        if commit and name != remote + "HEAD":
            return name.removeprefix(remote)
        return next((branch for branch in _USUAL_BRANCHES if self._follow(BRANCHES + branch)[1]), None)

    def hooks_dir(self) -> Path:
        """Where git looks for hooks. It need not exist."""
        if self.common_dir is None:
            raise InputError(f"{self.root} is not in a git repository, so it has no hooks.")
        return self.path_setting("core.hooksPath") or self.common_dir / "hooks"

    def reach(self) -> list[object]:
        """Changes when a shallow or partial clone comes to hold more of its history."""
        if self._layout is None:
            return []
        reach: list[object] = [*sorted(self._layout.shallow_edge())]
        with suppress(OSError):
            packs = os.listdir(f"{self.common_dir}/objects/pack")
            reach += sorted(name for name in packs if name.endswith(".promisor"))
        return reach

    def is_rebasing(self) -> bool:
        folders = ("rebase-merge", "rebase-apply")
        return self.git_dir is not None and any(os.path.isdir(self.git_dir / name) for name in folders)

    def close(self) -> None:
        with self._lock:
            opened: list[Backend | Repository] = [*self._backends.values(), *self._submodules.values()]
        for each in opened:
            each.close()

    def backend(self) -> Backend:
        """For the trees in this folder. Others use `history`."""
        if self._layout is None:
            raise GitError(f"{self.root} is not in a git repository")
        with self._lock:
            # A clone can turn sparse or partial while a server has it open.
            unusual = self._layout.needs_command()
            if unusual not in self._backends:
                self._backends[unusual] = _open(self._layout, unusual, self._one_shot)
            return self._backends[unusual]

    def submodule(self, path: str) -> "Repository | None":
        """The repository that is checked out at `path`, if there is one and no link leads to it."""
        if not os.path.lexists(f"{self.root}/{path}/.git"):
            return None
        folder = self.root / path
        if os.path.realpath(folder) != str(folder):
            return None
        try:
            layout = layout_at(folder)
        except GitError:
            return None
        with self._lock:
            return layout and self._submodules.setdefault(layout, Repository(folder, layout, self._one_shot))

    def path_setting(self, name: str) -> Path | None:
        value = self._settings_backend().path_setting(name)
        return self.root / value if value else None

    def user_name(self) -> str:
        return self._settings_backend().path_setting("user.name") or os.environ.get("GIT_AUTHOR_NAME", "")

    def blobs_under(self, commit: str, folder: str) -> dict[str, str]:
        """The id of each file in a commit's top-level folder, by its path within that. A link is not followed."""
        backend = self.backend()
        found = backend.locate(backend.root_tree(commit), folder)
        if not isinstance(found, Located) or found.path != folder or found.entry.mode != FOLDER:
            return {}
        return {path: entry.id for path, _, entry in backend.differences(None, found.entry.id) if entry}

    def ignore_settings(self) -> tuple[Path | None, bool]:
        excludes_file, ignore_case = self._settings_backend().ignore_settings()
        return self.root / os.path.expanduser(excludes_file) if excludes_file else None, ignore_case

    def _settings_backend(self) -> Backend:
        # Only git itself follows every kind of include and override in its settings.
        return _command(self._layout) if self._layout and _has_git() else self.backend()

    def _follow(self, name: str) -> tuple[str, str | None]:
        if self._layout is None:
            return name, None
        if not self._layout.is_reftable():
            return self._layout.follow(name)
        from moorline.git.command import CommandBackend

        return CommandBackend(self._layout).follow(name)


def _has_git() -> bool:
    name = "git.exe" if os.name == "nt" else "git"
    return any(os.access(file := os.path.join(f, name), os.X_OK) and os.path.isfile(file) for f in os.get_exec_path())


def _command(layout: Layout) -> Backend:
    from moorline.git.command import CommandBackend

    return CommandBackend(layout)


def _open(layout: Layout, needs_command: bool, prefers_command: bool) -> Backend:
    if needs_command or (prefers_command and _has_git()):
        return _command(layout)
    from moorline.git.libgit2 import Libgit2Backend

    try:
        return Libgit2Backend(layout)
    except GitError:
        if not _has_git():
            raise
        return _command(layout)


def _last_second(text: str) -> float | None:
    """The end of an ISO day, or the moment itself if a time is given. UTC unless it says otherwise."""
    if not re.match(r"\d{4}-\d\d-\d\d", text):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    start = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return start + _DAY_SECONDS - 1 if len(text) == len("2025-01-31") else start
