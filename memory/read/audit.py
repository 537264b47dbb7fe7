"""Every live claim, judged by the rule that judges a packet's."""

from collections import Counter
from collections.abc import Sequence
from operator import gt
from typing import TYPE_CHECKING

from moorline.base.errors import InputError
from moorline.freshness.request import Detail
from moorline.freshness.verdicts import Basis, Freshness, Level, fails_at, is_failing, is_stale, reaches
from moorline.graph.model import Entry
from moorline.memory.judge import Judge, resolve_for_reading
from moorline.memory.workspace import Workspace
from moorline.results.audit import Audit, Counts
from moorline.results.claims import Result
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from concurrent.futures import Executor


def audit(
    workspace: Workspace,
    *,
    at: str | None = None,
    base: str | None = None,
    impact: str | None = None,
    executor: "Executor | None" = None,
) -> Audit:
    level = _level(impact)
    settings = workspace.settings()
    warnings: list[str] = []
    commit = resolve_for_reading(workspace, at, warnings)
    if base == "HEAD" and workspace.repository.head().commit is None:
        # A pre-commit hook, at the first commit: every claim is new.
        base = None
    base_commit = workspace.repository.resolve_when(base) if base is not None else None
    if base is not None and base_commit is None:
        raise InputError(f"{base} is before the first commit, so there is nothing to compare with.")

    def judge_all(snapshot: Snapshot) -> tuple[list[Result], int]:
        judge = Judge(workspace, snapshot, settings, commit, executor=executor)
        live = snapshot.claims()
        scope = judge.scope() if commit else None
        entries = [entry for entry in live if entry in scope] if scope else live
        results = judge.results(entries)
        if base_commit:
            at_base = Judge(workspace, snapshot, settings, base_commit, detail=Detail.IMPACT, executor=executor)
            results = _broken_since(at_base, entries, results, level)
        return results, len(live) - len(entries)

    results, out_of_scope = workspace.read(judge_all)
    passed = not any(fails_at(result, level) for result in results)
    counts = count(results, out_of_scope)
    return Audit(str(workspace.root), commit, base_commit, tuple(results), counts, passed, tuple(warnings), level)


def _level(impact: str | None) -> Level | None:
    try:
        return None if impact is None else Level(impact)
    except ValueError:
        raise InputError(f"the impact must be low, medium or high, not {impact!r}.") from None


def _broken_since(
    at_base: Judge, entries: Sequence[Entry], results: Sequence[Result], level: Level | None
) -> list[Result]:
    """Those that are worse than they were, in their verdict or by reaching the level."""

    def faults(result: Result) -> tuple[bool, ...]:
        is_partial = is_stale(result) or result.basis is Basis.PARTIAL
        return is_stale(result), is_partial, is_failing(result), reaches(result, level or Level.HIGH)

    faulty = [(entry, result) for entry, result in zip(entries, results, strict=True) if any(faults(result))]
    before = at_base.results([entry for entry, _ in faulty])
    return [now for (_, now), then in zip(faulty, before, strict=True) if any(map(gt, faults(now), faults(then)))]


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
