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
from moorline.retrieval.similar.likeness import Likeness, likeness
from moorline.retrieval.similar.pairs import EXHAUSTIVE_UP_TO
from moorline.store.snapshot.marks import rows_unlike
from moorline.store.snapshot.preview import Preview, borrowed
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.vectors import Vectors, text_of
from moorline.upkeep.maintenance import memo
from moorline.upkeep.maintenance.agenda import could_fold, is_timed, is_unsettled, picked
from moorline.upkeep.maintenance.memo import Memo, tree_key
from moorline.upkeep.maintenance.report import Dormant
from moorline.upkeep.maintenance.view import View


class Run:
    def __init__(self, workspace: Workspace, earlier: Memo | None, *, dry_run: bool) -> None:
        self.workspace = workspace
        self.dry_run = dry_run
        self.settings = workspace.settings()
        self.now = time.time()
        self.warnings: list[str] = []
        # What the snapshot stage has done, or in a dry run would have.
        self.snapshot_repaired = False
        self._memo = earlier
        self._judged: dict[tuple[str, int, Detail], Judgement] = {}
        self._likeness: tuple[int, Likeness] | None = None
        self._preview: tuple[int, Snapshot] | None = None

    @cached_property
    def view(self) -> View:
        return View(self.workspace.ledger, self._memo.marks if self._memo else None)

    def look_again(self) -> None:
        """Forget the view and all that came from it."""
        for name in ("view", "vectors", "changed", "_base", "_timed", "_unsettled"):
            vars(self).pop(name, None)
        self._judged, self._preview, self._likeness = {}, None, None

    @cached_property
    def changed(self) -> list[int] | None:
        """The rows of the view that were written since the last pass. None if all must be looked at."""
        if self._memo is None or self.vectors is not None or self._memo.model_id != self.view.stored.model_id:
            return None
        return rows_unlike(self.view.stored, self._memo.marks)

    def unaudited(self, view: View) -> list[int] | None:
        """The rows of a later view that the last pass did not find sound. None for all."""
        return rows_unlike(view.stored, self._memo.marks) if self._memo else None

    def timed(self) -> list[Entry]:
        """The live claims that a stage may have work for, whatever the code says."""
        return self.view.claims({*self._timed, *self.view.altered})

    @cached_property
    def _timed(self) -> list[str]:
        earlier = self._memo.timed if self._memo else ()
        return picked(self.view.stored, self.changed, earlier, lambda entries: list(filter(is_timed, entries)))

    def unsettled(self) -> list[tuple[Entry, Judgement]]:
        """The live claims whose code is not simply where and what it was."""
        return self.judged(self.view.claims(self._unsettled))

    @cached_property
    def _unsettled(self) -> list[str]:
        def pick(entries: list[Entry]) -> list[Entry]:
            judged = zip(entries, self._check(entries, Detail.VERDICT), strict=True)
            kept = [(entry, judgement) for entry, judgement in judged if is_unsettled(judgement)]
            self._judged.update((_key(entry, Detail.VERDICT), judgement) for entry, judgement in kept)
            return [entry for entry, _ in kept]

        judged_tree = self._tree_key
        if self._memo and self._memo.tree_key == judged_tree:
            return picked(self.view.stored, self.changed, self._memo.unsettled, pick)
        return picked(self.view.stored, None, (), pick)

    @cached_property
    def _tree_key(self) -> int:
        return tree_key(self.resolver.tree, self.settings.freshness)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.workspace.repository.working_tree(), None, self.workspace.reporter)

    def judged(self, entries: Sequence[Entry], detail: Detail = Detail.VERDICT) -> list[tuple[Entry, Judgement]]:
        new = [entry for entry in entries if _key(entry, detail) not in self._judged]
        self._judged.update(zip((_key(entry, detail) for entry in new), self._check(new, detail), strict=True))
        return [(entry, self._judged[_key(entry, detail)]) for entry in entries]

    def _check(self, entries: Sequence[Entry], detail: Detail) -> list[Judgement]:
        return check(list(map(_subject, entries)), request_for(self.workspace, self.settings, self.resolver, detail))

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
        stored, embedder = self.view.stored, self.embedder
        is_lacking = embedder and stored.segments and (stored.missing_vectors or stored.model_id != embedder.model_id)
        if not (self.view.fault or is_lacking):
            return None
        texts = dict.fromkeys(filter(None, (text_of(entry.item) for entry in self.view.entries())))
        vectors = Vectors(embedder.model_id if embedder else stored.model_id)
        vectors.borrow(texts, stored.segments)
        missing = [text for text in texts if not vectors.get(text)]
        if embedder and missing:
            vectors.add(missing, embedder.embed(missing, self.workspace.reporter))
        return vectors

    def snapshot(self) -> Snapshot:
        """Of the view as it now stands."""
        if self._preview is None or self._preview[0] != len(self.view.planned):
            base, altered = self._base, list(self.view.altered.values())
            self._preview = len(self.view.planned), Preview(base.folder, altered, borrowed(base, altered), base)
        return self._preview[1]

    @cached_property
    def _base(self) -> Snapshot:
        stored = self.view.stored
        return stored if self.vectors is None else Preview(stored.folder, list(stored.entries()), self.vectors)

    @property
    def searches_all(self) -> bool:
        """Whether `likeness` is of all claims, rather than of the changed ones and the restatements known before."""
        return self.changed is None or len(self.changed) > EXHAUSTIVE_UP_TO

    def likeness(self) -> Likeness:
        """A claim that goes may have hidden a pair from the search. A large store is still searched only once."""
        is_small = self.view.stored.live_claims < memo.FEWEST_CLAIMS
        gone = sum(not entry.is_live for entry in self.view.altered.values()) if is_small else 0
        if self._likeness is None or self._likeness[0] != gone:
            self._likeness = gone, likeness(self.snapshot()) if self.searches_all else self._likeness_of_changed()
        return self._likeness[1]

    def _likeness_of_changed(self) -> Likeness:
        assert self._memo and self.changed is not None
        snapshot, stored = self.snapshot(), self.view.stored
        changed = {entry.id for entry in stored.at(self.changed)}
        found = likeness(snapshot, sorted(row for item_id in changed for row in snapshot.rows_of(item_id)))
        known = [pair for pair in self._memo.restatements_in(stored) if changed.isdisjoint(pair[:2])]
        return Likeness(known + found.restatements, found.related)

    def to_remember(self, left: Snapshot) -> Memo:
        """For the next pass, given the snapshot of exactly what this one planned."""
        view, restatements = self.view, self.likeness().restatements
        return Memo.of(
            left,
            self._tree_key,
            timed=[entry.id for entry in self.timed() if is_timed(entry)],
            unsettled=[entry.id for entry, judgement in self.unsettled() if is_unsettled(judgement)],
            restatements=[pair for pair in restatements if could_fold(view[pair[0]], view[pair[1]])],
        )


def _key(entry: Entry, detail: Detail) -> tuple[str, int, Detail]:
    return entry.id, len(entry.verifications), detail


def _subject(entry: Entry) -> Subject:
    """By the truth that it was written with, so that demotion hides a stale claim from no other stage."""
    written = entry.as_written
    assert isinstance(written, Claim)
    return Subject.of(written, entry.verifications)
