"""The agent's worklist: what needs a judgement, each with its evidence and the command that settles it."""

from contextlib import suppress
from datetime import UTC, datetime

from moorline.freshness.verdicts import Basis, Freshness
from moorline.memory.judge import Judge, resolve_for_reading
from moorline.memory.workspace import Workspace
from moorline.results.claims import needs_attention
from moorline.results.triage import Cluster, Duplicate, Triage
from moorline.store.journal import JournalError
from moorline.store.queues import read_queues
from moorline.store.snapshot.reader import Snapshot


def triage(workspace: Workspace, *, at: str | None = None) -> Triage:
    warnings: list[str] = []
    commit = resolve_for_reading(workspace, at, warnings) if at is not None else _replay_reached(workspace)
    return workspace.read(lambda snapshot: _triage(workspace, snapshot, commit, warnings))


def _replay_reached(workspace: Workspace) -> str | None:
    with suppress(JournalError):
        marker, history = workspace.journal.marker(), workspace.repository.history
        if marker and marker.reached and marker.branch == workspace.repository.head().branch:
            opened = history()
            return marker.reached if opened and opened.commit(marker.reached) else None
    return None


def _triage(workspace: Workspace, snapshot: Snapshot, commit: str | None, warnings: list[str]) -> Triage:
    settings = workspace.settings()
    judge = Judge(workspace, snapshot, settings, commit)
    scope = judge.scope()
    entries = {entry.id: entry for entry in snapshot.claims() if scope is None or entry in scope}
    results = {result.id: result for result in judge.results(list(entries.values()))}
    flagged = [result for result in results.values() if needs_attention(result)]
    orphans = {each.id for each in flagged if (each.freshness, each.basis) == (Freshness.STRUCTURAL, Basis.CHECKED)}

    duplicates = []
    for *pair, score in _duplicate_pairs(snapshot):
        if all(claim_id in entries for claim_id in pair):
            older, newer = sorted((entries[str(each)] for each in pair), key=lambda entry: (entry.at, entry.position))
            duplicates.append(Duplicate(newer.id, newer.claim.text, older.id, older.claim.text, float(score)))
    queues = read_queues(workspace.repository.store_dir)
    groups = [tuple(claim_id for claim_id in group if claim_id in entries) for group in queues.consolidate]
    return Triage(
        root=str(workspace.root),
        as_of=commit,
        as_of_date=datetime.fromtimestamp(scope.time, UTC).strftime("%Y-%m-%d") if scope else None,
        orphans=tuple(result for result in flagged if result.id in orphans),
        changed=tuple(result for result in flagged if result.id not in orphans),
        duplicates=tuple(duplicates),
        consolidate=tuple(Cluster(ids, tuple(results[each].text for each in ids)) for ids in groups if len(ids) > 2),
        review=tuple(
            results[each] for each, at in queues.review if each in entries and entries[each].reviewed_at == at
        ),
        warnings=tuple(warnings),
    )


def _duplicate_pairs(snapshot: Snapshot) -> list[tuple[str, str, float]]:
    if snapshot.live_claims < 2:
        return []
    from moorline.retrieval.similar.pairs import duplicate_pairs

    return duplicate_pairs(snapshot)
