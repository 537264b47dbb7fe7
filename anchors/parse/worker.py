"""The parser process. It answers jobs from its standard input until that closes.

A grammar is C code that can hang or crash beyond the reach of Python, so it runs where that costs one answer.
"""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module

from moorline.anchors.parse.document import Document, TooLarge
from moorline.anchors.parse.jobs import TOO_DEEP, TOO_LARGE, Answer, Capture, Job
from moorline.base import limits
from moorline.git.tree import Unreadable

READY = b"moorline parser\n"
_FRAMES_PER_LEVEL = 4
_MEMORY_BYTES = 4096 * limits.MB
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
# Of source. Its trees take some forty times as much.
_KEPT_BYTES = 3500 * 1024


def answer(document: Document, job: Job[Answer]) -> Answer | Unreadable:
    try:
        return job.run(document)
    except RecursionError:
        return TOO_DEEP
    except TooLarge:
        return TOO_LARGE
    except Exception as error:
        # One language's fault on one odd file must not cost the other verdicts.
        return Unreadable(f"the {document.language} rules failed on this file ({type(error).__name__})")


def _get_ready(language: str) -> None:
    """Load what checking a changed file takes. The first job that needs it reports any failure."""
    with suppress(Exception):
        import_module("moorline.grammars.load").prove(language)
        for module in ("diffs.abridged", "diffs.versions", "parse.reach", "references.frames", "references.lookup"):
            import_module(f"moorline.anchors.{module}")


def serve(language: str) -> None:
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    # A grammar that prints must not corrupt the replies.
    os.dup2(2, 1)
    sys.setrecursionlimit(limits.SYNTAX_DEPTH * _FRAMES_PER_LEVEL)
    _limit_memory()
    _heed_the_timers()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    recent = _Recent()
    if language:
        _get_ready(language)
    replies.write(READY)
    replies.flush()
    while requests.peek(1):
        file, data, job = pickle.load(requests)
        _limit_cpu(limits.PARSE_CPU_SECONDS + limits.PARSE_CPU_SECONDS_PER_MB * len(data) / limits.MB)
        _limit_wall_time(limits.PARSE_WALL_SECONDS)
        # Ranges are not traced, so nothing more will be asked, and reusing the memory saves a tenth of the time.
        is_last = isinstance(job, Capture) and job.is_of_ranges
        reply = answer(Document(file, data) if is_last else recent.document(file, data), job)
        _limit_wall_time(0)
        _limit_cpu(0)
        pickle.dump(reply, replies)
        replies.flush()


class _Recent:
    """Dependencies and evidence ask again about files that were just checked."""

    def __init__(self) -> None:
        self._documents: dict[tuple[str, bytes], Document] = {}
        self._bytes = 0

    def document(self, file: str, data: bytes) -> Document:
        document = self._documents.pop((file, data), None)
        if document is None:
            document = Document(file, data)
            self._bytes += len(data)
        self._documents[file, data] = document
        while self._bytes > _KEPT_BYTES:
            self._bytes -= len(self._documents.pop(next(iter(self._documents))).data)
        return document


def _limit_cpu(seconds: float) -> None:
    # CPU time rather than the clock, so that a busy machine changes no verdict. The signal ends the process.
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _limit_wall_time(seconds: float) -> None:
    # The watchdog starts and joins a thread for each job, so it serves only where there is no alarm.
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _heed_the_timers() -> None:
    """A host that ignores or blocks their signals passes that on."""
    if sys.platform != "win32":
        timers = (signal.SIGPROF, signal.SIGALRM)
        for each in timers:
            signal.signal(each, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, timers)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
