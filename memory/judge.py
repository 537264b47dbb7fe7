"""From stored claims to results. Every front end gets its verdicts here."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from moorline.anchors.resolver import Resolver
from moorline.base.settings import Settings
from moorline.freshness.check import Judgement, check
from moorline.freshness.remembered import Outcome, Remembered, outcomes, worth_preparing_for
from moorline.freshness.request import Detail, Effort, Request
from moorline.freshness.subject import Subject
from moorline.freshness.verdicts import is_proven, is_stale
from moorline.git.recheck import Recheck
from moorline.git.watched import WatchedTree
from moorline.graph.model import Component, EdgeKind, Entry, Flow, State, type_of
from moorline.graph.rivals import rivals
from moorline.memory.workspace import Workspace
from moorline.results.claims import Earlier, Result, Rival, Topic
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from moorline.freshness.scope import Scope

_MOST_EARLIER = 8
_Found = Outcome | Judgement


def resolve_for_reading(workspace: Workspace, when: str | None, warnings: list[str]) -> str | None:
    commit = workspace.repository.resolve_when(when) if when is not None else None
    if when is not None and commit is None:
        warnings.append(f"{when} is before the first commit, so the working tree was judged.")
    return commit


def request_for(
    workspace: Workspace, settings: Settings, resolver: Resolver, detail: Detail, *, budgeted: bool = False
) -> Request:
    return Request(workspace.repository, resolver, settings.freshness, Effort(budgeted, detail))


class Judge:
    """Serves one request, against the working tree or one commit."""

    def __init__(
        self,
        workspace: Workspace,
        snapshot: Snapshot,
        settings: Settings,
        commit: str | None = None,
        *,
        tracked: bool = False,
        budgeted: bool = False,
        detail: Detail = Detail.EVIDENCE,
        executor: "Executor | None" = None,
    ) -> None:
        self._workspace = workspace
        self._snapshot = snapshot
        self._settings = settings
        self._commit = commit
        repository = workspace.repository
        tree = repository.tree_at(commit) if commit else repository.working_tree(tracked=tracked)
        self._unwatched = tree
        self._tree = WatchedTree(tree)
        self.resolver = Resolver(self._tree, executor, workspace.reporter, workspace.cache)
        self._budgeted = budgeted
        self._detail = detail
        self._topics: dict[str, Topic | None] = {}

    @cached_property
    def _remembered(self) -> Remembered:
        return Remembered(self._workspace.cache, Recheck(self._unwatched))

    def scope(self) -> "Scope | None":
        from moorline.freshness.scope import Scope

        history = self._workspace.repository.history() if self._commit else None
        return Scope(history, self._commit) if history and self._commit else None

    def get_ready(self, likely: Sequence[Entry]) -> None:
        """No verdict is worked out. The files are read apart, so that no remembered verdict comes to rest on them."""
        tree = WatchedTree(self._unwatched)
        request = self._request(Resolver(tree), self._detail)
        if subjects := worth_preparing_for(self._subjects(likely), request, tree, self._remembered):
            from moorline.freshness.warm_up import warm_up

            warm_up(subjects, request.resolver)

    def judgements(self, entries: Sequence[Entry]) -> list[Judgement]:
        """With all that was seen on the way to each verdict, and so never from the cache."""
        return check(self._subjects(entries), self._request(self.resolver, self._detail))

    def results(self, entries: Sequence[Entry], scores: Sequence[float] = ()) -> list[Result]:
        return self.results_of(entries, self._outcomes(entries, self.resolver, self._detail), scores)

    def results_of(
        self, entries: Sequence[Entry], found: Sequence[_Found], scores: Sequence[float] = ()
    ) -> list[Result]:
        stale = [entry for entry, outcome in zip(entries, found, strict=True) if is_stale(outcome.verdict)]
        earlier = self._earlier_wordings(stale) if stale and self._detail >= Detail.GIST else {}
        return [
            self._result(entry, outcome, earlier.get(entry.id), scores[at] if scores else None)
            for at, (entry, outcome) in enumerate(zip(entries, found, strict=True))
        ]

    def _outcomes(self, entries: Sequence[Entry], resolver: Resolver, detail: Detail) -> list[Outcome]:
        return outcomes(self._subjects(entries), self._request(resolver, detail), self._tree, self._remembered)

    def _request(self, resolver: Resolver, detail: Detail) -> Request:
        return request_for(self._workspace, self._settings, resolver, detail, budgeted=self._budgeted)

    def _subjects(self, entries: Sequence[Entry]) -> list[Subject]:
        is_local = not self._workspace.is_shared()
        return [
            Subject.of(entry.claim, entry.verifications)._replace(spans_branches=is_local or entry.private)
            for entry in entries
        ]

    def _result(self, entry: Entry, outcome: _Found, earlier: Earlier | None, score: float | None) -> Result:
        claim, verdict = entry.claim, outcome.verdict
        about = tuple(filter(None, map(self._topic, entry.targets(EdgeKind.ABOUT)))) if entry.edges else ()
        return Result(
            claim.id,
            claim.text,
            claim.kind,
            claim.truth,
            claim.intent,
            claim.tags,
            entry.trust,
            entry.is_open(self._is_live),
            about,
            verdict.freshness,
            verdict.basis,
            outcome.review_token,
            verdict.anchors,
            earlier,
            score,
            verdict.impact,
            verdict.dependencies,
            tuple(Rival(other.id, other.claim.text) for other, _ in rivals(entry, self._snapshot)),
        )

    def _is_live(self, item_id: str) -> bool:
        entry = self._snapshot.get(item_id)
        return entry is not None and entry.is_live

    def _topic(self, item_id: str) -> Topic | None:
        if item_id not in self._topics:
            entry = self._snapshot.get(item_id)
            item = entry.item if entry and entry.is_live else None
            self._topics[item_id] = (
                Topic(type_of(item), item.id, item.name) if isinstance(item, (Component, Flow)) else None
            )
        return self._topics[item_id]

    def _earlier_wordings(self, stale: Sequence[Entry]) -> dict[str, Earlier]:
        """The newest predecessor of each claim that this tree proves, as after a revision on another branch."""
        pairs = [(entry.id, older) for entry in stale for older in self._predecessors(entry)]
        if not pairs:
            return {}
        # This is evidence, so it is counted apart from the verdicts.
        resolver = Resolver(self._tree, kept=self._workspace.cache)
        found = self._outcomes([older for _, older in pairs], resolver, Detail.VERDICT)
        earlier: dict[str, Earlier] = {}
        for (claim_id, older), outcome in zip(pairs, found, strict=True):
            if is_proven(outcome.verdict):
                earlier.setdefault(claim_id, Earlier(older.id, older.claim.text))
        return earlier

    def _predecessors(self, entry: Entry) -> list[Entry]:
        found: list[Entry] = []
        pending = entry.targets(EdgeKind.SUPERSEDES)
        while pending and len(found) < _MOST_EARLIER:
            older = self._snapshot.get(pending.pop(0))
            if older and older.state is State.SUPERSEDED:
                found.append(older)
                pending += older.targets(EdgeKind.SUPERSEDES)
        return found
