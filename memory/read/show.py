"""One claim with its history, and the live graph as a whole."""

from contextlib import suppress
from datetime import UTC, datetime

import msgspec

from moorline.anchors.names import display
from moorline.base.redact import redact
from moorline.freshness.request import Detail
from moorline.graph.model import Entry, type_of
from moorline.graph.replay import VERIFICATION_EVENTS
from moorline.memory.judge import Judge
from moorline.memory.lookup import claim_entry
from moorline.memory.workspace import Workspace
from moorline.results.claims import Graph, Happening, Shown
from moorline.store.journal import AnchorEvent, JournalError
from moorline.store.snapshot.reader import Snapshot


def show(workspace: Workspace, claim_id: str, *, full: bool = False) -> Shown:
    """With `full`, every hunk of every diff, and not only those that bear most on the claim."""

    def judged(snapshot: Snapshot) -> Shown:
        entry = claim_entry(snapshot, claim_id)
        judge = Judge(workspace, snapshot, workspace.settings(), detail=Detail.FULL if full else Detail.EVIDENCE)
        [judgement] = judge.judgements([entry])
        [result] = judge.results_of([entry], [judgement])
        return Shown(
            **msgspec.structs.asdict(result),
            state=entry.state,
            reason=entry.reason,
            history=_history(workspace, entry),
            baseline_commit=judgement.verification.commit if judgement.verification else None,
        )

    return workspace.read(judged)


def _history(workspace: Workspace, entry: Entry) -> tuple[Happening, ...]:
    history = recorded(entry)
    with suppress(JournalError):
        history += map(_happening, _journalled(workspace, entry))
    # Git counts whole seconds, and within one the claim was written before its code could change.
    return tuple(sorted(history, key=lambda happening: happening.at[:19]))


def recorded(entry: Entry) -> list[Happening]:
    """What writes did to it, oldest first."""
    return [_recorded(*step) for step in entry.history]


def _recorded(at: str, batch: str, event: str, detail: str) -> Happening:
    if event in VERIFICATION_EVENTS.values():
        return Happening(at, event, "", batch, commit=detail or None)
    return Happening(at, event, detail, batch)


def _journalled(workspace: Workspace, entry: Entry) -> list[AnchorEvent]:
    """What commits did to any code that the claim has rested on."""
    baselines = [baseline for verification in entry.verifications for baseline in verification.baselines if baseline]
    cited = {(baseline.file, baseline.path, baseline.quote) for baseline in baselines}
    by_symbol = workspace.journal.events_for({(file, path) for file, path, _ in cited})
    return [event for events in by_symbol.values() for event in events if event[:3] in cited]


def _happening(event: AnchorEvent) -> Happening:
    def name(file: str, path: tuple[str, ...]) -> str:
        return f"{file}#{display(path)}" if path else file

    detail = name(event.file, event.path)
    if event.to_file:
        detail += f" -> {name(event.to_file, event.to_path or event.path)}"
    at = datetime.fromtimestamp(event.time, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    # The first release, which redacted less, may have written the journal.
    return Happening(at, event.kind.value, f'{detail} in "{redact(event.subject)}"', commit=event.commit)


def read_graph(workspace: Workspace) -> Graph:
    live = workspace.read(lambda snapshot: {entry.id: entry for entry in snapshot.entries() if entry.is_live})
    graph = Graph([], [], [], [], [])
    for entry in live.values():
        item = {name: msgspec.to_builtins(value) for name, value in msgspec.structs.asdict(entry.item).items()}
        if type_of(entry.item) == "claim":
            item["trust"] = entry.trust
        getattr(graph, f"{type_of(entry.item)}s").append(item)
        graph.edges.extend(
            {"kind": edge.kind.value, "from": edge.origin, "to": edge.target, "metadata": edge.metadata}
            for edge in entry.edges
            if edge.target in live
        )
    return graph
