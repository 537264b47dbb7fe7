"""Re-points anchors whose code has only moved, and tidies tags."""

from collections.abc import Iterator

from msgspec.structs import replace

from moorline.freshness.capture import Wanted, capture
from moorline.freshness.check import Judgement
from moorline.freshness.sighting import Sighting
from moorline.freshness.verdicts import Status, is_failing
from moorline.graph.model import Action, Baseline, Event, Occasion, Verification
from moorline.upkeep.maintenance.agenda import tidy
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import Change


def plan(run: Run) -> Iterator[Change]:
    for entry in run.timed():
        if (tags := tidy(entry.claim.tags)) != entry.claim.tags:
            yield Change(entry.id, f"tags tidied to {', '.join(tags)}", (Event(Action.RETAG, entry.id, tags=tags),))
    yield from _repointed(run)


def _repointed(run: Run) -> Iterator[Change]:
    done = {fact.claim for _, change in run.view.planned for fact in change.facts if isinstance(fact, Verification)}
    moved = [
        (entry.id, judgement, Wanted.as_judged(entry.claim, judgement))
        for entry, judgement in run.unsettled()
        if entry.id not in done and _has_only_moved(judgement)
    ]
    # The resolver that judged them, so that the new baselines are of the very bytes that were judged.
    captured = capture(run.resolver, (each for _, _, wanted in moved for each in wanted))
    for claim_id, judgement, wanted in moved:
        if change := _repointing(judgement, captured.verification(claim_id, wanted, Occasion.MOVED)):
            yield change


def _repointing(judgement: Judgement, taken: Verification) -> Change | None:
    assert judgement.verification
    old = judgement.verification.baselines
    # Nobody has verified an anchor that had no baseline, so it gets none.
    new = tuple(after if before else None for before, after in zip(old, taken.baselines, strict=True))
    if not all(map(_vouches_for_no_more, old, new, judgement.sightings)):
        return None
    moves = [f"{each.file} to {each.moved_to.file}" for each in judgement.verdict.anchors if each.moved_to]
    return Change(taken.claim, f"re-pointed from {', '.join(moves)}", (replace(taken, baselines=new),))


def _has_only_moved(judgement: Judgement) -> bool:
    """A new baseline would take in changed dependencies, and so hide them."""
    anchors = judgement.verdict.anchors
    return (
        any(anchor.status is Status.MOVED for anchor in anchors)
        and all(sighting.dependencies_known and not sighting.dependencies for sighting in judgement.sightings)
        and not is_failing(judgement.verdict)
    )


def _vouches_for_no_more(old: Baseline | None, new: Baseline | None, seen: Sighting) -> bool:
    if old is None or new is None:
        return old is new
    # The span's fingerprint stands in for that of a baseline from an earlier scheme.
    same = new.fingerprint == old.fingerprint or (seen.span is not None and new.fingerprint == seen.span.fingerprint)
    return same and new.directory == old.directory
