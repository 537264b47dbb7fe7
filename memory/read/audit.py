"""Every live claim, judged by the rule that judges a packet's."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from moorline.base.errors import InputError
from moorline.freshness.request import Detail
from moorline.freshness.verdicts import Basis, Freshness, Level, fails_at
from moorline.memory.change.breakage import broken_since
from moorline.memory.change.story import Story, story_of
from moorline.memory.judge import Judge, resolve_for_reading
from moorline.memory.workspace import Workspace
from moorline.results.audit import Audit, Counts
from moorline.results.claims import Result
from moorline.store.ledger import warnings_of
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from concurrent.futures import Executor


def audit(
    workspace: Workspace,
    *,
    at: str | None = None,
    base: str | None = None,
    impact: str | None = None,
    tracked: bool = False,
    executor: "Executor | None" = None,
) -> Audit:
    if tracked and at is not None:
        raise InputError("a commit has only tracked files: give --tracked or --at, not both.")
    level, settings = _level(impact), workspace.settings()
    warnings: list[str] = []
    commit = resolve_for_reading(workspace, at, warnings)
    base_commit = _base_commit(workspace, base)

    def judge_all(snapshot: Snapshot) -> Audit:
        judge_at = partial(Judge, workspace, snapshot, settings, tracked=tracked, executor=executor)
        results, story = _results(judge_at(commit), snapshot), Story()
        out_of_scope = len(snapshot.claim_rows()) - len(results)
        doubts: list[str] = []
        if base_commit:
            story = story_of(workspace, snapshot, base_commit, judge_at(commit, detail=Detail.IMPACT))
            at_base = judge_at(base_commit, detail=Detail.IMPACT)
            entries = list(filter(None, (snapshot.get(result.id) for result in results)))
            results, doubts = broken_since(workspace.repository, at_base, entries, results, story.vouched_for, level)
        return Audit(
            root=str(workspace.root),
            as_of=commit,
            base=base_commit,
            claims=tuple(results),
            counts=count(results, out_of_scope),
            passed=not any(fails_at(result, level) for result in results),
            warnings=(*warnings, *warnings_of(snapshot), *doubts),
            impact=level,
            **story._asdict(),
        )

    return workspace.read(judge_all, at=commit)


def _results(judge: Judge, snapshot: Snapshot) -> list[Result]:
    """In the order of writing. An entry is many times the size of its result, so few are held at once."""
    scope = judge.scope()
    placed: list[tuple[int, Result]] = []
    for batch in snapshot.batches(snapshot.claim_rows()):
        entries = [entry for entry in batch if entry in scope] if scope else batch
        placed += zip((entry.position for entry in entries), judge.results(entries), strict=True)
    return [result for _, result in sorted(placed, key=lambda pair: (pair[0], pair[1].id))]


def _base_commit(workspace: Workspace, base: str | None) -> str | None:
    # A pre-commit hook, at the first commit, has nothing to compare with: every claim is new.
    if base is None or (base == "HEAD" and workspace.repository.head().commit is None):
        return None
    commit = workspace.repository.resolve_when(base)
    if commit is None:
        raise InputError(f"{base} is before the first commit, so there is nothing to compare with.")
    return commit


def _level(impact: str | None) -> Level | None:
    try:
        return None if impact is None else Level(impact)
    except ValueError:
        raise InputError(f"the impact must be low, medium or high, not {impact!r}.") from None


def count(results: Sequence[Result], out_of_scope: int = 0) -> Counts:
    freshness = Counter(result.freshness for result in results)
    basis = Counter(result.basis for result in results)
    return Counts(
        total=len(results),
        fresh=freshness[Freshness.FRESH],
        content=freshness[Freshness.CONTENT],
        structural=freshness[Freshness.STRUCTURAL],
        partial=basis[Basis.PARTIAL],
        unproven=basis[Basis.UNPROVEN],
        no_baseline=basis[Basis.NO_BASELINE],
        not_code_verified=basis[Basis.NOT_CODE_VERIFIED],
        out_of_scope=out_of_scope,
    )
