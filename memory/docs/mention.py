"""One piece of a statement that may refer to the repository."""

import re
from enum import Enum, auto
from typing import NamedTuple

from moorline.results.docs import ReferenceKind

_LINES = re.compile(r"(?::L?\d+(?:[-–:,]L?\d+)*|#L\d+(?:-L?\d+)?)$")
_SEGMENT = r"(?:[\w.+@$-]|\([\w.-]+\)(?=/)|\[[\w.]+\](?=[/.]))+"
_PATH = re.compile(rf"(?![@$-])/?{_SEGMENT}(?:/{_SEGMENT})*/?")
_FILE_NAME = re.compile(r"[^.].*\.[A-Za-z]\w{0,11}|\.\w[\w.-]+")


class Origin(Enum):
    SPAN = auto()
    # Not marked as code.
    BARE = auto()
    LINK = auto()
    # A link that an agent follows, from the document or from the root.
    IMPORT = auto()
    # An entry of a drawn tree.
    DRAWN = auto()
    # What a command runs, and what it is given.
    RUN = auto()
    ARGUMENT = auto()


class Mention(NamedTuple):
    kind: ReferenceKind
    offset: int
    written: str
    # What to look for: without a call's brackets, a line number or backslashes.
    name: str
    origin: Origin
    # The drawn folder that holds a path, the file that holds a symbol, or the tool that runs a script.
    within: str = ""


def without_lines(written: str) -> str:
    return _LINES.sub("", written)


def as_path(written: str) -> str | None:
    """None unless it has a slash or an extension, and no wildcard or placeholder."""
    path = without_lines(written).replace("\\", "/")
    if len(path) > 300 or "..." in path or not _PATH.fullmatch(path) or not path.strip("./"):
        return None
    return path if "/" in path or _FILE_NAME.fullmatch(path) else None
