"""Puts aside for `triage` what only an agent can judge."""

from moorline.graph.ages import DAY, last_reviewed
from moorline.graph.model import Truth
from moorline.retrieval.similar.pairs import clusters
from moorline.store.queues import Queues, read_queues, write_queues
from moorline.upkeep.maintenance.report import Detail
from moorline.upkeep.maintenance.run import Run

_FEWEST_IN_CLUSTER = 3


def tend(run: Run) -> tuple[int, list[Detail]]:
    ledger, wanted = run.workspace.ledger, _queues(run)
    details = _differences(read_queues(ledger.folder.path), wanted)
    if details and not run.dry_run:
        with ledger.writing("maintain") as snapshot:
            # The id of a claim that was purged meanwhile must not be written down again.
            known = snapshot.get
            consolidate = tuple(group for group in wanted.consolidate if all(map(known, group)))
            review = tuple((claim_id, at) for claim_id, at in wanted.review if known(claim_id))
            write_queues(ledger.folder.path, Queues(consolidate, review))
    return len(details), details


def _queues(run: Run) -> Queues:
    claims = run.view.claims()
    limit = run.now - run.settings.maintenance.review_after_days * DAY
    unchecked = (each for each in claims if each.claim.truth is not Truth.CODE_VERIFIED or not each.verifications)
    due = sorted((last_reviewed(entry), entry.id, entry.reviewed_at) for entry in unchecked)
    groups = clusters(run.snapshot()) if len(claims) >= _FEWEST_IN_CLUSTER else []
    return Queues(tuple(map(tuple, groups)), tuple((claim_id, at) for since, claim_id, at in due if since <= limit))


def _differences(old: Queues, new: Queues) -> list[Detail]:
    details = []
    for one, other, verb in ((new, old, "queued"), (old, new, "no longer queued")):
        groups, reviews = set(other.consolidate), set(other.review)
        details += [
            Detail(group[0], f"{verb} to consolidate with {', '.join(group[1:])}")
            for group in one.consolidate
            if group and group not in groups
        ]
        details += [Detail(each[0], f"{verb} for review") for each in one.review if each not in reviews]
    return details
