"""Journals the commits since the pin."""

from moorline.base.text import plural
from moorline.memory.history.catchup import catch_up
from moorline.memory.history.drift import drift
from moorline.upkeep.maintenance.report import Detail, Dormant
from moorline.upkeep.maintenance.run import Run


def tend(run: Run) -> tuple[int, list[Detail]]:
    if run.workspace.repository.is_rebasing():
        raise Dormant("a rebase is under way")
    if run.dry_run:
        commits = _pending(run)
    else:
        # Catching up repairs a damaged snapshot in passing. The view is taken first, so that the report can tell.
        _ = run.view
        commits = catch_up(run.workspace).commits
    return commits, [Detail(None, f"journalled {plural(commits, 'commit')}")] if commits else []


def _pending(run: Run) -> int:
    repository = run.workspace.repository
    measured = drift(repository, run.workspace.journal)
    if not measured.head or measured.base in (None, measured.head) or not (history := repository.history()):
        return 0
    return sum(1 for _ in history.walk(measured.head, measured.base, first_parent=True))
