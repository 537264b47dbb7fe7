"""Checks what the pass left, read afresh from the disk; in a dry run, what it would have left."""

from collections.abc import Iterator

from moorline.base import limits
from moorline.graph.facts import is_about_items, names_in
from moorline.graph.model import Claim, EdgeKind, Entry, State, Truth, type_of
from moorline.graph.proposal import ENDS
from moorline.graph.validation import cycles
from moorline.store.journal import JournalDamaged
from moorline.upkeep.maintenance.report import Damage, Detail
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import View


def tend(run: Run) -> tuple[int, list[Detail]]:
    if not run.dry_run:
        run.look_again()
    view = run.view
    faults = [*_dangling(view), *_cycles(view, EdgeKind.CONTAINS), *_cycles(view, EdgeKind.SUPERSEDES)]
    faults += [f'"{entry.id}" {fault}' for entry in view.entries.values() for fault in _faults(view, entry)]
    if isinstance(view.published, str) and not (run.dry_run and run.snapshot_repaired):
        faults.append(f"{view.published}. Run `moorline maintain --stage snapshot`.")
    try:
        run.workspace.journal.verify()
    except JournalDamaged as error:
        faults.append(str(error))
    if faults:
        raise Damage(*faults)
    return 0, []


def _dangling(view: View) -> Iterator[str]:
    for _, record in view.records:
        for name in names_in(record.fact) if is_about_items(record.fact) else ():
            if name not in view.entries:
                yield f'a record of {record.batch} names "{name}", which is not stored.'


def _cycles(view: View, kind: EdgeKind) -> Iterator[str]:
    # A retired item keeps the edges of a revoked batch, which no longer count.
    linked = (entry for entry in view.entries.values() if entry.edges and entry.state is not State.RETIRED)
    targets = {entry.id: entry.targets(kind) for entry in linked}
    for cycle in cycles(targets, lambda name: targets.get(name, [])):
        yield f'"{kind}" makes a cycle: {" -> ".join(cycle[:12])}.'


def _faults(view: View, entry: Entry) -> Iterator[str]:
    if not entry.is_live and not entry.reason:
        yield "was retired without a reason."
    for edge in entry.edges:
        target = view.entries.get(edge.target)
        if target and (target is entry or (type_of(entry.item), type_of(target.item)) not in ENDS[edge.kind]):
            yield f'cannot be joined to "{target.id}" by "{edge.kind}".'
    if isinstance(claim := entry.item, Claim):
        anchors = len(claim.code_anchors)
        if not (claim.truth is Truth.CODE_VERIFIED) <= anchors <= limits.ANCHORS_PER_CLAIM:
            yield f"is {claim.truth} with {anchors} anchors."
        if any(len(each.baselines) != anchors for each in entry.verifications):
            yield "has baselines that do not match its anchors."
        if not 0 <= entry.trust <= 1:
            yield f"has a trust of {entry.trust}."
