"""What a reader needs to settle a claim: the hunks that bear on it, and the commit that made them.

This file holds the pass, and imports the rest only if something has changed.
"""

from moorline.freshness.request import Detail, Request
from moorline.freshness.subject import Case


def add_evidence(cases: list[Case], request: Request) -> list[Case]:
    studied = {at: case for at, case in enumerate(cases) if case.study}
    if not studied or request.effort.detail < Detail.GIST:
        return cases
    from moorline.freshness.evidence.collect import with_evidence

    better = dict(zip(studied, with_evidence(list(studied.values()), request), strict=True))
    return [better.get(at, case) for at, case in enumerate(cases)]
