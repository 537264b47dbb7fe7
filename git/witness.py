"""Shows that files and folders are as they were, without reading them again. Git's index does the same."""

import os
import stat
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

# A file that is written twice within one tick of its clock keeps its times. FAT's tick is the longest.
_TICK_NS = 2 * 10**9
# The first is the time of the last write, rename or change of mode, which no program can set back.
Status = tuple[int, int, int, int, int]
_MOST_DIGESTS = 50_000

_digests: dict[str, tuple[Status, str]] = {}


class Witness(NamedTuple):
    # By absolute path. What is missing is left out, as it cannot appear without a change to its folder.
    statuses: dict[str, Status]
    # What git ignores by other rules than those in the tree.
    outer_rules: object

    def holds(self, seen: dict[str, Status | None]) -> bool:
        """`seen` is shared by the witnesses of one request, so that each path is looked at once."""
        for path in self.statuses.keys() - seen.keys():
            seen[path] = _status(path)
        return self.statuses.items() <= seen.items()


def settled_statuses(paths: Iterable[str], before_ns: int) -> dict[str, Status] | None:
    """None where they would prove nothing: for a link, a change near or after that time, and on Windows."""
    statuses = {path: status for path in paths if (status := _status(path))}
    return statuses if all(_is_settled(status, before_ns) for status in statuses.values()) else None


def digest_by_status(file: str, work_out: Callable[[], str]) -> str:
    status, known = _status(file), _digests.get(file)
    if known and known[0] == status:
        return known[1]
    is_settled = status is not None and _is_settled(status, time.time_ns())
    digest = work_out()
    if len(_digests) >= _MOST_DIGESTS:
        _digests.clear()
    # Other answers than a hash, such as a failure to read, may not come again.
    if status and is_settled and digest.isalnum():
        _digests[file] = status, digest
    return digest


def _is_settled(status: Status, before_ns: int) -> bool:
    changed_ns, mode, *_ = status
    return os.name == "posix" and changed_ns < before_ns - _TICK_NS and not stat.S_ISLNK(mode)


def _status(path: str) -> Status | None:
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns, status.st_mode, status.st_mtime_ns, status.st_size, status.st_ino
