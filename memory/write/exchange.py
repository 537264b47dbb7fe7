"""Export and import, by which a team shares one memory through git."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.files import write_atomically
from moorline.base.reading import as_path, read_text
from moorline.base.settings import Settings
from moorline.base.text import one_line, plural, some
from moorline.graph.export import read_export, write_export
from moorline.graph.fields import Fields
from moorline.graph.merge import merge
from moorline.graph.model import Claim, Item, Record
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import redaction_warnings
from moorline.memory.write.commit import writing
from moorline.results.writes import Exported, Imported

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors


def stored_records(workspace: Workspace) -> list[Record]:
    if not workspace.ledger.store.exists():
        return []
    with workspace.ledger.reading("export") as records:
        return records.all()


def exported_bytes(workspace: Workspace) -> bytes:
    return write_export(stored_records(workspace))


def export(workspace: Workspace, file: "str | os.PathLike[str]") -> Exported:
    path, records = Path(as_path(file, "export")), stored_records(workspace)
    warnings = []
    if path.is_file() and (lost := _not_imported(workspace, path, records)):
        warnings.append(
            f"{path} held {plural(lost, 'record')} that this store lacks. To keep them, restore the file, import it, "
            "and export again."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            path.write_bytes(write_export(records))
        else:
            write_atomically(path, write_export(records))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None
    return Exported(str(path), len(records), tuple(warnings))


def _not_imported(workspace: Workspace, path: Path, records: list[Record]) -> int:
    fields = Fields(workspace.root)
    try:
        text = read_text(path, "export", limits.EXPORT_BYTES)
        held = read_export(text, fields) if text.strip() else []
    except InputError as error:
        raise InputError(f"will not overwrite {path}: {error}") from None
    return len(merge(held, records, fields).added)


def import_(workspace: Workspace, file: "str | os.PathLike[str] | BinaryIO") -> Imported:
    """Baselines are taken as they are, and the model is used only if it is already here."""
    settings, fields = workspace.settings(), Fields(workspace.root)
    incoming = read_export(read_text(file, "export", limits.EXPORT_BYTES), fields)
    fields.raise_problems()
    if not workspace.ledger.store.exists():
        # So that a refused import leaves no folder behind.
        merge(incoming, [], fields)
    fields.raise_problems()
    warnings = redaction_warnings(fields) + _carried_warnings(fields)
    if not incoming:
        return Imported(0, 0, 0, (), tuple(warnings))
    vectors = _vectors(workspace, settings, [record for record, _ in incoming], warnings)

    with writing(workspace, "import") as write:
        added, purged = merge(incoming, write.records(), fields)
        fields.raise_problems()
        claims = {record.fact.id for record in added if isinstance(record.fact, Claim)}
        new_claims = sum(write.snapshot.get(claim) is None for claim in claims)
        if purged:
            write.erase(list(filter(None, map(write.snapshot.get, purged))), added, vectors)
        else:
            write.adopt(added, vectors)
    batches = tuple(dict.fromkeys(record.batch for record in added))
    return Imported(len(added), new_claims, len(purged), batches, tuple(warnings))


def _carried_warnings(fields: Fields) -> list[str]:
    if not fields.unknown:
        return []
    unknown = some([one_line(name)[:100] for name in fields.unknown])
    return [f"The export holds what only a newer release knows: {unknown}. That is kept and exported, but not used."]


def _vectors(workspace: Workspace, settings: Settings, records: list[Record], warnings: list[str]) -> "Vectors":
    chosen = workspace.chosen_embedder(settings)
    embedder = workspace.embedder(settings, warnings) if chosen and chosen.is_available() else None
    items = [record.fact for record in records if isinstance(record.fact, Item)]
    return workspace.read(lambda snapshot: workspace.vectors(items, snapshot, embedder))
