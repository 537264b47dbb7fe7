"""Which claims a pass has to look at. Most need nothing of any stage, and are not kept in memory."""

from collections.abc import Callable, Iterable

from moorline.freshness.check import Judgement
from moorline.freshness.verdicts import Status, is_stale
from moorline.graph.model import Entry, Truth
from moorline.retrieval.similar.likeness import are_suspect
from moorline.store.snapshot.reader import Snapshot
from moorline.upkeep.maintenance.memo import rows_with

_AS_BASELINED = frozenset({Status.UNCHANGED, Status.EXISTS, Status.NO_BASELINE})


def is_timed(entry: Entry) -> bool:
    """Whether it has something to tidy, or could fall due to expire, to decay or to be reviewed."""
    claim = entry.claim
    return claim.expires_at is not None or is_unchecked(entry) or tidy(claim.tags) != claim.tags


def is_unchecked(entry: Entry) -> bool:
    return entry.claim.truth is not Truth.CODE_VERIFIED or not entry.verifications


def is_unsettled(judgement: Judgement) -> bool:
    verdict = judgement.verdict
    return is_stale(verdict) or any(anchor.status not in _AS_BASELINED for anchor in verdict.anchors)


def could_fold(one: Entry, other: Entry) -> bool:
    """False only for a pair that no change to the code could make foldable."""
    ours, theirs = _symbols(one), _symbols(other)
    return are_suspect(one, other) and (not ours or not theirs or not ours.isdisjoint(theirs))


def _symbols(entry: Entry) -> set[tuple[str, ...]]:
    return {baseline.path for verification in entry.verifications for baseline in verification.baselines if baseline}


def tidy(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(tag.lower().split()) for tag in tags))))


def picked(
    snapshot: Snapshot, changed: list[int] | None, earlier: Iterable[int], pick: Callable[[list[Entry]], list[Entry]]
) -> list[str]:
    """The ids that `pick` keeps of the live claims: of all, or of the changed rows and the keys picked last time."""
    rows = snapshot.claim_rows()
    if changed is not None:
        rows = sorted(rows_with(snapshot, earlier).union(changed).intersection(rows))
    return [entry.id for batch in snapshot.batches(rows) for entry in pick(batch)]
