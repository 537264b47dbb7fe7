"""The vectors of a shared memory, which a clone must compute for itself, made while queries go on without them."""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from moorline.base.errors import MoorlineError
from moorline.base.locks import locked
from moorline.memory.workspace import Workspace
from moorline.retrieval.embedders.embedder import Embedder
from moorline.store.snapshot.reader import Snapshot

_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from moorline.memory.embedding import main; main()"


def put_off(workspace: Workspace, snapshot: Snapshot, embedder: Embedder | None) -> bool:
    """Whether this query should do without vectors: it is the clone's first, or they are being made elsewhere."""
    if embedder is None or not workspace.is_shared():
        return False
    is_first = snapshot.model_id is None and _is_first_query(workspace)
    if workspace.lacks_many_vectors(snapshot, embedder):
        _start(workspace)
        return True
    return is_first


def _is_first_query(workspace: Workspace) -> bool:
    try:
        workspace.folder.queried.touch(exist_ok=False)
    except OSError:
        return False
    return True


def _start(workspace: Workspace) -> None:
    """A command ends before a thread could finish, so this is a process. It is not started twice."""
    import subprocess

    with suppress(MoorlineError, OSError):
        with locked(workspace.folder.embedding_lock, "embedding", 0):
            pass
        if getattr(sys, "frozen", False) or not os.path.basename(sys.executable or "").lower().startswith("python"):
            threading.Thread(target=embed, args=[workspace], daemon=True).start()
            return
        # -P keeps the current folder, which may hold any code, out of the module path.
        command = [sys.executable, "-P", "-c", _BOOT, *(os.path.abspath(path) for path in sys.path if path)]
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(
            command, cwd=workspace.start, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        threading.Thread(target=child.wait, daemon=True).start()


def embed(workspace: Workspace) -> None:
    """A failure is left for `doctor` to name, and the next query tries again."""
    with suppress(MoorlineError, OSError), locked(workspace.folder.embedding_lock, "embedding", 0):
        embedder = workspace.embedder(workspace.settings(), [])
        workspace.with_all_vectors(workspace.ledger.snapshot(), embedder)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    embed(Workspace(Path.cwd()))
