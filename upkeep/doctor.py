"""Checks each part of an installation. A fix rebuilds only what is derived."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum

from msgspec import Struct

from moorline.anchors.parse.jobs import Survey
from moorline.anchors.parse.pool import parsers
from moorline.base.errors import MoorlineError
from moorline.base.text import plural
from moorline.git.tree import Unreadable
from moorline.grammars import load
from moorline.grammars.detect import languages
from moorline.graph.facts import stamp
from moorline.memory.elsewhere import notes_on_memory_elsewhere
from moorline.memory.history.drift import drift
from moorline.memory.workspace import Workspace
from moorline.results.status import DriftState
from moorline.store.journal import JournalDamaged, JournalError, Pin
from moorline.store.ledger import warnings_of
from moorline.store.shared.ledger import SharedLedger
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged
from moorline.upkeep import git_hooks

_FIX = "Run `moorline doctor --fix`."


class Level(StrEnum):
    OK = "ok"
    FIXED = "fixed"
    WARNING = "warning"
    ERROR = "error"


class Finding(Struct, frozen=True):
    name: str
    level: Level
    detail: str


_Outcome = tuple[Level, str]


def diagnose(workspace: Workspace, *, fix: bool) -> list[Finding]:
    checks: dict[str, Callable[[Workspace, bool], _Outcome]] = {
        "settings": _settings,
        "git": _git,
        "store": _store,
        "snapshot": _snapshot,
        "model": _model,
        "grammars": _grammars,
        "hooks": _hooks,
        "agent hooks": _agent_hooks,
        "journal": _journal,
        "pins": _pins,
    }
    findings = []
    for name, check in checks.items():
        try:
            findings.append(Finding(name, *check(workspace, fix)))
        except MoorlineError as error:
            findings.append(Finding(name, Level.ERROR, str(error)))
    return findings


def _settings(workspace: Workspace, fix: bool) -> _Outcome:
    workspace.settings()
    return Level.OK, "valid"


def _git(workspace: Workspace, fix: bool) -> _Outcome:
    """Asks what a write asks, since reading may need nothing of a git that refuses the repository."""
    if workspace.repository.git_dir is None:
        return Level.OK, "not a git repository"
    return Level.OK, plural(len(workspace.repository.working_tree().uncommitted()), "uncommitted file")


def _store(workspace: Workspace, fix: bool) -> _Outcome:
    notes = notes_on_memory_elsewhere(workspace)
    ledger, detail = workspace.ledger, "none yet; the first write creates it"
    if ledger.exists():
        with ledger.reading("doctor") as records:
            count, version = len(records.all()), records.schema_version
        place = ledger.claims.path if isinstance(ledger, SharedLedger) else ledger.store.path
        detail = f"{plural(count, 'record')}, schema version {version}, in {place}"
    if isinstance(ledger, SharedLedger):
        notes += warnings_of(ledger.snapshot())
    return (Level.WARNING, " ".join([f"{detail}.", *notes])) if notes else (Level.OK, detail)


def _snapshot(workspace: Workspace, fix: bool) -> _Outcome:
    ledger = workspace.ledger
    if not ledger.exists():
        return Level.OK, "none needed yet"
    try:
        with ledger.reading("doctor") as records:
            snapshot = Snapshot.open(ledger.snapshot_folder)
            snapshot.verify()
            fault = None if list(snapshot.entries()) == records.entries() else "it is behind the store"
    except SnapshotDamaged as error:
        fault = str(error)
    if fault is None:
        return Level.OK, plural(snapshot.live_claims, "live claim")
    if not fix:
        return Level.WARNING, f"{fault}. The next read rebuilds it, as does `moorline doctor --fix`."
    ledger.rebuild()
    return Level.FIXED, f"rebuilt, since {fault}"


def _model(workspace: Workspace, fix: bool) -> _Outcome:
    settings = workspace.settings()
    chosen = workspace.chosen_embedder(settings)
    if chosen is None:
        return Level.OK, "switched off; BM25 works alone"
    if not fix and not chosen.is_available():
        return Level.WARNING, f"not downloaded yet. The next query fetches it. {_FIX}"
    warnings: list[str] = []
    embedder = workspace.embedder(settings, warnings)
    if embedder is None:
        return Level.WARNING, warnings[0]
    try:
        snapshot = workspace.ledger.snapshot() if fix else Snapshot.open(workspace.ledger.snapshot_folder)
    except MoorlineError:
        return Level.OK, embedder.model_id
    if not snapshot.segments or (not snapshot.missing_vectors and snapshot.model_id == embedder.model_id):
        return Level.OK, embedder.model_id
    if not fix:
        return Level.WARNING, f"some claims have no vector of {embedder.model_id}. The next query adds them. {_FIX}"
    workspace.with_all_vectors(snapshot, embedder)
    return Level.FIXED, f"added the missing vectors of {embedder.model_id}"


def _grammars(workspace: Workspace, fix: bool) -> _Outcome:
    broken = []
    for language in languages():
        try:
            load.prove(language)
        except Exception as error:
            broken.append(f"{language} ({error})")
    if isinstance(answer := parsers.run("probe.py", b"probe = 1\n", Survey()), Unreadable):
        broken.append(f"the parser process ({answer.reason})")
    if broken:
        return Level.ERROR, f"cannot load {', '.join(broken)}. Reinstall Moorline."
    return Level.OK, plural(len(languages()), "language")


def _hooks(workspace: Workspace, fix: bool) -> _Outcome:
    if workspace.repository.git_dir is None:
        return Level.OK, "not a git repository"
    status = git_hooks.installed(workspace.repository)
    if faulty := status.broken + (status.missing if status.installed else ()):
        return Level.WARNING, f"{', '.join(faulty)} missing or pointing nowhere. Run `moorline hooks install`."
    return Level.OK, "installed" if status.installed else "not installed (optional: `moorline hooks install`)"


def _agent_hooks(workspace: Workspace, fix: bool) -> _Outcome:
    """They fail in silence, so this is the only place to learn of it."""
    note = workspace.folder.hook_failure
    try:
        failure = f"at {stamp(datetime.fromtimestamp(note.stat().st_mtime, UTC))[:19]}Z, for {note.read_text('utf-8')}"
    except (OSError, ValueError):
        return Level.OK, "no failure noted"
    if not fix:
        return Level.WARNING, f"one failed {failure} `moorline doctor --fix` forgets it."
    note.unlink(missing_ok=True)
    return Level.FIXED, f"forgot the failure {failure}"


def _journal(workspace: Workspace, fix: bool) -> _Outcome:
    journal = workspace.journal
    try:
        journal.verify()
    except JournalDamaged:
        if not fix:
            raise
    else:
        marker = journal.marker()
        if marker:
            return Level.WARNING, "a replay was left unfinished. Run `moorline catch-up`."
        return Level.OK, "sound"
    pins: list[Pin] = []
    with suppress(JournalError):
        pins = journal.pins()
    os.replace(journal.path, workspace.folder.damaged_journal)
    for pin in reversed(pins):
        journal.set_pin(pin.branch, pin.commit)
    return (
        Level.FIXED,
        f"replaced, keeping {plural(len(pins), 'pin')}. `moorline catch-up --since WHEN` replays events.",
    )


def _pins(workspace: Workspace, fix: bool) -> _Outcome:
    measured = drift(workspace.repository, workspace.journal)
    settled = measured.state in (DriftState.SYNCED, DriftState.UNPINNED)
    return Level.OK if settled else Level.WARNING, f"{measured.state}. {measured.advice}"
