"""Memory that the repository has and this worktree does not see, with the way to get it."""

import os
from contextlib import suppress

from moorline.base.errors import GitError, InputError, StoreError
from moorline.base.paths import CLAIMS_FOLDER
from moorline.base.text import decode, one_line, plural
from moorline.graph.export import FORMAT, read_export
from moorline.graph.fields import Fields
from moorline.graph.merge import merge
from moorline.graph.model import Record
from moorline.memory.workspace import Workspace
from moorline.results.render.markdown import command
from moorline.store.folder import OUTSIDE_GIT, StoreFolder
from moorline.store.ledger import Ledger

_HEADER_WITHIN = 400


def notes_on_memory_elsewhere(workspace: Workspace) -> list[str]:
    """They are only advice, so a repository that cannot be searched has none."""
    notes: list[str] = []
    for search in (export_notes, _folder_notes, _earlier_store_notes):
        with suppress(GitError, InputError):
            notes += search(workspace)
    return notes


def export_notes(workspace: Workspace) -> list[str]:
    """Exports in the working tree that were never imported, or that still hold a purged claim."""
    if workspace.repository.git_dir is None:
        return []
    tree, notes = workspace.repository.working_tree(), []
    for path in (path for path in tree.paths() if path.endswith(".jsonl") and not _is_test_data(path)):
        data = tree.read(path)
        if isinstance(data, bytes) and FORMAT in (decode(data[:_HEADER_WITHIN]) or ""):
            notes += _notes_on_export(workspace, path, decode(data) or "")
    return notes


def _is_test_data(path: str) -> bool:
    return not {"fixtures", "testdata"}.isdisjoint(path.split("/"))


def _notes_on_export(workspace: Workspace, path: str, text: str) -> list[str]:
    fields = Fields(workspace.root)
    try:
        merged = merge(read_export(text, fields), _records(workspace), fields)
    except InputError:
        return []
    notes, name = [], one_line(path)
    if merged.added:
        notes.append(
            f"{name} holds {plural(len(merged.added), 'record')} that were never imported here. "
            f"From the repository's root, run `{command('graph', 'import', name)}`."
        )
    if merged.lingering:
        notes.append(f"{name} still holds a purged claim. Run `{command('graph', 'export', name)}`.")
    return notes


def _records(workspace: Workspace) -> list[Record]:
    ledger = workspace.ledger
    if not ledger.exists():
        return []
    with ledger.reading("looking for memory elsewhere") as stored:
        return stored.all()


def _folder_notes(workspace: Workspace) -> list[str]:
    if workspace.is_shared():
        unshared = sum(not record.private for record in _private_store(workspace))
        note = f"This clone's own store holds {plural(unshared, 'record')}. Run `moorline share` to share them."
        return [note] if unshared else []
    if branch := workspace.branch_that_shares():
        return [f"The memory is shared in {CLAIMS_FOLDER}/ on {one_line(branch)}. Merge that to have it here."]
    if workspace.folder.before_sharing.exists():
        return [
            f"The memory was moved to {CLAIMS_FOLDER}/, which this worktree lacks. Merge the branch that has it. "
            f"If it was lost, import {workspace.folder.before_sharing}."
        ]
    return []


def _private_store(workspace: Workspace) -> list[Record]:
    with workspace.ledger.lock("reading the private store", needed=False):
        return workspace.shared_ledger.private.records()


def _earlier_store_notes(workspace: Workspace) -> list[str]:
    """One at the root is copied when the repository has none. One further down never is: its paths mean other files."""
    if workspace.repository.git_dir is None:
        return []
    start = workspace.start.resolve()
    folders = (folder for folder in (start, *start.parents) if folder.is_relative_to(workspace.root))
    found = (StoreFolder(folder / OUTSIDE_GIT) for folder in folders)
    return [_note_on_store(workspace, earlier) for earlier in found if os.path.isfile(earlier.database)]


def _note_on_store(workspace: Workspace, earlier: StoreFolder) -> str:
    here = {(record.batch, record.at) for record in _records(workspace)}
    try:
        writes = {(record.batch, record.at) for record in Ledger(earlier, lambda: 0).records("batch")}
    except StoreError as error:
        return str(error)
    if writes <= here:
        return f"{earlier.path} is from before `git init`. All that it holds is in this store, so delete it."
    return (
        f"{earlier.path} is from before `git init`, and holds claims that this store lacks. Move it to an empty "
        "folder outside the repository, run `moorline graph export` there, and import that here."
    )
