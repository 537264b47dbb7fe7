"""A claim beside its code as it is now, and the rules for what may be decided about it."""

from collections.abc import Sequence
from typing import NamedTuple

from moorline.anchors.resolver import Resolver
from moorline.base.errors import InputError, Problem, Remedy
from moorline.freshness.capture import Captured, Wanted, capture
from moorline.freshness.check import Judgement
from moorline.freshness.request import Detail
from moorline.freshness.sighting import Sighting
from moorline.freshness.verdicts import BROKEN, Status
from moorline.graph.model import Anchor, Baseline, Entry, Occasion, Truth, Verification
from moorline.memory.judge import Judge
from moorline.memory.workspace import Workspace
from moorline.results.render.markdown import claim_command, place
from moorline.store.snapshot.reader import Snapshot


class Review(NamedTuple):
    entry: Entry
    judgement: Judgement
    # New baselines must come from this resolver, so that they are of the very bytes that the token stands for.
    resolver: Resolver

    @property
    def wanted(self) -> list[Wanted]:
        """The claim's anchors, where they have just been found."""
        return Wanted.as_judged(self.entry.claim, self.judgement)

    @property
    def is_code_verified(self) -> bool:
        return getattr(self.entry.as_written, "truth", None) is Truth.CODE_VERIFIED


def review(workspace: Workspace, snapshot: Snapshot, entries: Sequence[Entry]) -> list[Review]:
    judge = Judge(workspace, snapshot, workspace.settings(), detail=Detail.VERDICT)
    judgements = judge.judgements(entries)
    return [Review(entry, judgement, judge.resolver) for entry, judgement in zip(entries, judgements, strict=True)]


def require_token(claim: Review, seen: object) -> None:
    if str(seen).strip().lower() != claim.judgement.review_token:
        message = (
            f'that is not the review token of "{claim.entry.id}" as its code is now: it is wrong, or the code has '
            "changed since."
        )
        raise InputError(Problem("", message, _look_again(claim, "Look again with")))


def confirmation(claim: Review, seen: object, captured: Captured) -> Verification:
    """`captured` holds the baselines that the claim wants, if it is code_verified."""
    entry, anchors = claim.entry, claim.judgement.verdict.anchors
    broken = [place(anchor) for anchor in anchors if anchor.status in BROKEN]
    if broken:
        message = f'"{entry.id}" cannot be confirmed, as {", ".join(broken)} is gone.'
        raise InputError(Problem("", message, _revise_instead(claim)))
    require_token(claim, seen)
    if not claim.is_code_verified:
        unchecked = (None,) * len(entry.claim.code_anchors)
        return Verification(entry.id, unchecked, claim.resolver.tree.commit, Occasion.CONFIRMED)
    _require_baselines(claim, captured)
    return captured.verification(entry.id, claim.wanted, Occasion.CONFIRMED)


def _require_baselines(claim: Review, captured: Captured) -> None:
    faults = [captured.faults[wanted] for wanted in claim.wanted if wanted in captured.faults]
    if not faults:
        return
    refusal = f'"{claim.entry.id}" cannot be confirmed.'
    reasons = [f"{place(anchor)}: {anchor.reason}." for anchor in claim.judgement.verdict.anchors if anchor.reason]
    if reasons:
        raise InputError(*reasons, f"{refusal} Mend the file first.")
    raise InputError(*faults, Problem("", refusal, _revise_instead(claim)))


def refuse_unseen_changes(claim: Review, anchors: Sequence[Anchor]) -> None:
    """The same words with new anchors get new baselines, which would vouch for any changed code that they keep."""
    judgement = claim.judgement
    changed = [at for at, sighting in enumerate(judgement.sightings) if _has_changed(sighting)]
    if not changed:
        return
    cited = [Wanted.of(anchor) for anchor in anchors if anchor.file]
    baselines = capture(claim.resolver, cited).baselines.values()
    kept = [at for at in changed if any(_overlaps(claim.wanted[at], baseline) for baseline in baselines)]
    if kept:
        places = ", ".join(place(judgement.verdict.anchors[at]) for at in kept)
        message = f'"{claim.entry.id}" would keep its wording and {places}, which has changed, so this needs `seen`.'
        raise InputError(Problem("", message, _look_again(claim, "Read the change, and get the review token, with")))


def _has_changed(sighting: Sighting) -> bool:
    leans_on_a_change = bool(sighting.changed_constants or sighting.dependencies)
    return leans_on_a_change or sighting.status in (Status.CHANGED, Status.UNREADABLE)


def _overlaps(old: Wanted, new: Baseline) -> bool:
    """Whether one is the other, or lies within it, as a method does in its class and its file."""
    if old.file != new.file or isinstance(old.what, str):
        return False
    if old.what.quote is not None and new.quote is not None:
        return old.what.quote in new.quote or new.quote in old.what.quote
    if old.what.lines and new.start_line and new.end_line:
        return old.what.lines[0] <= new.end_line and new.start_line <= old.what.lines[1]
    depth = min(len(old.what.path), len(new.path))
    return old.what.path[:depth] == new.path[:depth]


def _look_again(claim: Review, advice: str) -> Remedy:
    return Remedy("show", f"{advice} `{claim_command('show', claim.entry.id)}`.")


def _revise_instead(claim: Review) -> Remedy:
    return Remedy("revise", f"Revise it instead: {claim_command('revise', claim.entry.id, '--anchor', 'FILE#SYMBOL')}")
