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
        nearest = next(folder for folder in path.parents if os.path.lexists(folder))
        if not os.path.isdir(nearest):
            raise ValueError(f"{nearest.name} is not a folder")
        return Saved(path, None)
    try:
        if not path.is_file() or path.stat().st_size > limits.FILE_BYTES:
            raise ValueError("it is not a regular file of a usual size")
        return _decoded(path, path.read_bytes())
    except OSError as error:
        raise ValueError(f"cannot read it: {error.strerror}") from None


def text_of(root: Path, file: str) -> str:
    """Empty for a file that cannot be loaded."""
    path = locate(root, file)
    try:
        return load(path).text if path else ""
    except ValueError:
        return ""


def _decoded(path: Path, data: bytes) -> Saved:
    mark = next(mark for mark in _MARKS if data.startswith(mark))
    encoding = _MARKS[mark]
    try:
        text = data[len(mark) :].decode(encoding, "surrogateescape" if encoding == "utf-8" else "strict")
    except UnicodeDecodeError:
        raise ValueError("it is not text") from None
    if "\0" in text:
        raise ValueError("it is not text")
    return Saved(path, data, mark, text)
