"""Shows that files and folders are as they were, without reading them again. Git's index does the same."""

import os
import stat
from collections.abc import Iterable
from typing import NamedTuple

# A file that is written twice within one tick of its clock keeps its times. FAT's tick is the longest.
_TICK_NS = 2 * 10**9
# The first is the time of the last write, rename or change of mode, which no program can set back.
Status = tuple[int, int, int, int, int]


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
    is_sound = all(changed < before_ns - _TICK_NS and not stat.S_ISLNK(mode) for changed, mode, *_ in statuses.values())
    return statuses if is_sound and os.name == "posix" else None


def _status(path: str) -> Status | None:
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns, status.st_mode, status.st_mtime_ns, status.st_size, status.st_ino
