"""Runs jobs whenever HEAD or a ref moves, or daily."""

import datetime
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from moorline.base.errors import InputError
from moorline.base.report import SILENT, Reporter
from moorline.git.repository import Repository

_TICK_SECONDS = 0.05
_DAILY_RETRY_POLLS = 20
# The last two vanish when a rebase ends.
_WATCHED_NAMES = {"HEAD", "packed-refs", "shallow", "rebase-merge", "rebase-apply"}


class Job(NamedTuple):
    label: str
    run: Callable[[], None]
    # Without a time, the job runs at the start and whenever a ref moves.
    daily_at: datetime.time | None = None


def watch(
    repository: Repository,
    jobs: Sequence[Job],
    *,
    stop: threading.Event | None = None,
    reporter: Reporter = SILENT,
    debounce: float = 1.0,
    poll: float = 30.0,
) -> None:
    """Run each job when it is due, until `stop` is set. Failures are reported and retried."""
    if repository.git_dir is None and all(job.daily_at is None for job in jobs):
        raise InputError(f"{repository.root} is not in a git repository, so there are no commits to watch for.")
    stop = stop or threading.Event()
    schedules = [_Daily(job.daily_at, poll) if job.daily_at else _OnChange(debounce, poll) for job in jobs]
    with _notifications(repository, reporter) as moved:
        while not stop.is_set():
            if moved.is_set():
                moved.clear()
                for schedule in schedules:
                    schedule.note_change()
            for job, schedule in zip(jobs, schedules, strict=True):
                _run_if_due(repository, job, schedule, reporter)
            stop.wait(_TICK_SECONDS)


def next_occurrence(at: datetime.time, now: datetime.datetime) -> datetime.datetime:
    """In naive local time, so that it keeps its hour when the clocks change."""
    today = datetime.datetime.combine(now.date(), at.replace(tzinfo=None))
    return today if today > now else today + datetime.timedelta(days=1)


class _Daily:
    def __init__(self, at: datetime.time, poll: float) -> None:
        self._at = at
        self._retry = datetime.timedelta(seconds=poll * _DAILY_RETRY_POLLS)
        self._due = next_occurrence(at, datetime.datetime.now())

    def is_due(self) -> bool:
        return datetime.datetime.now() >= self._due

    def note_change(self) -> None:
        pass

    def record(self, succeeded: bool) -> None:
        now = datetime.datetime.now()
        self._due = next_occurrence(self._at, now) if succeeded else now + self._retry


class _OnChange:
    def __init__(self, debounce: float, poll: float) -> None:
        self._debounce, self._poll = debounce, poll
        self._retry = debounce
        self._due = self._latest = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def note_change(self) -> None:
        # Wait for a burst to end, but refs that never rest must not starve the job.
        self._due = min(time.monotonic() + self._debounce, self._latest)

    def record(self, succeeded: bool) -> None:
        now = time.monotonic()
        self._latest = now + self._poll
        self._due = self._latest if succeeded else now + min(self._retry, self._poll)
        self._retry = self._debounce if succeeded else min(max(self._retry, _TICK_SECONDS) * 2, self._poll)


def _run_if_due(repository: Repository, job: Job, schedule: _Daily | _OnChange, reporter: Reporter) -> None:
    if not schedule.is_due():
        return
    try:
        # The commits in the middle of a rebase may never reach a branch.
        if job.daily_at or not repository.is_rebasing():
            job.run()
    except Exception as error:
        reporter.warn(f"{job.label} failed, and will be tried again: {str(error) or type(error).__name__}")
        schedule.record(succeeded=False)
    else:
        schedule.record(succeeded=True)


@contextmanager
def _notifications(repository: Repository, reporter: Reporter) -> Iterator[threading.Event]:
    """An event that is set when a ref moves. Listening starts before this yields, so the first pass leaves no gap."""
    moved, finished = threading.Event(), threading.Event()
    tops = list({folder for folder in (repository.git_dir, repository.common_dir) if folder})
    refs = [top / name for top in tops for name in ("refs", "reftable") if (top / name).is_dir()]
    threads = []
    try:
        # Git's own folder is watched without its subfolders, which hold the objects and our store.
        for folders, recursive in ((tops, False), (refs, True)):
            if folders:
                ready = threading.Event()
                arguments = (folders, recursive, ready, moved, finished, reporter)
                threads.append(threading.Thread(target=_listen, args=arguments, daemon=True))
                threads[-1].start()
                ready.wait()
        yield moved
    finally:
        finished.set()
        for thread in threads:
            thread.join()


def _listen(
    folders: list[Path],
    recursive: bool,
    ready: threading.Event,
    moved: threading.Event,
    finished: threading.Event,
    reporter: Reporter,
) -> None:
    def matters(_: object, path: str) -> bool:
        return not path.endswith(".lock") if recursive else Path(path).name in _WATCHED_NAMES

    try:
        import watchfiles

        for changes in watchfiles.watch(
            *folders,
            watch_filter=matters,
            recursive=recursive,
            stop_event=finished,
            debounce=50,
            rust_timeout=100,
            yield_on_timeout=True,
        ):
            ready.set()
            if changes:
                moved.set()
    except Exception as error:
        reporter.warn(f"cannot watch {folders[0]} ({error}), so changes will be found by polling.")
    finally:
        ready.set()
