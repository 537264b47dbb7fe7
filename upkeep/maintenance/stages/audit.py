"""Checks what the pass left, read afresh from the disk; in a dry run, what it would have left."""

from collections.abc import Iterator

from moorline.base import limits
from moorline.graph.model import Claim, EdgeKind, Entry, State, Truth, type_of
from moorline.graph.proposal import ENDS
from moorline.graph.validation import cycles
from moorline.store.journal import JournalDamaged
from moorline.upkeep.maintenance.report import Damage, Detail
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import View

_ACYCLIC = (EdgeKind.CONTAINS, EdgeKind.SUPERSEDES)


def tend(run: Run) -> tuple[int, list[Detail]]:
    view = run.view if run.dry_run else run.view.again()
    faults = [f'a record of {batch} names "{name}", which is not stored.' for batch, name in dict.fromkeys(view.strays)]
    linked: list[str] = []
    for entry in view.entries(run.unaudited(view)):
        faults += [f'"{entry.id}" {fault}' for fault in _faults(view, entry)]
        if any(edge.kind in _ACYCLIC for edge in entry.edges):
            linked.append(entry.id)
    faults += [fault for kind in _ACYCLIC for fault in _cycles(view, linked, kind)]
    if view.fault and not (run.dry_run and run.snapshot_repaired):
        faults.append(f"{view.fault}. Run `moorline maintain --stage snapshot`.")
    try:
        run.workspace.journal.verify()
    except JournalDamaged as error:
        faults.append(str(error))
    if faults:
        raise Damage(*faults)
    return 0, []


def _cycles(view: View, starts: list[str], kind: EdgeKind) -> Iterator[str]:
    def targets(name: str) -> list[str]:
        entry = view.get(name)
        # A retired item keeps the edges of a revoked batch, which no longer count.
        return entry.targets(kind) if entry and entry.state is not State.RETIRED else []

    for cycle in cycles(starts, targets):
        yield f'"{kind}" makes a cycle: {" -> ".join(cycle[:12])}.'


def _faults(view: View, entry: Entry) -> Iterator[str]:
    if not entry.is_live and not entry.reason:
        yield "was retired without a reason."
    for edge in entry.edges:
        target = view.get(edge.target)
        if target and (target.id == entry.id or (type_of(entry.item), type_of(target.item)) not in ENDS[edge.kind]):
            yield f'cannot be joined to "{target.id}" by "{edge.kind}".'
    if isinstance(claim := entry.item, Claim):
        anchors = len(claim.code_anchors)
        if not (claim.truth is Truth.CODE_VERIFIED) <= anchors <= limits.ANCHORS_PER_CLAIM:
            yield f"is {claim.truth} with {anchors} anchors."
        if any(len(each.baselines) != anchors for each in entry.verifications):
            yield "has baselines that do not match its anchors."
        if not 0 <= entry.trust <= 1:
            yield f"has a trust of {entry.trust}."
