"""One pass a repository at a time. Whoever asks for the same pass meanwhile waits, and is handed its report.

The report names claims, so it must not outlive the pass. Those who wait open an empty file, and the pass deletes that
file before it writes the report into it.
"""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from moorline.base.locks import Busy, locked
from moorline.base.report import Reporter
from moorline.store.folder import StoreFolder
from moorline.upkeep.maintenance.report import Report

_POLL_SECONDS = 0.05


def in_turn(folder: StoreFolder, request: str, work: Callable[[], Report], reporter: Reporter) -> Report:
    path = folder.maintain_report(request)
    watched: dict[int, BinaryIO] = {}
    with ExitStack() as stack:
        waiting = False
        while not _take_lock(stack, folder, _POLL_SECONDS if waiting else 0):
            with suppress(OSError):
                if os.stat(path).st_ino not in watched:
                    file = stack.enter_context(path.open("rb"))
                    watched[os.fstat(file.fileno()).st_ino] = file
            if not waiting:
                reporter.warn("Another maintenance pass is running. Waiting for it.")
            waiting = True
        for handed in watched.values():
            # It is empty if that pass was killed.
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode(handed.read(), type=Report)
        return _shared(path, work)


def _take_lock(stack: ExitStack, folder: StoreFolder, seconds: float) -> bool:
    try:
        stack.enter_context(locked(folder.maintain_lock, "maintain", seconds))
    except Busy:
        return False
    except OSError as error:
        raise folder.cannot_write(error) from None
    return True


def _shared(path: Path, work: Callable[[], Report]) -> Report:
    with path.open("wb", buffering=0) as file:
        try:
            report = work()
        finally:
            # Windows cannot delete an open file. There it stays empty, and those who wait make a pass of their own.
            with suppress(OSError):
                path.unlink()
        if not path.exists():
            with suppress(OSError, UnicodeError):
                file.write(msgspec.json.encode(report))
        return report
