"""What every operation starts from: a repository, its settings, its ledger and its journal."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from moorline.base.cache import Cache
from moorline.base.errors import InputError, StoreError
from moorline.base.paths import CLAIMS_FOLDER
from moorline.base.report import SILENT, Reporter
from moorline.base.settings import Settings, load_settings
from moorline.git.repository import Repository
from moorline.git.tree import Unreadable
from moorline.graph.model import Entry, Item
from moorline.memory.models import Models
from moorline.retrieval.embedders.embedder import Embedder
from moorline.store.folder import OUTSIDE_GIT, StoreFolder
from moorline.store.journal import Journal
from moorline.store.ledger import Ledger
from moorline.store.shared.files import holds_records, is_ours
from moorline.store.shared.ledger import SharedLedger
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors

_Answer = TypeVar("_Answer")
# About a second's work.
_MOST_EMBEDDED_WHILE_WAITING = 256
_LINKED = "linked."


class Workspace:
    """Safe to share between threads."""

    def __init__(
        self, start: Path, reporter: Reporter = SILENT, *, one_shot: bool = False, models: Models | None = None
    ) -> None:
        self.start = start.absolute()
        self.reporter = reporter
        self.models = models or Models(start, reporter)
        self._one_shot = one_shot
        self._enter(Repository.find(start, one_shot=one_shot))

    def _enter(self, repository: Repository) -> None:
        self.repository = repository
        self.root = repository.root
        self.folder = StoreFolder(repository.store_dir)
        self.cache = Cache(self.folder.cache)
        self.journal = Journal(repository.store_dir)
        self._local = Ledger(self.folder, lambda: self.settings().store.lock_timeout_s)
        self.shared_ledger = SharedLedger(self._local, self.root, _worktree_name(repository), self._author)
        if repository.git_dir and not self.shared_ledger.claims.exists():
            # The store from before `git init`. If it cannot be copied, `doctor` names it.
            with suppress(StoreError):
                self._local.adopt(StoreFolder(self.root / OUTSIDE_GIT))

    @property
    def ledger(self) -> Ledger | SharedLedger:
        """Chosen afresh, since a pull or a switch can bring the folder or take it away."""
        return self.shared_ledger if self.is_shared() else self._local

    def is_shared(self) -> bool:
        self._follow_the_project()
        return self.shared_ledger.claims.exists()

    def ledger_for_writing(self) -> Ledger | SharedLedger:
        """On a branch from before the memory was shared, a write begins the folder, to be merged with the rest."""
        if not self.is_shared() and os.path.isdir(self.folder.shared) and self.branch_that_shares():
            return self.shared_ledger
        return self.ledger

    def branch_that_shares(self) -> str | None:
        """The default branch, if it has the folder and is not the one checked out."""
        branch, history = self.repository.default_branch(), self.repository.history()
        if branch is None or history is None or branch == self.repository.head().branch:
            return None
        tip = history.resolve(f"refs/heads/{branch}") or history.resolve(f"refs/remotes/origin/{branch}")
        return branch if tip and is_ours(self.repository.blobs_under(tip, CLAIMS_FOLDER)) else None

    def forget_removed_worktrees(self) -> None:
        """Agents make and remove many, and each has an index."""
        import shutil

        common = self.repository.common_dir
        for index in self.folder.shared.glob(f"{_LINKED}*"):
            if common and not (common / "worktrees" / index.name.removeprefix(_LINKED)).exists():
                shutil.rmtree(index, ignore_errors=True)

    def _author(self) -> str:
        return self.repository.user_name() if self.repository.git_dir else ""

    def _follow_the_project(self) -> None:
        """A server outlives a rename of its folder, and `git init`."""
        if not (os.path.isdir(self.root) and os.path.isdir(self.repository.git_dir or self.root)):
            raise StoreError(f"the repository at {self.root} has been moved or deleted. Start again where it is now.")
        if self.repository.git_dir is None and os.path.lexists(self.root / ".git" / "HEAD"):
            self._enter(Repository.find(self.root, one_shot=self._one_shot))

    def settings(self) -> Settings:
        """Read afresh, so that a server follows edits."""
        return load_settings(self.root)

    def read(self, question: Callable[[Snapshot], _Answer], at: str | None = None) -> _Answer:
        """Answer from the snapshot, or from the `.claims/` of the commit `at`. A damaged one is first rebuilt."""
        try:
            return question((self.snapshot_at(at) if at else None) or self.ledger.snapshot())
        except SnapshotDamaged:
            rebuilt = self.ledger.rebuild()
            return question((self.snapshot_at(at) if at else None) or rebuilt)

    def snapshot_at(self, commit: str) -> Snapshot | None:
        """The memory that a commit shares, with this clone's private claims. None if it has no `.claims/`."""
        blobs = self.repository.blobs_under(commit, CLAIMS_FOLDER)
        if not is_ours(blobs):
            return None

        def read(name: str) -> bytes:
            data = self.repository.backend().blob(blobs[name])
            if isinstance(data, Unreadable):
                raise InputError(f"{data.reason}.")
            return data

        return self.shared_ledger.snapshot_of({name: blobs[name] for name in filter(holds_records, blobs)}, read)

    def chosen_embedder(self, settings: Settings) -> Embedder | None:
        return self.models.chosen(settings.retrieval)

    def embedder(self, settings: Settings, warnings: list[str]) -> Embedder | None:
        return self.models.loaded(settings.retrieval, warnings)

    def vectors(self, items: Iterable[Item], snapshot: Snapshot, embedder: Embedder | None) -> "Vectors":
        from moorline.store.snapshot.publish import embed_entries

        return embed_entries((Entry(item, "", "", 0) for item in items), snapshot, embedder, self.reporter)

    def with_vectors(self, snapshot: Snapshot, embedder: Embedder | None) -> Snapshot:
        """Fill in what was written without this model, unless a writer is busy or the disk is read-only.

        A shared memory can lack thousands after any pull. So many are left to `memory/embedding.py`.
        """
        return snapshot if self.lacks_many_vectors(snapshot, embedder) else self.with_all_vectors(snapshot, embedder)

    def lacks_many_vectors(self, snapshot: Snapshot, embedder: Embedder | None) -> bool:
        return _lacking(snapshot, embedder) > _MOST_EMBEDDED_WHILE_WAITING and self.is_shared()

    def with_all_vectors(self, snapshot: Snapshot, embedder: Embedder | None) -> Snapshot:
        # A commit's snapshot is not kept, so it has no file to add to.
        if embedder is None or not _lacking(snapshot, embedder) or not snapshot.manifest.segments:
            return snapshot
        from moorline.store.snapshot.publish import fill_vectors

        vectors = self.vectors((entry.item for entry in snapshot.entries()), snapshot, embedder)
        with suppress(StoreError), self.ledger.lock("storing vectors", wait=False, needed=False):
            latest = snapshot.reopen()
            return fill_vectors(latest.folder, latest, embedder, self.reporter, vectors)
        return snapshot

    def close(self) -> None:
        self._local.close()
        self.shared_ledger.close()
        self.repository.close()


def _worktree_name(repository: Repository) -> str:
    git_dir = repository.git_dir
    return _LINKED + git_dir.name if git_dir and git_dir != repository.common_dir else "main"


def _lacking(snapshot: Snapshot, embedder: Embedder | None) -> int:
    if embedder is None:
        return 0
    return snapshot.missing_vectors if snapshot.model_id == embedder.model_id else len(snapshot.flags)
