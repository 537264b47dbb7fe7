"""Writes that are whole or absent after a crash."""

import os
from contextlib import suppress
from pathlib import Path

from moorline.base.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file's content, keeping its permissions and any symlink to it."""
    path = Path(os.path.realpath(path))
    aside = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with aside.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            aside.chmod(path.stat().st_mode)
        rename_durably(aside, path)
    finally:
        aside.unlink(missing_ok=True)


def write_output(path: Path, data: bytes) -> None:
    """Write to a place that the user named, which may be a pipe or in a folder that is yet to be made."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            # Where a file stands in a folder's place, the write names the cause better.
            with suppress(FileExistsError):
                path.parent.mkdir(parents=True)
            write_atomically(path, data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


def rename_durably(source: Path, target: Path) -> None:
    os.replace(source, target)
    # Windows cannot open a folder, and some file systems cannot sync one.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
