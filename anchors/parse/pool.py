"""Runs jobs in parser processes, started on demand and reused."""

import atexit
import os
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING, Generic

from moorline.anchors.parse.backlog import Backlog
from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Answer, Job
from moorline.anchors.parse.process import Crashed, ParserProcess, TimedOut
from moorline.anchors.parse.worker import answer
from moorline.anchors.span import digest
from moorline.base import limits
from moorline.git.tree import Unreadable
from moorline.grammars.detect import detect

if TYPE_CHECKING:
    from concurrent.futures import Executor

Task = tuple[str, bytes, Job[Answer]]
# Is told how many answers there are so far.
Progress = Callable[[int], None] | None

# About what one process parses in the time that another takes to start.
_CHUNK_BYTES = 200_000
# A changed file is parsed again for its dependencies and its diff, so this much of them will occupy two processes.
_BYTES_FOR_TWO = 150_000
_MOST_PROCESSES = 8
_TIMED_OUT = Unreadable("parsing it took longer than the time limit")


class ParserPool:
    """Threads may share it without a lock, since they only push to and pop from its list."""

    def __init__(self) -> None:
        # Some may still be starting up.
        self.idle: list[ParserProcess] = []
        # Files that ran a parser out of time, so that a long-lived host pays for each once.
        self.too_slow: set[tuple[str, str]] = set()

    def run(self, file: str, data: bytes, job: Job[Answer]) -> Answer | Unreadable:
        with closing(_Lane(self)) as lane:
            return lane.run(file, data, job)

    def start_early(self, changed_bytes: int, language: str) -> None:
        """Let processes start up while the caller gets its questions ready."""
        wanted = min(2 if changed_bytes >= _BYTES_FOR_TWO else 1, _cores())
        while not _is_inline() and len(self.idle) < wanted and (process := ParserProcess.start(language)):
            self.idle.insert(0, process)

    def take(self) -> ParserProcess | None:
        # Another thread could take the last one between a test for it and the pop.
        try:
            return self.idle.pop()
        except IndexError:
            return None

    def give_back(self, process: ParserProcess) -> None:
        if len(self.idle) < _MOST_PROCESSES:
            self.idle.append(process)
        else:
            process.stop()

    def stop_idle(self) -> None:
        while process := self.take():
            process.stop()

    def disown(self) -> None:
        """For the child of a fork, which must not use its parent's processes."""
        self.idle.clear()


class _Lane:
    """One process, held for a run of tasks and replaced if it ends."""

    def __init__(self, pool: ParserPool) -> None:
        self._pool = pool
        self._process = pool.take()

    @property
    def files(self) -> Mapping[str, int]:
        return self._process.files if self._process else {}

    def run(self, file: str, data: bytes, job: Job[Answer]) -> Answer | Unreadable:
        if not job.parses or detect(file, data) is None or len(data) > limits.PARSE_BYTES:
            return answer(Document(file, data), job)
        if self._pool.too_slow and (file, digest(data)) in self._pool.too_slow:
            return _TIMED_OUT
        process = None if _is_inline() else self._ready_process()
        if process is None:
            return answer(Document(file, data), job)
        try:
            return process.ask(file, data, job)
        except TimedOut:
            self._pool.too_slow.add((file, digest(data)))
            return _TIMED_OUT
        except Crashed:
            return Unreadable("the parser crashed on it")

    def close(self) -> None:
        if self._process and self._process.is_alive():
            self._pool.give_back(self._process)
        elif self._process:
            self._process.stop()

    def _ready_process(self) -> ParserProcess | None:
        if self._process is None or not self._process.is_ready():
            self._process = ParserProcess.start()
        return self._process if self._process and self._process.is_ready() else None


class _Run(Generic[Answer]):
    """The calling thread serves one lane. Each other thread only waits for its own lane's process."""

    def __init__(self, tasks: Sequence[Task[Answer]], lanes: Sequence[_Lane]) -> None:
        self._tasks, self._lanes = tasks, lanes
        self._backlog = Backlog([(file, len(data)) for file, data, _ in tasks], [lane.files for lane in lanes])
        self._answers: dict[int, Answer | Unreadable] = {}
        self._failures: list[BaseException] = []

    def answers(self, done: Progress) -> list[Answer | Unreadable]:
        ours, *others = self._backlog.lanes_with_work()
        for lane in set(range(len(self._lanes))) - {ours, *others}:
            self._lanes[lane].close()
        threads = [threading.Thread(target=self._serve, args=(lane, None), daemon=True) for lane in others]
        for thread in threads:
            thread.start()
        self._serve(ours, done)
        for thread in threads:
            thread.join()
        if self._failures:
            raise self._failures[0]
        if done:
            done(len(self._tasks))
        return [self._answers[at] for at in range(len(self._tasks))]

    def _serve(self, lane: int, done: Progress) -> None:
        try:
            while (at := self._backlog.next_for(lane)) is not None:
                self._answers[at] = self._lanes[lane].run(*self._tasks[at])
                if done and (count := len(self._answers)) < len(self._tasks):
                    done(count)
        except BaseException as failure:
            self._backlog.clear()
            self._failures.append(failure)
        finally:
            self._lanes[lane].close()


# One pool serves the whole interpreter, because a process costs far more to start than most requests do to answer.
parsers = ParserPool()
atexit.register(parsers.stop_idle)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=parsers.disown)


def run_all(
    tasks: Sequence[Task[Answer]], executor: "Executor | None" = None, done: Progress = None
) -> list[Answer | Unreadable]:
    """The answers, in order."""
    if not tasks:
        return []
    chunks = _chunks(tasks)
    if executor:
        return _gathered(chain.from_iterable(executor.map(run_chunk, chunks)), done)
    count = min(max(len(chunks), len(parsers.idle)), _cores(), _MOST_PROCESSES)
    return _Run(tasks, [_Lane(parsers) for _ in range(count)]).answers(done)


def _gathered(answers: Iterable[Answer | Unreadable], done: Progress) -> list[Answer | Unreadable]:
    gathered = []
    for each in answers:
        gathered.append(each)
        if done:
            done(len(gathered))
    return gathered


def run_chunk(tasks: Sequence[Task[Answer]]) -> list[Answer | Unreadable]:
    """What an executor is given: it needs no repository, store or shared disk."""
    return [parsers.run(*task) for task in tasks]


def _chunks(tasks: Sequence[Task[Answer]]) -> list[list[Task[Answer]]]:
    chunks: list[list[Task[Answer]]] = []
    size = _CHUNK_BYTES
    for task in tasks:
        if size >= _CHUNK_BYTES:
            chunks.append([])
            size = 0
        chunks[-1].append(task)
        size += len(task[1])
    return chunks


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _is_inline() -> bool:
    return os.environ.get("MOORLINE_PARSER") == "inline"
