"""The `.claims/` folder of one worktree."""

import os
import re
import stat
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import xxhash

from moorline.base import limits
from moorline.base.errors import InputError, StoreError
from moorline.base.files import rename_durably, write_atomically
from moorline.base.paths import CLAIMS_FOLDER

_MARKER = "MOORLINE.md"
_FIXED_FILES = {
    ".gitignore": "# Left by a write that was killed.\n.*.tmp\n# Whatever a rule further up says.\n!*.json\n",
    _MARKER: (
        "Moorline keeps this repository's memory here, a file for each write. Commit the files with the code that\n"
        "they describe, and never edit them: `moorline claim revise` and `moorline claim retire` add another.\n"
    ),
}
_OUR_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-[a-z0-9-]*[0-9a-f]{8}(?:\.json|/.*)?")
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
# Git and Moorline only add, replace and remove files, which shows in their folder's time. An edit in place does not,
# so every file is looked at each time if there are few, and else once a second.
_FEW_FILES = 256
_TRUSTED_SECONDS = 1.0
# A folder can change again within one tick of the file system's clock.
_TICK_NS = 50_000_000


def is_ours(names: Iterable[str]) -> bool:
    """Whether a folder with these paths in it is a shared memory. A cherry-pick brings files without the marker."""
    return any(name == _MARKER or _OUR_NAME.fullmatch(name) for name in names)


def holds_records(name: str) -> bool:
    return name.endswith(".json") and not any(part.startswith(".") for part in name.split("/"))


class Listing(NamedTuple):
    # By path within the folder. A stamp changes when its file does.
    stamps: dict[str, str]
    signature: str
    folder_times: dict[str, int]
    trusted_until: float


class ClaimsFolder:
    def __init__(self, root: Path) -> None:
        self.path = root / CLAIMS_FOLDER
        self._marker = str(self.path / _MARKER)
        self._listing: Listing | None = None

    def exists(self) -> bool:
        """A link is never followed, since it may lead out of the repository."""
        try:
            is_folder = stat.S_ISDIR(os.lstat(self.path).st_mode)
            return is_folder and (os.path.lexists(self._marker) or is_ours(os.listdir(self.path)))
        except FileNotFoundError:
            return False
        except OSError as error:
            raise self._failure("read", error) from None

    def recent_listing(self) -> Listing:
        last = self._listing
        if last and time.monotonic() < last.trusted_until:
            with suppress(OSError):
                if all(os.lstat(folder).st_mtime_ns == then for folder, then in last.folder_times.items()):
                    return last
        return self.listing()

    def listing(self) -> Listing:
        started = time.time_ns()
        stamps: dict[str, str] = {}
        times: dict[str, int] = {}
        pending = [""] if self.exists() else []
        while pending:
            prefix = pending.pop()
            try:
                pending += self._list_into(stamps, times, prefix)
            except (FileNotFoundError, NotADirectoryError):
                # Git is changing it.
                times[str(self.path)] = started
            except OSError as error:
                raise self._failure("read", error) from None
        signature = xxhash.xxh3_64_hexdigest(os.fsencode("\0".join(sorted(map(" ".join, stamps.items())))))
        is_trusted = len(stamps) > _FEW_FILES and max(times.values()) < started - _TICK_NS
        self._listing = Listing(stamps, signature, times, time.monotonic() + _TRUSTED_SECONDS if is_trusted else 0)
        return self._listing

    def _list_into(self, stamps: dict[str, str], times: dict[str, int], prefix: str) -> list[str]:
        """Gives the folders within this one."""
        folder, inner = os.path.join(self.path, prefix), []
        times[folder] = os.lstat(folder).st_mtime_ns
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    inner.append(f"{prefix}{entry.name}/")
                elif entry.name.endswith(".json"):
                    try:
                        status = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    stamps[prefix + entry.name] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return inner

    def read(self, name: str) -> bytes:
        """Raises `InputError`, with the reason."""
        try:
            if not stat.S_ISREG(os.lstat(self.path / name).st_mode):
                raise InputError("it is not a regular file.")
            with open(os.open(self.path / name, _READ_FLAGS), "rb") as file:
                if os.fstat(file.fileno()).st_size > limits.FILE_BYTES:
                    raise InputError(f"it is larger than the limit of {limits.FILE_BYTES // limits.MB} MB.")
                return file.read()
        except OSError as error:
            raise InputError(f"{error.strerror}.") from None

    def create(self) -> None:
        """With the files that say what it is."""
        if os.path.isdir(self.path) and os.listdir(self.path) and not self.exists():
            raise InputError(f"{self.path} is already used for something else. Move that aside first.")
        for name, text in _FIXED_FILES.items():
            self.add({name: text.encode()})

    def add(self, files: Mapping[str, bytes]) -> None:
        """One file, or the files of one new folder: all or none. What is there already is left as it is."""
        if os.path.islink(self.path):
            raise StoreError(f"will not write through the link {self.path}. Make it a folder.")
        if any(len(data) > limits.FILE_BYTES for data in files.values()):
            raise InputError(f"one item's records are over the limit of {limits.FILE_BYTES // limits.MB} MB.")
        top = next(iter(files)).partition("/")[0]
        aside = self.path / f".{os.urandom(4).hex()}.tmp"
        try:
            if not os.path.lexists(self.path / top):
                self.path.mkdir(exist_ok=True)
                for name, data in files.items():
                    (aside / name).parent.mkdir(parents=True, exist_ok=True)
                    _write_durably(aside / name, data)
                rename_durably(aside / top, self.path / top)
        except OSError as error:
            raise self._failure("write to", error) from None
        finally:
            _remove(aside)

    def rewrite(self, name: str, data: bytes | None) -> None:
        """For a purge. None deletes the file."""
        try:
            if data is None:
                (self.path / name).unlink()
            else:
                write_atomically(self.path / name, data)
        except OSError as error:
            raise self._failure("write to", error) from None

    def sweep(self) -> None:
        """Remove what killed writers left."""
        for path in list(self.path.glob("**/.*.tmp")) if self.exists() else ():
            _remove(path)

    def _failure(self, verb: str, error: OSError) -> StoreError:
        return StoreError(f"cannot {verb} {self.path}: {error.strerror or error}.")


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _remove(path: Path) -> None:
    import shutil

    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
