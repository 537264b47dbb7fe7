"""`stopwatch.py OUTPUT COMMAND...` prints the command's seconds, peak bytes and exit code.

A process starts with its parent's peak memory as its own, so the parent has to be this small. On Linux, the peaks of
the processes that the command starts are added, as if they had all come at once.
"""

import glob
import os
import sys
import threading
import time
from contextlib import suppress

_SECONDS_BETWEEN_LOOKS = 0.05


def _note_children(pid: int, peaks: dict[int, int]) -> None:
    for listing in glob.glob(f"/proc/{pid}/task/*/children"):
        # Any of them may end at any moment.
        with suppress(OSError, IndexError), open(listing) as children:
            for child in map(int, children.read().split()):
                # Until it runs a program of its own, a child shows its parent's memory.
                if _read(f"/proc/{child}/cmdline") != _read(f"/proc/{pid}/cmdline"):
                    peaks[child] = int(_read(f"/proc/{child}/status").split(b"VmHWM:")[1].split()[0]) * 1024
                    _note_children(child, peaks)


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _watch(pid: int, peaks: dict[int, int], ended: threading.Event) -> None:
    while not ended.wait(_SECONDS_BETWEEN_LOOKS):
        _note_children(pid, peaks)


if __name__ == "__main__":
    output = [(os.POSIX_SPAWN_OPEN, 1, sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)]
    peaks: dict[int, int] = {}
    ended, start = threading.Event(), time.perf_counter()
    pid = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, file_actions=output)
    watcher = threading.Thread(target=_watch, args=(pid, peaks, ended))
    watcher.start()
    _, status, usage = os.wait4(pid, 0)
    seconds = time.perf_counter() - start
    ended.set()
    watcher.join()
    own = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(seconds, own + sum(peaks.values()), os.waitstatus_to_exitcode(status))
