"""Locks between processes and threads. The system releases them when their process dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from moorline.base.caller import current_caller
from moorline.base.errors import StoreError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_POLL_SECONDS = 0.01


class Busy(StoreError):
    """Another process or thread kept the lock past the deadline."""


@contextmanager
def locked(path: Path, purpose: str, timeout: float) -> Iterator[None]:
    """Hold the lock at `path`, waiting at most `timeout` seconds. Not re-entrant."""
    holder = path.with_suffix(".holder")
    lock = _acquire(path, holder, timeout)
    try:
        # The note is a courtesy, and a full disk must not turn it into a failure.
        with suppress(OSError):
            since = time.strftime("%Y-%m-%d %H:%M:%S")
            program = os.path.basename(sys.argv[0]) if sys.argv else "python"
            holder.write_text(f"process {os.getpid()} ({program}: {purpose}) since {since}", "utf-8", "replace")
        yield
    finally:
        with suppress(OSError):
            holder.unlink()
        lock.release()


def _acquire(path: Path, holder: Path, timeout: float) -> "BaseFileLock":
    import filelock

    caller, lock = current_caller(), filelock.FileLock(path)
    timeout = caller.will_wait(timeout)
    deadline = time.monotonic() + timeout
    while True:
        caller.raise_if_cancelled()
        with suppress(filelock.Timeout):
            lock.acquire(timeout=0)
            return lock
        if time.monotonic() >= deadline:
            raise Busy(
                f"waited {round(timeout, 2):g} s for {path}, held by {_describe(holder)}. Try again when it ends."
            )
        time.sleep(_POLL_SECONDS)


def _describe(holder: Path) -> str:
    try:
        return holder.read_text("utf-8") or "another process"
    except OSError:
        return "another process"
