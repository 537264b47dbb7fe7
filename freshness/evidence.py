"""What a reader needs to settle a stale claim: the diff of its code, and the commit that made it."""

from moorline.freshness.request import Request
from moorline.freshness.subject import Case
from moorline.freshness.verdicts import BROKEN, Status


def add_evidence(cases: list[Case], request: Request) -> list[Case]:
    if not request.effort.evidence:
        return cases
    stale = {
        cited: sighting
        for case in cases
        for cited, sighting in case.cited()
        if not cited.baseline.directory and (sighting.status is Status.CHANGED or sighting.status in BROKEN)
    }
    if not stale:
        return cases
    from moorline.freshness.changes import add_causes, add_diffs

    budget = request.new_budget()
    add_diffs(stale, request.resolver, request.past, budget)
    add_causes(stale, request.repository, request.resolver, budget, request.effort.shortcuts)
    return [case.updated(stale) for case in cases]
