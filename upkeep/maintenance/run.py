"""What the stages of one pass share. Each part is made when a stage first asks for it."""

import time
from collections.abc import Sequence
from functools import cached_property

from moorline.anchors.resolver import Resolver
from moorline.base import settings
from moorline.freshness.check import Judgement, check
from moorline.freshness.request import Detail
from moorline.freshness.subject import Subject
from moorline.graph.model import Claim, Entry
from moorline.memory.judge import request_for
from moorline.memory.workspace import Workspace
from moorline.retrieval.embedders.embedder import Embedder
from moorline.retrieval.similar.pairs import restatements
from moorline.store.snapshot.preview import Preview, borrowed
from moorline.store.snapshot.publish import salvaged
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.vectors import Vectors, text_of
from moorline.upkeep.maintenance.report import Dormant
from moorline.upkeep.maintenance.view import View


class Run:
    def __init__(self, workspace: Workspace, *, dry_run: bool) -> None:
        self.workspace = workspace
        self.dry_run = dry_run
        self.settings = workspace.settings()
        self.now = time.time()
        self.warnings: list[str] = []
        # What the snapshot stage has done, or in a dry run would have.
        self.snapshot_repaired = False
        self._judged: dict[tuple[str, int, Detail], Judgement] = {}
        self._restatements: tuple[int, list[tuple[str, str, float]]] | None = None
        self._preview: tuple[int, Snapshot] | None = None

    @cached_property
    def view(self) -> View:
        return View(self.workspace.ledger)

    def look_again(self) -> None:
        """Forget the view and all that came from it."""
        for name in ("view", "vectors", "_base"):
            vars(self).pop(name, None)
        self._judged, self._preview, self._restatements = {}, None, None

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.workspace.repository.working_tree(), None, self.workspace.reporter)

    def judged(self, entries: Sequence[Entry], detail: Detail = Detail.VERDICT) -> list[tuple[Entry, Judgement]]:
        """By the truth that each was written with, so that demotion hides a stale claim from no other stage."""
        keys = [(entry.id, len(entry.verifications), detail) for entry in entries]
        new = {key: _subject(entry) for key, entry in zip(keys, entries, strict=True) if key not in self._judged}
        request = request_for(self.workspace, self.settings, self.resolver, detail)
        self._judged.update(zip(new, check(list(new.values()), request), strict=True))
        return [(entry, self._judged[key]) for key, entry in zip(keys, entries, strict=True)]

    def unlocked(self, setting: str) -> int:
        """The setting of a stage that acts on staleness, which only a clean default branch can speak for."""
        value: int | None = getattr(self.settings.maintenance, setting)
        if value is None:
            raise Dormant(f"maintenance.{setting} is not set")
        if self._why_unsettled:
            raise Dormant(self._why_unsettled)
        return value

    @cached_property
    def _why_unsettled(self) -> str | None:
        repository = self.workspace.repository
        commit, branch = repository.head()
        if commit is None or branch is None or branch != repository.default_branch():
            return "not on the default branch"
        return "there are uncommitted changes" if self.resolver.tree.uncommitted() - {settings.FILE} else None

    @cached_property
    def embedder(self) -> Embedder | None:
        """Not loaded, unless it had to be downloaded."""
        chosen = self.workspace.chosen_embedder(self.settings)
        if chosen is None or chosen.is_available():
            return chosen
        if self.dry_run:
            self.warnings.append("A dry run downloads no embedding model, so a real one may find other duplicates.")
            return None
        return self.workspace.embedder(self.settings, self.warnings)

    @cached_property
    def vectors(self) -> Vectors | None:
        """Those of every item, if the snapshot is damaged or lacks some."""
        published, embedder = self.view.published, self.embedder
        entries = self.view.stored.values()
        if isinstance(published, str):
            vectors = salvaged(self.workspace.ledger.snapshot_folder)
        elif embedder and entries and (published.missing_vectors or published.model_id != embedder.model_id):
            vectors = borrowed(published, entries)
        else:
            return None
        if embedder:
            vectors.model_id = embedder.model_id
            texts = dict.fromkeys(filter(None, (text_of(entry.item) for entry in entries)))
            if missing := [text for text in texts if not vectors.get(text)]:
                vectors.add(missing, embedder.embed(missing, self.workspace.reporter))
        return vectors

    def snapshot(self) -> Snapshot:
        """Of the view as it now stands."""
        if self._preview is None or self._preview[0] != len(self.view.planned):
            base, altered = self._base, self.view.altered()
            self._preview = len(self.view.planned), Preview(base.folder, altered, borrowed(base, altered), base)
        return self._preview[1]

    def restatements(self) -> list[tuple[str, str, float]]:
        """Searched for again only when a claim has gone by other means than a fold."""
        pool = sum(entry.is_live or entry.folded for entry in self.view.entries.values())
        if self._restatements is None or self._restatements[0] != pool:
            self._restatements = pool, restatements(self.snapshot())
        return self._restatements[1]

    @cached_property
    def _base(self) -> Snapshot:
        if self.vectors is not None:
            return Preview(self.workspace.ledger.snapshot_folder, list(self.view.stored.values()), self.vectors)
        assert isinstance(self.view.published, Snapshot)
        return self.view.published


def _subject(entry: Entry) -> Subject:
    written = entry.as_written
    assert isinstance(written, Claim)
    return Subject.of(written, entry.verifications)
