"""Paths as people write them, in the one form that is stored: relative to the root, with forward slashes."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

# Where a shared memory lives, at the root.
CLAIMS_FOLDER = ".claims"
_DRIVE = re.compile(r"[A-Za-z]:/")
_MOST_CHARS = 4096


def folders_above(path: str) -> Iterator[str]:
    """Outermost first, without the root."""
    end = path.find("/")
    while end > 0:
        yield path[:end]
        end = path.find("/", end + 1)


class Paths:
    """Normalises the paths of one request."""

    def __init__(self, root: Path) -> None:
        self._root = os.path.realpath(root)
        self._known: dict[str, str] = {}

    def inside(self, written: str) -> str:
        """Raises ValueError, with the reason, for a path that leaves the repository."""
        if written not in self._known:
            self._known[written] = self._normalise(written)
        return self._known[written]

    def _normalise(self, written: str) -> str:
        path = written.strip().replace("\\", "/")
        if not path or len(path) > _MOST_CHARS or any(character < " " for character in path):
            raise ValueError("is not a usable path")
        if path.startswith("/") or _DRIVE.match(path):
            path = self._from_absolute(path)
        path = posixpath.normpath(path)
        if path == ".." or path.startswith("../"):
            raise ValueError("leaves the repository")
        if not Path(os.path.realpath(os.path.join(self._root, path))).is_relative_to(self._root):
            raise ValueError("leaves the repository through a symlink")
        return path

    def _from_absolute(self, path: str) -> str:
        # The root itself may be reached through a symlink, as /tmp is on macOS.
        absolute = Path(os.path.normpath(path))
        for folder in (*reversed(absolute.parents), absolute) if absolute.is_absolute() else ():
            if not os.path.exists(folder):
                break
            if os.path.realpath(folder) == self._root:
                return absolute.relative_to(folder).as_posix()
        return ".."


def is_claim_file(path: str) -> bool:
    """Such a file quotes and names code, so it is left out wherever code is listed or looked for."""
    return path.startswith(f"{CLAIMS_FOLDER}/") and path.endswith(".json")
