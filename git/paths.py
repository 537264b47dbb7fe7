"""The rules on paths that the working tree and commits share."""

import os
import posixpath
from functools import lru_cache

from moorline.base import limits
from moorline.git.tree import Unreadable

OUTSIDE = Unreadable("the path leads outside the repository")
INSIDE_GIT = Unreadable("the path leads into git's own folder")
LINK_LOOP = Unreadable("the path runs through a loop of symbolic links")
NO_SUBMODULE = Unreadable("the file is in a submodule that is not initialised")
TOO_LARGE = Unreadable(f"the file is over the limit of {limits.FILE_BYTES // limits.MB} MB")


@lru_cache(maxsize=4096)
def confine(path: str) -> str | Unreadable:
    """The path in its plain form, which is empty for the root, if its spelling stays inside the repository."""
    if os.name == "nt":
        if ":" in path:
            return OUTSIDE
        path = path.replace("\\", "/")
    if "\0" in path:
        return Unreadable("the path holds a NUL character")
    path = posixpath.normpath(path)
    if path == ".." or path.startswith(("/", "../")):
        return OUTSIDE
    if "/.git/" in f"/{path.lower()}/":
        return INSIDE_GIT
    return "" if path == "." else path
