"""Moving a clone's memory into `.claims/`. It can be run again, to add what only this clone has."""

from msgspec.structs import replace

from moorline.base.errors import InputError
from moorline.base.files import write_atomically
from moorline.base.paths import CLAIMS_FOLDER
from moorline.graph.export import write_export
from moorline.graph.facts import reaching
from moorline.graph.model import Action, Event, Record
from moorline.memory.elsewhere import export_notes
from moorline.memory.workspace import Workspace
from moorline.results.writes import Shared
from moorline.store.ledger import warnings_of


def share(workspace: Workspace) -> Shared:
    if workspace.repository.git_dir is None:
        raise InputError(f"{workspace.root} is not in a git repository, so there is nothing to share it through.")
    tree, ledger = workspace.repository.working_tree(), workspace.shared_ledger
    with ledger.writing("share"):
        ledger.claims.create()
        ledger.claims.sweep()
        if ledger.holds_purged():
            ledger.remove_purged()
        stored = ledger.private.records()
        moving = [record for record in stored if not record.private]
        files = ledger.publish([_with_its_reach(record, moving) for record in moving])
        if moving:
            # Only now, so that a kill leaves the records in both places, where they count once.
            write_atomically(workspace.folder.before_sharing, write_export(moving))
            ledger.private.replace([record for record in stored if record.private])
    claims = ledger.snapshot().claims()
    private = sum(entry.private for entry in claims)
    warnings = [*warnings_of(ledger.snapshot()), *export_notes(workspace)]
    if tree.is_ignored(f"{CLAIMS_FOLDER}/new.json"):
        warnings.append(
            f"Git ignores {CLAIMS_FOLDER}/, so nothing will be shared until `!/{CLAIMS_FOLDER}/` ends .gitignore."
        )
    return Shared(str(ledger.claims.path), files, len(claims) - private, private, tuple(warnings))


def _with_its_reach(record: Record, records: list[Record]) -> Record:
    """A revoke by the first release would otherwise reach every teammate's batch of that name."""
    event = record.fact
    if not isinstance(event, Event) or event.action is not Action.REVOKE or event.tags is not None:
        return record
    writes = (other for other in records if other.batch == event.subject)
    return replace(record, fact=reaching(Action.REVOKE, event.subject, writes))
