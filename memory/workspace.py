"""What every operation starts from: a repository, its settings, its ledger and its journal."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from moorline.base.errors import StoreError
from moorline.base.report import SILENT, Reporter
from moorline.base.settings import Settings, load_settings
from moorline.git.repository import Repository
from moorline.graph.model import Entry, Item
from moorline.memory.models import Models
from moorline.retrieval.embedders.embedder import Embedder
from moorline.store.folder import OUTSIDE_GIT, StoreFolder
from moorline.store.journal import Journal
from moorline.store.ledger import Ledger
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors

_Answer = TypeVar("_Answer")


class Workspace:
    """Safe to share between threads."""

    def __init__(
        self, start: Path, reporter: Reporter = SILENT, *, one_shot: bool = False, models: Models | None = None
    ) -> None:
        self.reporter = reporter
        self.models = models or Models(start, reporter)
        self._one_shot = one_shot
        self._enter(Repository.find(start, one_shot=one_shot))

    def _enter(self, repository: Repository) -> None:
        self.repository = repository
        self.root = repository.root
        self.folder = StoreFolder(repository.store_dir)
        self.journal = Journal(repository.store_dir)
        self._local = Ledger(self.folder, lambda: self.settings().store.lock_timeout_s)
        if repository.git_dir:
            # The store from before `git init`. If it cannot be copied, `doctor` names it.
            with suppress(StoreError):
                self._local.adopt(StoreFolder(self.root / OUTSIDE_GIT))

    @property
    def ledger(self) -> Ledger:
        self._follow_the_project()
        return self._local

    def _follow_the_project(self) -> None:
        """A server outlives a rename of its folder, and `git init`."""
        if not (os.path.isdir(self.root) and os.path.isdir(self.repository.git_dir or self.root)):
            raise StoreError(f"the repository at {self.root} has been moved or deleted. Start again where it is now.")
        if self.repository.git_dir is None and os.path.lexists(self.root / ".git" / "HEAD"):
            self._enter(Repository.find(self.root, one_shot=self._one_shot))

    def settings(self) -> Settings:
        """Read afresh, so that a server follows edits."""
        return load_settings(self.root)

    def read(self, question: Callable[[Snapshot], _Answer]) -> _Answer:
        """Answer from the snapshot, rebuilding it first if it turns out to be damaged."""
        try:
            return question(self.ledger.snapshot())
        except SnapshotDamaged:
            return question(self.ledger.rebuild())

    def chosen_embedder(self, settings: Settings) -> Embedder | None:
        return self.models.chosen(settings.retrieval)

    def embedder(self, settings: Settings, warnings: list[str]) -> Embedder | None:
        return self.models.loaded(settings.retrieval, warnings)

    def vectors(self, items: Iterable[Item], snapshot: Snapshot, embedder: Embedder | None) -> "Vectors":
        from moorline.store.snapshot.publish import embed_entries

        return embed_entries((Entry(item, "", "", 0) for item in items), snapshot, embedder, self.reporter)

    def with_vectors(self, snapshot: Snapshot, embedder: Embedder | None) -> Snapshot:
        """Fill in what was written without this model, unless a writer is busy or the disk is read-only."""
        if embedder is None or not snapshot.segments:
            return snapshot
        if snapshot.model_id == embedder.model_id and not snapshot.missing_vectors:
            return snapshot
        from moorline.store.snapshot.publish import fill_vectors

        vectors = self.vectors((entry.item for entry in snapshot.entries()), snapshot, embedder)
        with suppress(StoreError), self.ledger.lock("storing vectors", wait=False, needed=False):
            latest = snapshot.reopen()
            return fill_vectors(latest.folder, latest, embedder, self.reporter, vectors)
        return snapshot

    def close(self) -> None:
        self._local.close()
        self.repository.close()
