"""Puts aside for `triage` what only an agent can judge."""

from moorline.graph.ages import DAY, last_reviewed
from moorline.retrieval.similar.clusters import clusters
from moorline.retrieval.similar.likeness import are_suspect
from moorline.store.queues import Queues, read_queues, write_queues
from moorline.upkeep.maintenance.agenda import is_unchecked
from moorline.upkeep.maintenance.report import Detail
from moorline.upkeep.maintenance.run import Run


def tend(run: Run) -> tuple[int, list[Detail]]:
    ledger = run.workspace.ledger
    earlier = read_queues(ledger.folder.path)
    wanted = _queues(run, earlier)
    details = _differences(earlier, wanted)
    if details and not run.dry_run:
        with ledger.writing("maintain") as snapshot:
            # The id of a claim that was purged meanwhile must not be written down again.
            known = snapshot.rows_of
            consolidate = tuple(group for group in wanted.consolidate if all(map(known, group)))
            review = tuple((claim_id, at) for claim_id, at in wanted.review if known(claim_id))
            write_queues(ledger.folder.path, Queues(consolidate, review))
    return len(details), details


def _queues(run: Run, earlier: Queues) -> Queues:
    limit = run.now - run.settings.maintenance.review_after_days * DAY
    due = sorted((last_reviewed(entry), entry.id, entry.reviewed_at) for entry in filter(is_unchecked, run.timed()))
    review = tuple((claim_id, at) for since, claim_id, at in due if since <= limit)
    return Queues(tuple(map(tuple, _clusters(run, earlier))), review)


def _clusters(run: Run, earlier: Queues) -> list[list[str]]:
    view = run.view
    touched = {*view.altered, *(entry.id for entry in view.stored.at(() if run.searches_all else run.changed or ()))}

    def still_holds(one: str, other: str) -> bool:
        if one not in touched and other not in touched:
            return True
        first, second = view.get(one), view.get(other)
        return first is not None and second is not None and are_suspect(first, second)

    related = (pair for pair in run.likeness().related if still_holds(pair[0], pair[1]))
    groups = () if run.searches_all else earlier.consolidate
    return clusters(related, ([member for member in group if still_holds(group[0], member)] for group in groups))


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
