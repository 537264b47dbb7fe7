"""The worktrees that one server answers for."""

import threading
from pathlib import Path

from moorline.base.errors import InputError, MoorlineError
from moorline.base.settings import Settings
from moorline.git.repository import Repository
from moorline.memory.workspace import Workspace
from moorline.retrieval.embedders.embedder import Embedder


class _Worktree(Workspace):
    """Borrows the home's model, so that it is loaded once."""

    def __init__(self, root: Path, home: Workspace) -> None:
        super().__init__(root, home.reporter)
        self._home = home

    def chosen_embedder(self, settings: Settings) -> Embedder | None:
        return self._home.chosen_embedder(settings)

    def embedder(self, settings: Settings, warnings: list[str]) -> Embedder | None:
        return self._home.embedder(settings, warnings)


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
            raise InputError(f"root: {error} {advice}") from None
        if found.root == self.home.root:
            return self.home
        if found.common_dir is None or found.common_dir != self.home.repository.common_dir:
            raise InputError(f"root: {written} is not in the repository that this server serves. {advice}")
        key = (found.root, found.git_dir)
        with self._lock:
            for gone in [each for each in self._worktrees if not each[0].is_dir()]:
                self._worktrees.pop(gone).close()
            if key not in self._worktrees:
                self._worktrees[key] = _Worktree(found.root, self.home)
            return self._worktrees[key]

    def close(self) -> None:
        with self._lock:
            while self._worktrees:
                self._worktrees.popitem()[1].close()
