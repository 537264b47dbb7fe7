"""`graph view`: write the review page, and open it."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from moorline.base.errors import InputError
from moorline.base.files import write_atomically, write_output
from moorline.cli.call import Call
from moorline.cli.view.browser import open_in_browser
from moorline.cli.view.content import gather
from moorline.cli.view.page import Offline, render
from moorline.memory.docs.check import check_docs
from moorline.memory.workspace import Workspace
from moorline.results.audit import Counts
from moorline.results.document import Document
from moorline.results.render.markdown import command

_TITLE_WITHIN = 4096


class Viewed(Document, frozen=True):
    file: str
    opened: bool
    counts: Counts
    warnings: tuple[str, ...]


def view(call: Call) -> None:
    workspace, out = call.workspace, call.arguments.out
    if out == "-" and call.arguments.json:
        raise InputError("--out - and --json both need standard output. Give --out a file.")
    content = gather(workspace, whole_diffs=True)
    dead = check_docs(workspace.repository).dead if content.claims else ()
    page = render(content, workspace, Offline(_command_again(out), dead))
    if out == "-":
        call.out.write(page)
        return
    path = _write_default(workspace, page.encode()) if out is None else _write(Path(call.file(out)), page.encode())
    wanted = not call.arguments.no_open and path.is_file()
    opened = wanted and open_in_browser(path.as_uri())
    notes = ("No browser could be opened. Open the page yourself.",) if wanted and not opened else ()
    call.answer(Viewed(str(path), opened, content.counts, notes), lambda: f"Wrote {path}")


def _command_again(out: str | None) -> str:
    if out is None:
        return command("graph", "view")
    return command("graph", "view", *([f"--out={out}"] if out.startswith("-") and out != "-" else ["--out", out]))


def _write(path: Path, page: bytes) -> Path:
    path = path.absolute()
    if path.is_file() and not _is_replaceable(path):
        raise InputError(f"will not overwrite {path}: it is not a review page. Give --out another name.")
    write_output(path, page)
    return path


def _is_replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(_TITLE_WITHIN)
    return not start or (start.startswith(b"<!doctype html>") and b" Moorline review</title>" in start)


def _write_default(workspace: Workspace, page: bytes) -> Path:
    if workspace.ledger.exists():
        path = workspace.folder.review_page
        with suppress(OSError):
            write_atomically(path, page)
            return path
    descriptor, name = tempfile.mkstemp(prefix="moorline-review-", suffix=".html")
    with os.fdopen(descriptor, "wb") as file:
        file.write(page)
    return Path(name)
