"""The agent's worklist: what needs a judgement, each with its evidence and the command that settles it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime

from moorline.freshness.verdicts import is_orphan, needs_attention, urgency
from moorline.graph.model import Entry
from moorline.graph.rivals import rivals
from moorline.memory.judge import Judge, resolve_for_reading
from moorline.memory.workspace import Workspace
from moorline.results.triage import Cluster, Conflict, Duplicate, Triage
from moorline.store.journal import JournalError
from moorline.store.ledger import warnings_of
from moorline.store.queues import read_queues
from moorline.store.snapshot.reader import Snapshot


def triage(workspace: Workspace, *, at: str | None = None) -> Triage:
    warnings: list[str] = []
    commit = resolve_for_reading(workspace, at, warnings) if at is not None else _replay_reached(workspace)
    return workspace.read(
        lambda snapshot: _triage(workspace, snapshot, commit, warnings), at=None if at is None else commit
    )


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
    flagged = sorted(filter(needs_attention, results.values()), key=urgency)
    queues = read_queues(workspace.repository.store_dir)
    conflicts = tuple(conflicts_among(entries, snapshot))
    return Triage(
        root=str(workspace.root),
        as_of=commit,
        as_of_date=datetime.fromtimestamp(scope.time, UTC).strftime("%Y-%m-%d") if scope else None,
        orphans=tuple(result for result in flagged if is_orphan(result)),
        changed=tuple(result for result in flagged if not is_orphan(result)),
        duplicates=_without_rivals(_duplicates(snapshot, entries), conflicts),
        consolidate=tuple(_clusters(queues.consolidate, entries)),
        review=tuple(results[claim_id] for claim_id in _still_due(queues.review, entries)),
        warnings=(*warnings, *warnings_of(snapshot)),
        conflicts=conflicts,
    )


def conflicts_among(entries: Mapping[str, Entry], snapshot: Snapshot) -> Iterator[Conflict]:
    for entry in entries.values():
        for other, cause in rivals(entry, snapshot):
            if other.id in entries and (entry.at, entry.id) < (other.at, other.id):
                yield Conflict(*_side(entry), *_side(other), cause)


def _side(entry: Entry) -> tuple[str, str, str | None]:
    return entry.id, entry.claim.text, entry.author or None


def _clusters(queued: Iterable[Iterable[str]], entries: Mapping[str, Entry]) -> Iterator[Cluster]:
    """Those that still have more than two claims."""
    for group in queued:
        ids = tuple(claim_id for claim_id in group if claim_id in entries)
        if len(ids) > 2:
            yield Cluster(ids, tuple(entries[claim_id].claim.text for claim_id in ids))


def _still_due(queued: Iterable[tuple[str, str]], entries: Mapping[str, Entry]) -> list[str]:
    """One that has been reviewed since it was queued is no longer due."""
    return [claim_id for claim_id, at in queued if claim_id in entries and entries[claim_id].reviewed_at == at]


def _without_rivals(duplicates: Iterable[Duplicate], conflicts: Iterable[Conflict]) -> tuple[Duplicate, ...]:
    rivalries = {frozenset((conflict.id, conflict.other)) for conflict in conflicts}
    return tuple(pair for pair in duplicates if {pair.id, pair.other} not in rivalries)


def _duplicates(snapshot: Snapshot, entries: Mapping[str, Entry]) -> Iterator[Duplicate]:
    if snapshot.live_claims < 2:
        return
    from moorline.retrieval.similar.likeness import duplicate_pairs

    for one, other, score in duplicate_pairs(snapshot):
        if one in entries and other in entries:
            older, newer = sorted((entries[one], entries[other]), key=lambda entry: (entry.at, entry.position))
            yield Duplicate(newer.id, newer.claim.text, older.id, older.claim.text, float(score))
