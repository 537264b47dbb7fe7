"""Whether a change goes against what a statement says of the code, judged by the words that they share.

This file holds the passes, and imports the rest only if something has changed.
"""

from moorline.freshness.request import Detail, Request
from moorline.freshness.subject import Case


def add_changes(cases: list[Case], request: Request) -> list[Case]:
    """This comes before dependencies, while the parsers still have the cited files."""
    stale = {
        cited: sighting
        for case in cases
        if any(sighting.is_stale for sighting in case.sightings)
        for cited, sighting in case.cited()
        if sighting.is_stale and not cited.baseline.directory
    }
    if not stale or request.effort.detail < Detail.IMPACT:
        return cases
    from moorline.freshness.impact.changes import anchor_changes, with_change

    changes = anchor_changes(stale, request)
    return [with_change(case, changes) for case in cases]


def add_impact(cases: list[Case], request: Request) -> list[Case]:
    touched = {at: case for at, case in enumerate(cases) if any(sighting.is_touched for sighting in case.sightings)}
    if not touched or request.effort.detail < Detail.IMPACT:
        return cases
    from moorline.freshness.impact.study import studied

    better = dict(zip(touched, studied(list(touched.values()), request), strict=True))
    return [better.get(at, case) for at, case in enumerate(cases)]
