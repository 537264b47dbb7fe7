"""The git command, run so that it writes nothing and fetches nothing."""

import os
import subprocess
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from moorline.base import limits
from moorline.base.errors import GitError
from moorline.base.text import one_line
from moorline.git.backend import NOT_FETCHED
from moorline.git.layout import named_layout
from moorline.git.paths import TOO_LARGE
from moorline.git.tree import Unreadable

# These say where git and the user's settings are. The rest, which a hook inherits, would redirect it.
_KEPT = (
    "GIT_EXEC_PATH",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_KEY_",
    "GIT_CONFIG_VALUE_",
)
_FORCED = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    # A git too old to know the variable above tries to fetch, and finds every transport forbidden.
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}


def start(root: Path, *arguments: str) -> subprocess.Popen[bytes]:
    inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
    named = named_layout()
    if named and named.root == root:
        inherited |= {"GIT_DIR": str(named.git_dir), "GIT_WORK_TREE": str(root)}
    try:
        return subprocess.Popen(
            ["git", "-c", "core.fsmonitor=", *arguments],
            cwd=root,
            env=inherited | _FORCED,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Nobody drains a long-lived process's warnings, and a full pipe would hang it.
            stderr=subprocess.DEVNULL if "--batch" in arguments else subprocess.PIPE,
        )
    except OSError as error:
        raise GitError(f"{root} needs the git command, which cannot be run: {error.strerror}.") from None


def run(root: Path, *arguments: str, no: tuple[int, ...] = ()) -> str:
    """The output, which is empty if the exit code is one of those that mean `no`."""
    return os.fsdecode(output(root, *arguments, no=no))


def output(root: Path, *arguments: str, no: tuple[int, ...] = (), given: bytes | None = None) -> bytes:
    """As `run`, with `given` for git's standard input."""
    process = start(root, *arguments)
    try:
        printed, errors = process.communicate(given)
    finally:
        _stop(process)
    if process.returncode in no:
        return b""
    if process.returncode:
        raise GitError(f"git {arguments[0]} failed in {root}: {one_line(errors.decode('utf-8', 'replace'))}")
    return printed


class ObjectReader:
    """One `git cat-file --batch`, started on demand. For one thread at a time."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, id: str) -> tuple[str, bytes] | Unreadable:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = start(self._root, "cat-file", "--batch")
            self._finish = weakref.finalize(self, _stop, self._process)
        try:
            return self._ask(cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout), id)
        except BaseException:
            # Half an answer may be left in the pipe.
            self.close()
            raise

    def _ask(self, questions: IO[bytes], answers: IO[bytes], id: str) -> tuple[str, bytes] | Unreadable:
        with suppress(OSError):
            questions.write(f"{id}\n".encode())
            questions.flush()
        header = answers.readline().split()
        if len(header) == 2:
            return NOT_FETCHED
        if header:
            size = int(header[2])
            if size > limits.FILE_BYTES:
                self.close()
                return TOO_LARGE
            data = answers.read(size)
            if answers.read(1):
                return header[1].decode(), data
        # Some versions die of an object that they may not fetch. If git refuses the whole repository, this says why.
        self.close()
        run(self._root, "rev-parse", "--git-dir")
        return NOT_FETCHED

    def close(self) -> None:
        if self._process is not None:
            self._process = None
            self._finish()


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            with suppress(OSError):
                pipe.close()
    process.wait()
