"""A user's file as it was saved, so that it can be written back in the same encoding."""

import codecs
import os
from pathlib import Path
from typing import NamedTuple

from moorline.base import limits

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}


class Saved(NamedTuple):
    # With symlinks resolved.
    path: Path
    # None when there is no such file.
    data: bytes | None
    mark: bytes = b""
    text: str = ""

    def encode(self, text: str) -> bytes:
        # Bytes in a legacy encoding pass through as they are.
        return self.mark + text.encode(_MARKS[self.mark], "surrogateescape")


def locate(root: Path, file: str) -> Path | None:
    """None if a symlink leads out of the working tree."""
    path = Path(os.path.realpath(root / file))
    return path if path.is_relative_to(root) and ".git" not in path.relative_to(root).parts else None


def load(path: Path) -> Saved:
    """Raises ValueError, with the reason, for anything but a text file or a place for one."""
    if not os.path.lexists(path):
        if not os.path.isdir(above := next(folder for folder in path.parents if os.path.lexists(folder))):
            raise ValueError(f"{above.name} is not a folder")
        return Saved(path, None)
    try:
        if not path.is_file() or path.stat().st_size > limits.FILE_BYTES:
            raise ValueError("it is not a regular file of a usual size")
        data = path.read_bytes()
        mark = next(mark for mark in _MARKS if data.startswith(mark))
        text = data[len(mark) :].decode(_MARKS[mark], "surrogateescape" if _MARKS[mark] == "utf-8" else "strict")
    except OSError as error:
        raise ValueError(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError("it is not text")
    return Saved(path, data, mark, text)
