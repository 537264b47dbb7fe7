"""Reads from a folder that never block and never leave it."""

import errno
import os
import stat

from moorline.base import limits
from moorline.base.paths import folders_above
from moorline.git.paths import LINK_LOOP, OUTSIDE, TOO_LARGE, confine
from moorline.git.tree import Content, NoFile, Unreadable

# The first two guard against a file that is swapped for a link or a FIFO after it was looked at.
_FLAGS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Disk:
    def __init__(self, root: str) -> None:
        self._prefix = os.path.join(root, "")
        self._plain_folders = {""}

    def read(self, path: str) -> tuple[str, Content]:
        """Where a confined path leads once links are followed, and what is there."""
        try:
            target, status = self._lead(path)
            if isinstance(target, Unreadable):
                return path, target
            path = target
            status = status or os.lstat(self._prefix + path)
            return path, self._content(path, status)
        except (FileNotFoundError, NotADirectoryError):
            return path, NoFile.MISSING
        except OSError as error:
            return path, LINK_LOOP if error.errno == errno.ELOOP else Unreadable(
                (error.strerror or "I/O error").lower()
            )
        except UnicodeError:
            return path, Unreadable("the path cannot be a file's name on this system")

    def names(self, path: str) -> set[str]:
        """A path in its plain form, and where links lead it. The root, and whatever is outside it, has no name."""
        plain = confine(path)
        try:
            target = self._lead(plain)[0] if isinstance(plain, str) else None
        except (OSError, UnicodeError):
            target = None
        return {name for name in (plain, target) if name and isinstance(name, str)}

    def listing(self, folder: str) -> list[str]:
        plain = confine(folder) if folder else ""
        try:
            target = self._lead(plain)[0] if plain and isinstance(plain, str) else plain
            return sorted(os.listdir(self._prefix + target)) if isinstance(target, str) else []
        except (OSError, ValueError):
            return []

    def stamp(self, path: str) -> str:
        plain = confine(path)
        try:
            status = os.stat(self._prefix + plain) if isinstance(plain, str) else None
        except (OSError, ValueError):
            return ""
        return f"{status.st_size},{status.st_mtime_ns}" if status and stat.S_ISREG(status.st_mode) else ""

    def _lead(self, path: str) -> tuple[str | Unreadable, os.stat_result | None]:
        """Where links lead a path. If there are none, its status comes with it."""
        status = os.lstat(self._prefix + path) if self._has_plain_folders(path) else None
        return (path, status) if status and not _is_link(status) else (self._follow(path), None)

    def _has_plain_folders(self, path: str) -> bool:
        if path.rpartition("/")[0] in self._plain_folders:
            return True
        for folder in folders_above(path):
            if folder not in self._plain_folders:
                if _is_link(os.lstat(self._prefix + folder)):
                    return False
                self._plain_folders.add(folder)
        return True

    def _follow(self, path: str) -> str | Unreadable:
        real = os.path.realpath(self._prefix + path)
        # At a loop, realpath gives up and leaves later links unresolved.
        if os.path.realpath(real) != real:
            return LINK_LOOP
        if not (real + os.sep).startswith(self._prefix):
            return OUTSIDE
        return confine(real[len(self._prefix) :])

    def _content(self, path: str, status: os.stat_result) -> Content:
        if stat.S_ISDIR(status.st_mode):
            return NoFile.DIRECTORY
        if not stat.S_ISREG(status.st_mode):
            return LINK_LOOP if _is_link(status) else Unreadable("it is a pipe, socket or device, not a regular file")
        if status.st_size > limits.FILE_BYTES:
            return TOO_LARGE
        file = os.open(self._prefix + path, _FLAGS)
        try:
            data = os.read(file, status.st_size + 1)
            if len(data) == status.st_size:
                return data
            # The file is being written, or the file system gives short reads.
            while len(data) <= limits.FILE_BYTES and (more := os.read(file, limits.MB)):
                data += more
            return data if len(data) <= limits.FILE_BYTES else TOO_LARGE
        finally:
            os.close(file)


def _is_link(status: os.stat_result) -> bool:
    # A Windows junction is a folder with a reparse tag.
    return stat.S_ISLNK(status.st_mode) or (os.name == "nt" and bool(getattr(status, "st_reparse_tag", 0)))
