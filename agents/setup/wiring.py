"""Plans every edit for an agent, and only then makes them: all, or none."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from moorline.agents.setup.agents import AGENTS
from moorline.agents.setup.parts import Part, Theirs
from moorline.agents.setup.receipt import Receipt
from moorline.agents.setup.saved import Saved, load, locate
from moorline.base.errors import InputError, Problem
from moorline.base.files import write_atomically
from moorline.git.repository import Repository

_NOT_ON_PATH = (
    "`moorline` is not on PATH, so the agent cannot start it. The files name no path, so that a team can commit them: "
    "install it with `pipx` or `uv tool`, or start the agent from the environment that has it."
)


class Touched(Struct, frozen=True):
    file: str
    # created, updated, deleted, unchanged or kept
    action: str


class Wired(Struct, frozen=True):
    root: str
    agent: str
    files: tuple[Touched, ...]
    note: str | None
    warnings: tuple[str, ...]

    def to_text(self) -> str:
        return "\n".join([*(f"{touched.action:9} {touched.file}" for touched in self.files), self.note or ""])


class _Edit(NamedTuple):
    saved: Saved
    # None deletes the file.
    data: bytes | None

    @property
    def action(self) -> str:
        if self.data == self.saved.data:
            return "unchanged"
        return "deleted" if self.data is None else "created" if self.saved.data is None else "updated"


class _Plan:
    """The edits for one agent, and what stands in their way. Making it changes no file."""

    def __init__(self, root: Path, receipt: Receipt) -> None:
        self._root, self._receipt = root, receipt
        self.edits: list[_Edit] = []
        self.touched: list[Touched] = []
        self.warnings: list[str] = []
        self.problems: list[Problem] = []

    def add(self, part: Part) -> None:
        path = locate(self._root, part.file)
        if path is None:
            self._refuse(part, "a symlink leads it out of the working tree")
        else:
            self._edit(part, path, _addition)

    def remove(self, part: Part, shared: dict[Path | None, str]) -> None:
        path = locate(self._root, part.file)
        if path is None:
            self._keep(part)
        elif path in shared:
            self._keep(part, f"{part.file} is kept, as the setup for {shared[path]} uses the same file.")
        else:
            self._edit(part, path, _removal)

    def _edit(self, part: Part, path: Path, change: Callable[[Path, Part, Saved, Receipt], _Edit]) -> None:
        try:
            edit = _checked(change(self._root, part, load(path), self._receipt))
        except Theirs:
            self._keep(part, f"{part.file} has a version of your own for moorline, which is left as it is.")
        except ValueError as error:
            self._refuse(part, str(error))
        else:
            self.touched.append(Touched(part.file, edit.action))
            if edit.action != "unchanged":
                self.edits.append(edit)

    def _keep(self, part: Part, *warnings: str) -> None:
        self.touched.append(Touched(part.file, "kept"))
        self.warnings += warnings

    def _refuse(self, part: Part, cause: str) -> None:
        self.problems.append(Problem(part.file, f"{cause}. Nothing was changed."))


def wire(repository: Repository, agent: str, *, remove: bool = False) -> Wired:
    root = repository.root
    receipt_file = repository.git_dir / "moorline-setup.json" if repository.git_dir else root / ".moorline-setup.json"
    receipt = Receipt.load(receipt_file)
    plan = _Plan(root, receipt)
    for part in AGENTS[agent].parts:
        if remove:
            plan.remove(part, _needed_by_others(root, agent))
        else:
            plan.add(part)
    if plan.problems:
        raise InputError(*plan.problems)
    _make(root, plan.edits, receipt)
    receipt.save(receipt_file)
    if not remove and not shutil.which("moorline"):
        plan.warnings.append(_NOT_ON_PATH)
    note = None if remove else AGENTS[agent].next_step
    return Wired(str(root), agent, tuple(plan.touched), note, tuple(plan.warnings))


def _addition(root: Path, part: Part, saved: Saved, receipt: Receipt) -> _Edit:
    text = part.added(saved.text)
    if part.removed(saved.text) == saved.text:
        left = part.removed(text)
        receipt.note(_name(root, saved.path), saved.data, saved.encode(left) if left else None)
    return _Edit(saved, saved.encode(text))


def _removal(root: Path, part: Part, saved: Saved, receipt: Receipt) -> _Edit:
    left = part.removed(saved.text)
    if left == saved.text:
        return _Edit(saved, saved.data)
    return _Edit(saved, receipt.restored(_name(root, saved.path), saved.encode(left) if left else None))


def _checked(edit: _Edit) -> _Edit:
    # A file is replaced rather than written to, which its own permissions would not prevent.
    if edit.action in ("updated", "deleted") and not os.access(edit.saved.path, os.W_OK):
        raise ValueError("it is read-only")
    return edit


def _needed_by_others(root: Path, agent: str) -> dict[Path | None, str]:
    """Symlinks often make two agents' files one, as with CLAUDE.md and AGENTS.md."""
    ours = {locate(root, part.file) for part in AGENTS[agent].parts}
    needed: dict[Path | None, str] = {}
    for name, other in AGENTS.items():
        places = [(part, path) for part in other.parts if (path := locate(root, part.file))]
        if any(path not in ours and _is_present(part, path) for part, path in places):
            needed |= {path: name for _, path in places}
    return needed


def _is_present(part: Part, path: Path) -> bool:
    try:
        text = load(path).text
        return part.removed(text) != text
    except (Theirs, ValueError):
        return False


def _make(root: Path, edits: list[_Edit], receipt: Receipt) -> None:
    for edit in edits:
        _note_empty_folder(root, edit.saved.path, receipt)
    try:
        for edit in edits:
            _put(root, edit.saved.path, edit.data, receipt)
    except BaseException:
        for edit in edits:
            with suppress(OSError):
                _put(root, edit.saved.path, edit.saved.data, receipt)
        raise
    if any(edit.data is None for edit in edits):
        receipt.empty_folders = [name for name in receipt.empty_folders if any((root / name).glob("*"))]


def _note_empty_folder(root: Path, path: Path, receipt: Receipt) -> None:
    """Removal deletes the folders that it empties, but not one that was there, and empty, before."""
    nearest = next(folder for folder in path.parents if folder.is_dir())
    if nearest != root and not any(nearest.iterdir()) and _name(root, nearest) not in receipt.empty_folders:
        receipt.empty_folders.append(_name(root, nearest))


def _put(root: Path, path: Path, data: bytes | None, receipt: Receipt) -> None:
    if data is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
        return
    path.unlink(missing_ok=True)
    for folder in path.parents:
        if folder == root or _name(root, folder) in receipt.empty_folders or any(folder.iterdir()):
            return
        folder.rmdir()


def _name(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix()
