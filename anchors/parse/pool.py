"""Runs jobs in parser processes, started on demand and reused."""

import atexit
import os
import sys
from collections.abc import Callable, Iterable, Sequence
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
# Once processes are running, finer shares keep them all busy to the end.
_SHARE_BYTES = 10_000
# A changed file is parsed again for its dependencies and its diff, so this much of them will occupy two processes.
_BYTES_FOR_TWO = 50_000
_MOST_PROCESSES = 8
_TIMED_OUT = Unreadable("parsing it took longer than the time limit")


class ParserPool:
    """Threads may share it without a lock, since they only push to and pop from its lists."""

    def __init__(self) -> None:
        self.idle: list[ParserProcess] = []
        self._starting: list[ParserProcess] = []
        # Files that ran a parser out of time, so that a long-lived host pays for each once.
        self._too_slow: set[tuple[str, str]] = set()

    def run(self, file: str, data: bytes, job: Job[Answer]) -> Answer | Unreadable:
        if not job.parses or detect(file, data) is None or len(data) > limits.PARSE_BYTES:
            return answer(Document(file, data), job)
        if self._too_slow and (file, digest(data)) in self._too_slow:
            return _TIMED_OUT
        process = None if _is_inline() else self._take()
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

    def _take(self) -> ParserProcess | None:
        while process := _pop(self.idle):
            if process.is_alive():
                return process
            process.stop()
        process = _pop(self._starting) or ParserProcess.start()
        if process is None or process.wait_until_ready():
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
    chunks = _chunks(tasks, _CHUNK_BYTES)
    if executor:
        return _gathered(executor.map(run_chunk, chunks), done)
    shares = _chunks(tasks, _SHARE_BYTES)
    processes = min(max(len(chunks), parsers.at_hand), len(shares), _cores(), _MOST_PROCESSES)
    if processes <= 1:
        return _gathered(map(run_chunk, shares), done)
    from concurrent.futures import ThreadPoolExecutor

    # Each thread only waits for a parser process.
    threads = ThreadPoolExecutor(processes)
    try:
        return _gathered(threads.map(run_chunk, shares), done)
    finally:
        threads.shutdown(cancel_futures=True)


def _gathered(
    chunks: Iterable[list[Answer | Unreadable]], done: Callable[[int], None] | None
) -> list[Answer | Unreadable]:
    answers: list[Answer | Unreadable] = []
    for chunk in chunks:
        answers += chunk
        if done:
            done(len(answers))
    return answers


def run_chunk(tasks: Sequence[Task[Answer]]) -> list[Answer | Unreadable]:
    """What an executor is given: it needs no repository, store or shared disk."""
    return [parsers.run(*task) for task in tasks]


def _chunks(tasks: Sequence[Task[Answer]], least_bytes: int) -> list[list[Task[Answer]]]:
    chunks: list[list[Task[Answer]]] = []
    size = least_bytes
    for task in tasks:
        if size >= least_bytes:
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
