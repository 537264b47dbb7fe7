"""Plans every edit for an agent, and only then makes them: all, or none."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from moorline.agents.setup.agents import AGENTS
from moorline.agents.setup.parts import Part, Theirs
from moorline.agents.setup.placement import Arrangement, with_agent, without_agent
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

    def arrange(self, arrangement: Arrangement) -> None:
        """A file is edited once, whatever parts it holds and names it has. The agent's own are always reported."""
        wanted, unwanted, own, warnings = arrangement
        self.warnings += warnings
        files: dict[Path | str, str] = {}
        for part in (*own, *wanted, *unwanted):
            files.setdefault(self._place(part), part.file)
        for place, file in files.items():
            adding, removing = ([part for part in parts if self._place(part) == place] for parts in (wanted, unwanted))
            action = self._edit(file, place, adding, removing) if adding or removing else "kept"
            if action != "unchanged" or any(self._place(part) == place for part in own):
                self.touched.append(Touched(file, action))

    def _place(self, part: Part) -> Path | str:
        return locate(self._root, part.file) or part.file

    def _edit(self, file: str, place: Path | str, adding: list[Part], removing: list[Part]) -> str:
        if isinstance(place, str):
            return self._refuse(file, "a symlink leads it out of the working tree") if adding else "kept"
        try:
            saved = load(place)
            text, is_theirs = _applied(saved.text, adding, removing)
            edit = _checked(_Edit(saved, self._data(saved, text, adding, removing)))
        except ValueError as error:
            return self._refuse(file, str(error))
        if is_theirs:
            self.warnings.append(f"{file} has a version of your own for moorline, which is left as it is.")
        if edit.action != "unchanged":
            self.edits.append(edit)
        return "kept" if is_theirs and edit.action == "unchanged" else edit.action

    def _data(self, saved: Saved, text: str, adding: list[Part], removing: list[Part]) -> bytes | None:
        """The file's new bytes. The receipt learns of a file at the first addition, and is used up by the removal."""
        if text == saved.text:
            return saved.data
        name = _name(self._root, saved.path)
        if not adding:
            return self._receipt.restored(name, saved.encode(text) if text else None)
        if _applied(saved.text, [], [*removing, *adding])[0] == saved.text:
            left = _applied(text, [], adding[::-1])[0]
            self._receipt.note(name, saved.data, saved.encode(left) if left else None)
        return saved.encode(text)

    def _refuse(self, file: str, cause: str) -> str:
        self.problems.append(Problem(file, f"{cause}. Nothing was changed."))
        return "kept"


def wire(repository: Repository, agent: str, *, remove: bool = False, hooks: bool = True) -> Wired:
    root = repository.root
    receipt_file = repository.git_dir / "moorline-setup.json" if repository.git_dir else root / ".moorline-setup.json"
    receipt = Receipt.load(receipt_file)
    plan = _Plan(root, receipt)
    plan.arrange(without_agent(repository, agent) if remove else with_agent(repository, agent, hooks=hooks))
    if plan.problems:
        raise InputError(*plan.problems)
    _make(root, plan.edits, receipt)
    receipt.save(receipt_file)
    if not remove and not shutil.which("moorline"):
        plan.warnings.append(_NOT_ON_PATH)
    note = None if remove else AGENTS[agent].next_step
    return Wired(str(root), agent, tuple(plan.touched), note, tuple(plan.warnings))


def _applied(text: str, adding: Sequence[Part], removing: Sequence[Part]) -> tuple[str, bool]:
    """The new text, and whether a part was left alone as the user's own."""
    is_theirs = False
    for change in (*(part.removed for part in removing), *(part.added for part in adding)):
        try:
            text = change(text)
        except Theirs:
            is_theirs = True
    return text, is_theirs


def _checked(edit: _Edit) -> _Edit:
    # A file is replaced rather than written to, which its own permissions would not prevent.
    if edit.action in ("updated", "deleted") and not os.access(edit.saved.path, os.W_OK):
        raise ValueError("it is read-only")
    return edit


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
