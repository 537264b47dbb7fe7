"""Export and import, by which a team shares one memory through git."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from msgspec.structs import replace

from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.files import write_output
from moorline.base.reading import as_path, read_text
from moorline.base.settings import Settings
from moorline.base.text import one_line, plural, some
from moorline.graph.export import read_export, write_export
from moorline.graph.facts import Reach
from moorline.graph.fields import Fields
from moorline.graph.merge import merge
from moorline.graph.model import Action, Claim, Event, Item, Record
from moorline.graph.purging import without_purged
from moorline.graph.stand_ins import steps_to_undo
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import redaction_warnings
from moorline.memory.write.commit import Write, writing
from moorline.results.writes import Exported, Imported

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors


def stored_records(workspace: Workspace) -> list[Record]:
    if not workspace.ledger.exists():
        return []
    with workspace.ledger.reading("export") as records:
        return [record for record in records.all() if not record.private]


def exported_bytes(workspace: Workspace) -> bytes:
    return write_export(stored_records(workspace))


def export(workspace: Workspace, file: "str | os.PathLike[str]") -> Exported:
    """An export that is already there keeps what it held, purged claims aside."""
    path, records = Path(as_path(file, "export")), stored_records(workspace)
    warnings = []
    if path.is_file() and (kept := _not_imported(workspace, path, records)):
        records = [*without_purged(records, Reach(Action.PURGE, [*records, *kept])), *kept]
        warnings.append(f"{path} holds {plural(len(kept), 'record')} that this store lacks. Import it to get them.")
    write_output(path, write_export(records))
    return Exported(str(path), len(records), tuple(warnings))


def _not_imported(workspace: Workspace, path: Path, records: list[Record]) -> list[Record]:
    fields = Fields(workspace.root)
    try:
        text = read_text(path, "export", limits.EXPORT_BYTES)
        held = merge(read_export(text, fields) if text.strip() else [], records, fields)
        fields.raise_problems()
    except InputError as error:
        raise InputError(*(f"will not overwrite {path}: {problem}" for problem in error.problems)) from None
    return held.added


def import_(workspace: Workspace, file: "str | os.PathLike[str] | BinaryIO") -> Imported:
    """Baselines are taken as they are, and the model is used only if it is already here."""
    settings, fields = workspace.settings(), Fields(workspace.root)
    incoming = read_export(read_text(file, "export", limits.EXPORT_BYTES), fields)
    fields.raise_problems()
    if not workspace.ledger.exists():
        # So that a refused import leaves no folder behind.
        merge(incoming, [], fields)
    fields.raise_problems()
    warnings = redaction_warnings(fields) + _carried_warnings(fields)
    if not incoming:
        return Imported(0, 0, 0, (), tuple(warnings))
    vectors = _vectors(workspace, settings, [record for record, _ in incoming], warnings)

    with writing(workspace, "import") as write:
        stored = write.records()
        merged = merge(incoming, stored, fields)
        fields.raise_problems()
        added = [replace(record, author="") for record in merged.added]
        claims = [record.fact.id for record in added if isinstance(record.fact, Claim)]
        new_claims = {claim for claim in claims if write.snapshot.get(claim) is None}
        if merged.purged:
            write.erase(list(filter(None, map(write.snapshot.get, merged.purged))), added, vectors)
        else:
            write.adopt(added, vectors)
        warnings += _restore_one_of_each_pair(write, [*stored, *added]) + _lingering_warnings(merged.lingering)
        warnings += _void_warnings(write, new_claims, [record for record, _ in incoming])
    batches = tuple(dict.fromkeys(record.batch for record in added))
    return Imported(len(added), len(new_claims), len(merged.purged), batches, tuple(warnings))


def _restore_one_of_each_pair(write: Write, records: list[Record]) -> list[str]:
    steps = sorted(steps_to_undo(records, Reach(Action.REVOKE, records)))
    steps = [step for step in steps if write.snapshot.get(step.dropped) and write.snapshot.get(step.stand_in)]
    write.commit([Event(Action.RESTORE, step.dropped, f"{step.stand_in} had given way to it") for step in steps])
    return [
        f"{step.dropped} and {step.stand_in} were each dropped for the other, so {step.dropped} is live again."
        for step in steps
    ]


def _lingering_warnings(purged: set[str]) -> list[str]:
    if not purged:
        return []
    return [f"The export still holds the text of {plural(len(purged), 'purged claim')}. Export over it to remove that."]


def _void_warnings(write: Write, claims: set[str], arriving: list[Record]) -> list[str]:
    """A revoke that this store had from the first release also reaches another clone's batch of the same name."""
    theirs = Reach(Action.REVOKE, arriving)
    entries = filter(None, map(write.snapshot.get, sorted(claims)))
    void = [entry.id for entry in entries if entry.revoked and not theirs.covers(entry.batch, entry.at)]
    return [f"These belong to a batch that this store has revoked, so they are not live: {some(void)}."] if void else []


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
