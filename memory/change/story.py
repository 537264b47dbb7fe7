"""The claims that a change adds, confirms, revises and retires."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from moorline.freshness.verdicts import Impact
from moorline.graph.model import Claim, EdgeKind, Entry
from moorline.graph.replay import VERIFICATION_EVENTS
from moorline.memory.change.writes import Writes, writes_since
from moorline.memory.judge import Judge
from moorline.memory.workspace import Workspace
from moorline.results.audit import Touched
from moorline.results.claims import Earlier
from moorline.store.snapshot.reader import Snapshot


class Story(NamedTuple):
    added: tuple[Touched, ...] = ()
    confirmed: tuple[Touched, ...] = ()
    revised: tuple[Touched, ...] = ()
    retired: tuple[Touched, ...] = ()

    @property
    def vouched_for(self) -> set[str]:
        """The claims that the change says are true."""
        return {claim.id for claim in (*self.added, *self.confirmed, *self.revised)}


def story_of(workspace: Workspace, snapshot: Snapshot, base: str, judge: Judge) -> Story:
    """Each list has the highest impact first."""
    claims = {entry.id: entry for entry in snapshot.entries() if isinstance(entry.item, Claim)}
    writes = writes_since(workspace, base, judge.resolver.tree, claims.values())
    new, confirmed, ended = _sorted_out(claims.values(), writes)
    impacts = _impacts([*ended.values(), *confirmed], writes, judge)

    replaced = {entry.id: [ended[id] for id in _earlier_wordings(entry, claims) if id in ended] for entry in new}
    dropped = ended.keys() - {older.id for entries in replaced.values() for older in entries}
    retired = [_touched(entry, impacts, reason=entry.reason) for entry in ended.values() if entry.id in dropped]
    # Its text is not repeated, since it may have been purged.
    retired += [Touched(id, "", reason="its records were deleted") for id in writes.vanished(set(claims))]
    return Story(
        added=tuple(Touched(entry.id, entry.claim.text) for entry in new if not replaced[entry.id]),
        confirmed=_by_impact([_touched(entry, impacts) for entry in confirmed]),
        revised=_by_impact([_revision(entry, replaced[entry.id], impacts) for entry in new if replaced[entry.id]]),
        retired=_by_impact(retired),
    )


def _sorted_out(claims: Iterable[Entry], writes: Writes) -> tuple[list[Entry], list[Entry], dict[str, Entry]]:
    """Those that the change brings to life, those that it confirms, and those that it ends."""
    new, confirmed, ended = [], [], {}
    for entry in claims:
        was_live = writes.was_live(entry)
        if entry.is_live and not was_live:
            new.append(entry)
        elif was_live and not entry.is_live:
            ended[entry.id] = entry
        elif was_live and any(event == "confirmed" for _, _, event, _ in writes.new_steps(entry)):
            confirmed.append(entry)
    return new, confirmed, ended


def _earlier_wordings(entry: Entry, claims: Mapping[str, Entry]) -> list[str]:
    """Through any that the change itself both wrote and replaced."""
    found = entry.targets(EdgeKind.SUPERSEDES)
    for older in found:
        if older in claims:
            found += [id for id in claims[older].targets(EdgeKind.SUPERSEDES) if id not in found]
    return found


def _impacts(entries: Sequence[Entry], writes: Writes, judge: Judge) -> dict[str, Impact]:
    """What the code now means for each claim as the base knew it, which is what its author had to decide on."""

    def as_at_base(entry: Entry) -> Entry:
        later = sum(event in VERIFICATION_EVENTS.values() for _, _, event, _ in writes.new_steps(entry))
        return replace(entry, verifications=entry.verifications[: max(len(entry.verifications) - later, 0)])

    verdicts = [judgement.verdict for judgement in judge.judgements([as_at_base(entry) for entry in entries])]
    return {entry.id: verdict.impact for entry, verdict in zip(entries, verdicts, strict=True) if verdict.impact}


def _touched(entry: Entry, impacts: Mapping[str, Impact], reason: str | None = None) -> Touched:
    return Touched(entry.id, entry.claim.text, reason=reason, impact=impacts.get(entry.id))


def _revision(entry: Entry, replaced: Sequence[Entry], impacts: Mapping[str, Impact]) -> Touched:
    worst = max((impacts[older.id] for older in replaced if older.id in impacts), key=lambda it: it.score, default=None)
    return Touched(
        entry.id, entry.claim.text, tuple(Earlier(older.id, older.claim.text) for older in replaced), None, worst
    )


def _by_impact(claims: Sequence[Touched]) -> tuple[Touched, ...]:
    return tuple(sorted(claims, key=lambda claim: -claim.impact.score if claim.impact else 0.0))
