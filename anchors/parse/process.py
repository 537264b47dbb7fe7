"""One parser process, as its parent sees it.

It is a fresh interpreter that runs only `worker.serve`: the host's main module is never imported or forked.
"""

import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import cast

from moorline.anchors.parse.jobs import Answer, Job
from moorline.anchors.parse.worker import READY
from moorline.git.tree import Unreadable

_BOOT = "import sys; sys.path[:] = sys.argv[2:]; from moorline.anchors.parse.worker import serve; serve(sys.argv[1])"
_MOST_FILES = 20_000


class Crashed(Exception):
    """The process ended before it answered."""


class TimedOut(Crashed):
    """It used up its CPU time."""


class ParserProcess:
    def __init__(self, child: "subprocess.Popen[bytes]") -> None:
        assert child.stdin and child.stdout
        self._child = child
        self._requests = child.stdin
        self._replies = child.stdout
        self._has_started = False
        # Those whose trees it may still have, each with when it was last asked about.
        self.files: dict[str, int] = {}

    @classmethod
    def start(cls, language: str = "") -> "ParserProcess | None":
        """None where no interpreter can be started, as in a frozen or embedded host. It gets ready for the language."""
        is_python = os.path.basename(sys.executable or "").lower().startswith("python")
        if getattr(sys, "frozen", False) or not is_python:
            return None
        # -P keeps the current folder, which may hold any code, out of the module path.
        command = [sys.executable, "-P", "-c", _BOOT, language, *filter(None, map(str, sys.path))]
        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError:
            return None
        return cls(child)

    def is_ready(self) -> bool:
        """Waits for it to start up. If it has ended, it is stopped."""
        if not self._has_started and self.is_alive():
            # Anything that the interpreter prints as it starts is passed over.
            self._has_started = any(line.endswith(READY) for line in self._replies)
        if self._has_started and self.is_alive():
            return True
        self.stop()
        return False

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, file: str, data: bytes, job: Job[Answer]) -> Answer | Unreadable:
        """If this raises, the process has been stopped."""
        if len(self.files) >= _MOST_FILES:
            self.files.clear()
        self.files[file] = time.monotonic_ns()
        try:
            pickle.dump((file, data, job), self._requests)
            self._requests.flush()
            return cast("Answer | Unreadable", pickle.load(self._replies))
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            if sys.platform != "win32" and self._child.returncode == -signal.SIGPROF:
                raise TimedOut from None
            raise Crashed from None
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        self._child.kill()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        self._child.wait()
