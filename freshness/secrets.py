"""A redacted quote matches any value. Nothing that could reveal the old one is stored, so git is asked for it."""

from collections.abc import Mapping

from moorline.anchors.parse.jobs import SameSecrets
from moorline.anchors.reasons import Reason, Why
from moorline.base.redact import MARK
from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited, Sighting, holds, unreadable
from moorline.freshness.verdicts import Status
from moorline.git.tree import Unreadable


def with_secrets_compared(sightings: Mapping[Cited, Sighting], request: Request) -> dict[Cited, Sighting]:
    compared = dict(sightings)
    tasks = {}
    for cited, sighting in sightings.items():
        baseline = cited.baseline
        if not baseline.quote or MARK not in baseline.quote or not holds([sighting]):
            continue
        file = sighting.moved_to.file if sighting.moved_to else baseline.file
        if request.resolver.file_hash(file) == baseline.file_hash:
            continue
        old, new = request.past.file(cited), request.resolver.read(file)
        if old is None or not isinstance(new, bytes):
            compared[cited] = Sighting(Status.UNREADABLE, why=Why(Reason.SECRET_UNKNOWN))
        else:
            tasks[cited] = (file, new, SameSecrets(baseline.file, old, baseline.quote))
    for cited, is_same in zip(tasks, request.resolver.search(list(tasks.values())), strict=True):
        if isinstance(is_same, Unreadable):
            compared[cited] = unreadable(is_same)
        elif not is_same:
            compared[cited] = compared[cited]._replace(status=Status.CHANGED, why=Why(Reason.SECRET_CHANGED))
    return compared
