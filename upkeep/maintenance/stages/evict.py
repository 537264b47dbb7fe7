"""Retires the claims of least worth until the graph is within its budget."""

from collections import Counter
from collections.abc import Iterator

from moorline.freshness.verdicts import Basis, is_failing
from moorline.graph.ages import last_reviewed
from moorline.graph.model import Action, Durability, EdgeKind, Entry, Event
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import Change, View

_LASTING = {Durability.VOLATILE: 0, Durability.EPISODIC: 1, None: 2, Durability.STABLE: 3}


def plan(run: Run) -> Iterator[Change]:
    budget = run.unlocked("max_claims")
    if run.snapshot().live_claims <= budget:
        return
    claims = run.view.claims()
    cited = Counter(edge.target for entry in claims for edge in entry.edges)
    least_first = sorted(
        (
            entry.trust,
            judgement.verdict.basis is Basis.CHECKED,
            _LASTING[entry.claim.durability],
            cited[entry.id],
            last_reviewed(entry),
            entry.position,
            entry.id,
        )
        for entry, judgement in run.judged([entry for entry in claims if not _is_needed(run.view, entry)])
        if not is_failing(judgement.verdict)
    )
    reason = f"evicted to keep within {budget} claims"
    for *_, claim_id in least_first[: len(claims) - budget]:
        yield Change(claim_id, reason, (Event(Action.RETIRE, claim_id, reason),), rests_on_all=True)


def _is_needed(view: View, entry: Entry) -> bool:
    """Without its answer, a question would be open again."""
    return entry.approved or view.is_open(entry) or view.any_live(entry.targets(EdgeKind.ANSWERS))
