"""Runs jobs in parser processes, started on demand and reused."""

import atexit
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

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

# About what one process parses in the time that another takes to start.
_CHUNK_BYTES = 200_000
# A changed file is parsed again for its dependencies and its diff, so this much of them will occupy two processes.
_BYTES_FOR_TWO = 50_000
_MOST_PROCESSES = 8
_MOST_HOMES = 50_000
_TIMED_OUT = Unreadable("parsing it took longer than the time limit")


class ParserPool:
    """Threads may share it without a lock, since they only push to and pop from its lists."""

    def __init__(self) -> None:
        self.idle: list[ParserProcess] = []
        self._starting: list[ParserProcess] = []
        # Files that ran a parser out of time, so that a long-lived host pays for each once.
        self._too_slow: set[tuple[str, str]] = set()
        # By file, the lane that it last went to. That lane's process may still have its tree.
        self._homes: dict[str, int] = {}

    def run(self, file: str, data: bytes, job: Job[Answer], lane: int | None = None) -> Answer | Unreadable:
        if not job.parses or detect(file, data) is None or len(data) > limits.PARSE_BYTES:
            return answer(Document(file, data), job)
        if self._too_slow and (file, digest(data)) in self._too_slow:
            return _TIMED_OUT
        process = None if _is_inline() else self._take(lane)
        if process is None:
            return answer(Document(file, data), job)
        try:
            reply = process.ask(file, data, job)
        except TimedOut:
            self._too_slow.add((file, digest(data)))
            return _TIMED_OUT
        except Crashed:
            return Unreadable("the parser crashed on it")
        self._give_back(process)
        return reply

    def lanes_for(self, tasks: Sequence[Task[Answer]], count: int) -> list[int]:
        """A file stays in its lane, and a new one goes to the least loaded, the largest first."""
        homes = self._homes if len(self._homes) < _MOST_HOMES else {}
        loads = [0] * count
        for file, data, _ in sorted(tasks, key=lambda task: (task[0] not in homes, -len(task[1]))):
            if homes.get(file, count) >= count:
                homes[file] = loads.index(min(loads))
            loads[homes[file] % count] += len(data)
        self._homes = homes
        return [homes[file] % count for file, _, _ in tasks]

    def start_early(self, changed_bytes: int) -> None:
        """Let processes start up while the caller gets its questions ready."""
        wanted = min(2 if changed_bytes >= _BYTES_FOR_TWO else 1, _cores())
        while not _is_inline() and self.at_hand < wanted and (process := ParserProcess.start()):
            self._starting.append(process)

    @property
    def at_hand(self) -> int:
        return len(self.idle) + len(self._starting)

    def stop_idle(self) -> None:
        for processes in (self.idle, self._starting):
            while process := _pop(processes):
                process.stop()

    def disown(self) -> None:
        """For the child of a fork, which must not use its parent's processes."""
        self.idle.clear()
        self._starting.clear()

    def _take(self, lane: int | None) -> ParserProcess | None:
        process = self._take_idle(lane)
        if process is None:
            process = _pop(self._starting) or ParserProcess.start()
            if process and not process.wait_until_ready():
                process.stop()
                return None
        if process and lane is not None:
            process.lane = lane
        return process

    def _take_idle(self, lane: int | None) -> ParserProcess | None:
        for process in sorted(self.idle, key=lambda process: process.lane != lane):
            if lane is None or process.lane in (lane, None):
                # Another thread may have taken it meanwhile.
                with suppress(ValueError):
                    self.idle.remove(process)
                    if process.is_alive():
                        return process
                    process.stop()
        return None

    def _give_back(self, process: ParserProcess) -> None:
        if len(self.idle) < _MOST_PROCESSES:
            self.idle.append(process)
        else:
            process.stop()


# One pool serves the whole interpreter, because a process costs far more to start than most requests do to answer.
parsers = ParserPool()
atexit.register(parsers.stop_idle)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=parsers.disown)


def run_all(
    tasks: Sequence[Task[Answer]], executor: "Executor | None" = None, done: Callable[[int], None] | None = None
) -> list[Answer | Unreadable]:
    """The answers, in order. `done` is told how many there are so far."""
    chunks = _chunks(tasks)
    if executor:
        return _gathered(chain.from_iterable(executor.map(run_chunk, chunks)), done)
    count = min(max(len(chunks), parsers.at_hand), _cores(), _MOST_PROCESSES)
    if count <= 1 or not tasks:
        return _gathered((parsers.run(*task) for task in tasks), done)
    from concurrent.futures import ThreadPoolExecutor

    # Each thread only waits for its lane's process.
    threads = [ThreadPoolExecutor(1) for _ in range(count)]
    try:
        lanes = parsers.lanes_for(tasks, count)
        futures = [
            threads[lane].submit(parsers.run, file, data, job, lane)
            for (file, data, job), lane in zip(tasks, lanes, strict=True)
        ]
        return _gathered((future.result() for future in futures), done)
    finally:
        for thread in threads:
            thread.shutdown(wait=False, cancel_futures=True)


def _gathered(answers: Iterable[Answer | Unreadable], done: Callable[[int], None] | None) -> list[Answer | Unreadable]:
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


def _pop(processes: list[ParserProcess]) -> ParserProcess | None:
    # Another thread could take the last one between a test for it and the pop.
    try:
        return processes.pop()
    except IndexError:
        return None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _is_inline() -> bool:
    return os.environ.get("MOORLINE_PARSER") == "inline"
