"""Runs jobs in parser processes, started on demand and reused.

They are fresh interpreters that run only `worker.serve`: the host's main module is never imported or forked.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Answer, Job
from moorline.anchors.parse.worker import READY, answer
from moorline.anchors.span import digest
from moorline.base import limits
from moorline.git.tree import Unreadable
from moorline.grammars.detect import detect

if TYPE_CHECKING:
    from concurrent.futures import Executor

Task = tuple[str, bytes, Job[Answer]]

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from moorline.anchors.parse.worker import serve; serve()"
# About what one process parses in the time that another takes to start.
_CHUNK_BYTES = 200_000
_MOST_PROCESSES = 8
_idle: list["subprocess.Popen[bytes]"] = []
_starting: list["subprocess.Popen[bytes]"] = []
# Files that ran a parser out of time, so that a long-lived host pays for each once.
_too_slow: set[tuple[str, str]] = set()
_TIMED_OUT = Unreadable("parsing it took longer than the time limit")


def run(file: str, data: bytes, job: Job[Answer]) -> Answer | Unreadable:
    if not job.parses or detect(file, data) is None:
        return answer(Document(file, data), job)
    if len(data) > limits.PARSE_BYTES:
        return Unreadable(f"it is larger than the {limits.PARSE_BYTES // limits.MB} MB limit for parsing")
    if _too_slow and (file, digest(data)) in _too_slow:
        return _TIMED_OUT
    process = None if _is_inline() else _take()
    return _ask(process, file, data, job) if process else answer(Document(file, data), job)


def run_chunk(tasks: Sequence[Task[Answer]]) -> list[Answer | Unreadable]:
    """What an executor is given: it needs no repository, store or shared disk."""
    return [run(*task) for task in tasks]


def run_all(
    tasks: Sequence[Task[Answer]], executor: "Executor | None" = None, done: Callable[[int], None] | None = None
) -> list[Answer | Unreadable]:
    chunks = _chunks(tasks)
    if executor is None and len(chunks) > 1 and _cores() > 1:
        from concurrent.futures import ThreadPoolExecutor

        # Each thread only waits for a parser process.
        threads = ThreadPoolExecutor(min(_cores(), _MOST_PROCESSES))
        try:
            return run_all(tasks, threads, done)
        finally:
            threads.shutdown(cancel_futures=True)
    answers: list[Answer | Unreadable] = []
    for chunk in (executor.map if executor else map)(run_chunk, chunks):
        answers += chunk
        if done:
            done(len(answers))
    return answers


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


def _ask(process: "subprocess.Popen[bytes]", file: str, data: bytes, job: Job[Answer]) -> Answer | Unreadable:
    assert process.stdin and process.stdout
    try:
        pickle.dump((file, data, job), process.stdin)
        process.stdin.flush()
        reply: Any = pickle.load(process.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        _stop(process)
        if sys.platform != "win32" and process.returncode == -signal.SIGPROF:
            _too_slow.add((file, digest(data)))
            return _TIMED_OUT
        return Unreadable("the parser crashed on it")
    except BaseException:
        _stop(process)
        raise
    if len(_idle) < _MOST_PROCESSES:
        _idle.append(process)
    else:
        _stop(process)
    return cast("Answer | Unreadable", reply)


def start_early() -> None:
    """Let a process start up while the caller gets its questions ready."""
    if not _idle and not _starting and (process := _spawn()):
        _starting.append(process)


def _take() -> "subprocess.Popen[bytes] | None":
    with suppress(IndexError):
        while (idle := _idle.pop()).poll() is not None:
            _stop(idle)
        return idle
    try:
        process: subprocess.Popen[bytes] | None = _starting.pop()
    except IndexError:
        process = _spawn()
    if process is None or process.stdout is None or any(line.endswith(READY) for line in process.stdout):
        return process
    _stop(process)
    return None


def _spawn() -> "subprocess.Popen[bytes] | None":
    """None where no interpreter can be started, as in a frozen or embedded host."""
    is_python = os.path.basename(sys.executable or "").lower().startswith("python")
    if _is_inline() or getattr(sys, "frozen", False) or not is_python:
        return None
    try:
        return subprocess.Popen(
            # -P keeps the current folder, which may hold any code, out of the module path.
            [sys.executable, "-P", "-c", _BOOT, *filter(None, map(str, sys.path))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError:
        return None


def _is_inline() -> bool:
    return os.environ.get("MOORLINE_PARSER") == "inline"


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    for pipe in (process.stdin, process.stdout):
        with suppress(OSError):
            if pipe:
                pipe.close()
    process.wait()


@atexit.register
def stop_idle() -> None:
    for processes in (_idle, _starting):
        with suppress(IndexError):
            while True:
                _stop(processes.pop())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)
    os.register_at_fork(after_in_child=_starting.clear)
