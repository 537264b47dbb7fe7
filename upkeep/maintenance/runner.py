"""The order of the stages, and how a pass goes through them."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from moorline.base.errors import InputError, MoorlineError, did_you_mean
from moorline.base.text import one_line, plural
from moorline.memory.workspace import Workspace
from moorline.upkeep.maintenance import memo
from moorline.upkeep.maintenance.commit import commit
from moorline.upkeep.maintenance.report import Damage, Detail, Dormant, Report, StageReport
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.stages import (
    audit,
    catch_up,
    decay,
    demote,
    evict,
    expire,
    fold,
    orphans,
    queue,
    repair,
    snapshot,
)
from moorline.upkeep.maintenance.turn import in_turn
from moorline.upkeep.maintenance.view import Change

# These only propose changes to claims. Each change is in the view before the stage goes on.
PLANNERS: dict[str, Callable[[Run], Iterator[Change]]] = {
    "expire": expire.plan,
    "repair": repair.plan,
    "fold": fold.plan,
    "decay": decay.plan,
    "demote": demote.plan,
    "orphans": orphans.plan,
    "evict": evict.plan,
}
# These tend what is derived, and return how many things they changed and which.
_Tender = Callable[[Run], tuple[int, Sequence[Detail]]]
_BEFORE: dict[str, _Tender] = {"catch-up": catch_up.tend}
_AFTER: dict[str, _Tender] = {"queue": queue.tend, "snapshot": snapshot.tend, "audit": audit.tend}
STAGES = (*_BEFORE, *PLANNERS, *_AFTER)


def maintain(workspace: Workspace, *, dry_run: bool = False, stage: str | None = None) -> Report:
    if stage is not None and stage not in STAGES:
        raise InputError(f'no stage "{one_line(stage)}": use one of {", ".join(STAGES)}.{did_you_mean(stage, STAGES)}')
    if not workspace.ledger.exists():
        return Report((), dry_run)
    # A store that cannot be read or written is no stage's failure, but the whole pass's.
    with workspace.ledger.reading("maintain") as records:
        records.verify()

    def work() -> Report:
        # One stage alone looks at everything.
        run = Run(workspace, None if stage else memo.read_memo(workspace.folder), dry_run=dry_run)
        return _Pass(run, [stage] if stage else STAGES).report()

    return work() if dry_run else in_turn(workspace.ledger.folder, stage or "all", work, workspace.reporter)


class _Pass:
    def __init__(self, run: Run, names: Sequence[str]) -> None:
        self._run = run
        self._lines = {name: StageReport(name) for name in names}
        self._batch: str | None = None
        self._damaged = False
        self._planned = 0

    def report(self) -> Report:
        self._tend(_BEFORE)
        if self._plan():
            self._store()
        self._tend(_AFTER)
        run = self._run
        if self._is_worth_remembering():
            memo.write_memo(run.workspace.folder, run.to_remember(run.view.outcome or run.view.stored))
        return Report(tuple(self._lines.values()), run.dry_run, self._batch, self._damaged, tuple(run.warnings))

    def _is_worth_remembering(self) -> bool:
        run = self._run
        if run.dry_run or tuple(self._lines) != STAGES or any(line.error for line in self._lines.values()):
            return False
        was_disturbed = self._planned > 0 and run.view.outcome is None
        return not was_disturbed and run.vectors is None and run.view.stored.live_claims >= memo.FEWEST_CLAIMS

    def _tend(self, stages: dict[str, _Tender]) -> None:
        def tend(name: str) -> None:
            changed, details = stages[name](self._run)
            self._note(name, changed=changed, details=tuple(details))

        for name in stages:
            if name in self._lines:
                self._attempt(name, tend)

    def _plan(self) -> int:
        """Goes round until no stage has more to do, since a change can make work for an earlier stage.

        It ends, as every change retires a claim, lowers its trust or puts it in a form that needs no other.
        A stage that fails or is dormant is not run again.
        """
        pending = [name for name in PLANNERS if name in self._lines]
        # For each stage that is still working, how many changes had been planned when it last began.
        began_at: dict[str, int] = {}
        while pending:
            for name in pending:
                began_at[name] = self._planned
                if not self._attempt(name, self._plan_stage):
                    del began_at[name]
            pending = [name for name, count in began_at.items() if count < self._planned]
        return self._planned

    def _plan_stage(self, name: str) -> None:
        view = self._run.view
        for change in PLANNERS[name](self._run):
            view.plan(name, change)
            self._planned = len(view.planned)

    def _store(self) -> None:
        planned = stored = self._run.view.planned
        if not self._run.dry_run:
            self._batch, stored = commit(self._run)
            if self._run.view.outcome is None:
                self._run.look_again()
        stored_details = _details_by_stage(stored)
        for name, planned_details in _details_by_stage(planned).items():
            details = stored_details.get(name, [])
            self._note(name, changed=len(details), details=tuple(details))
            outdated = len(planned_details) - len(details)
            if outdated and not self._lines[name].error:
                self._note(name, skipped=f"another write outdated {plural(outdated, 'change')}")

    def _attempt(self, name: str, work: Callable[[str], None]) -> bool:
        """Whether the stage ran to its end. If not, its line of the report says why, and the other stages go on."""
        try:
            work(name)
        except Dormant as reason:
            self._note(name, skipped=str(reason))
        except Damage as damage:
            self._damaged = True
            findings = tuple(Detail(None, finding) for finding in damage.args)
            self._note(name, error=f"found {plural(len(findings), 'fault')}", details=findings)
        except Exception as error:
            self._note(name, error=str(error) if isinstance(error, MoorlineError) else repr(error))
        else:
            return True
        return False

    def _note(self, name: str, **fields: object) -> None:
        self._lines[name] = replace(self._lines[name], **fields)


def _details_by_stage(changes: list[tuple[str, Change]]) -> dict[str, list[Detail]]:
    details: dict[str, list[Detail]] = {}
    for stage, change in changes:
        details.setdefault(stage, []).extend(Detail(id, change.what) for id in (change.id, *change.also))
    return details
