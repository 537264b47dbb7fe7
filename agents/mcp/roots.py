"""The worktrees that one server answers for."""

import threading
from pathlib import Path

from moorline.base.errors import InputError, MoorlineError, Problem
from moorline.git.repository import Repository
from moorline.memory.workspace import Workspace


class Roots:
    def __init__(self, home: Workspace) -> None:
        self.home = home
        self._lock = threading.Lock()
        self._worktrees: dict[tuple[Path, Path | None], Workspace] = {}

    def workspace(self, written: str) -> Workspace:
        """Looked up afresh, as worktrees come and go while the server runs."""
        if not written.strip():
            return self.home
        advice = f"Give the path of a worktree of {self.home.root}, or leave `root` out."
        try:
            found = Repository.find(self.home.root / written.strip())
        except MoorlineError as error:
            raise InputError(Problem("root", f"{error} {advice}")) from None
        if found.root == self.home.root:
            return self.home
        if found.common_dir is None or found.common_dir != self.home.repository.common_dir:
            raise InputError(Problem("root", f"{written} is not in the repository that this server serves. {advice}"))
        key = (found.root, found.git_dir)
        with self._lock:
            for gone in [(root, git_dir) for root, git_dir in self._worktrees if not root.is_dir()]:
                self._worktrees.pop(gone).close()
            if key not in self._worktrees:
                self._worktrees[key] = Workspace(found.root, self.home.reporter, models=self.home.models)
            return self._worktrees[key]

    def close(self) -> None:
        with self._lock:
            while self._worktrees:
                self._worktrees.popitem()[1].close()
