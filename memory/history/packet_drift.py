"""How far the journal is behind, as a query meets it. Verdicts never depend on it."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from moorline.base.cache import key_for
from moorline.base.errors import GitError, Refused, StoreError
from moorline.base.paths import folders_above
from moorline.base.settings import Settings
from moorline.base.text import plural
from moorline.memory.history.drift import Drift, drift, touched_files, unprocessed
from moorline.memory.workspace import Workspace
from moorline.results.claims import Result
from moorline.results.packet import Effect, PacketDrift
from moorline.results.status import DriftState
from moorline.store.journal import JournalError

NO_DRIFT = PacketDrift(DriftState.UNPINNED, Effect.VALID)
# About what it takes to journal a commit that touches cited code.
_MS_A_COMMIT = 25


def settle_drift(workspace: Workspace, settings: Settings, *, catch_up: bool) -> Drift | None:
    """The drift that is left after catching up, which is only tried if the budget should do. None if unknown."""
    journal, budget_ms = workspace.journal, settings.staleness.inline_budget_ms
    try:
        measured = drift(workspace.repository, journal, workspace.cache)
        if not (catch_up and measured.state is DriftState.BEHIND and measured.behind * _MS_A_COMMIT <= budget_ms):
            return measured
        # A replay that somebody began is theirs to finish.
        if not journal.is_writable() or journal.marker() or journal.is_busy():
            return measured
        from moorline.memory.history.catchup import catch_up as run

        with suppress(StoreError):
            run(workspace, wait=False, seconds=budget_ms / 1000)
        return drift(workspace.repository, journal, workspace.cache)
    except (JournalError, GitError):
        return None


def drift_for_packet(
    workspace: Workspace, settings: Settings, measured: Drift | None, claims: Sequence[Result]
) -> PacketDrift:
    if measured is None:
        return PacketDrift(DriftState.UNPINNED, Effect.UNKNOWN)
    if measured.state in (DriftState.ORPHANED, DriftState.SHALLOW):
        return PacketDrift(measured.state, Effect.UNKNOWN)
    if not (measured.behind or measured.ahead) or not claims:
        return PacketDrift(measured.state, Effect.VALID)
    cited = _cited_files(claims)
    try:
        touched = overlap(cited, _touched(workspace, measured, with_undone=False))
        touched = touched or overlap(cited, _touched(workspace, measured, with_undone=True))
    except GitError:
        return PacketDrift(measured.state, Effect.UNKNOWN)
    if not touched:
        return PacketDrift(measured.state, Effect.VALID)
    _refuse_if_too_far_behind(workspace, settings, measured, cited)
    note = (
        f"History is {measured.state}: commits not yet processed touch {plural(len(touched), 'file')} of this packet. "
        "Its verdicts are current all the same. Run `moorline catch-up`."
    )
    return PacketDrift(measured.state, Effect.SUSPECT, note)


def _touched(workspace: Workspace, measured: Drift, *, with_undone: bool) -> set[str]:
    repository = workspace.repository
    key = key_for("touched", measured, with_undone, repository.reach())
    return workspace.cache.remember(key, set[str], lambda: touched_files(repository, measured, with_undone=with_undone))


def _cited_files(claims: Sequence[Result]) -> set[str]:
    anchors = [anchor for claim in claims for anchor in claim.anchors]
    return {anchor.file for anchor in anchors} | {anchor.moved_to.file for anchor in anchors if anchor.moved_to}


def _refuse_if_too_far_behind(workspace: Workspace, settings: Settings, measured: Drift, cited: set[str]) -> None:
    most = settings.staleness.refuse_after_intersecting
    if not most:
        return
    count = sum(bool(overlap(cited, files)) for _, files in unprocessed(workspace.repository, measured))
    if count >= most:
        raise Refused(
            f"refused: {plural(count, 'unprocessed commit')} touched the files of this packet, and "
            f"staleness.refuse_after_intersecting is {int(most)}. Run `moorline catch-up`."
        )


def overlap(cited: Collection[str], touched: Collection[str]) -> list[str]:
    """The cited paths that were touched. A submodule is touched as its folder."""
    touched = set(touched)
    return sorted(path for path in cited if touched & {path, *folders_above(path)})
