"""The review token, which names the state of the code that a reader was shown."""

from collections.abc import Sequence

from moorline.anchors.resolver import Resolver
from moorline.anchors.span import digest
from moorline.freshness.sighting import Sighting
from moorline.freshness.subject import Subject
from moorline.freshness.verdicts import BROKEN, Status
from moorline.graph.model import Baseline

_TOKEN_CHARS = 8


def review_token(
    subject: Subject, baselines: Sequence[Baseline | None], sightings: Sequence[Sighting], resolver: Resolver
) -> str:
    states = [
        _state(baseline, sighting, resolver) if baseline else resolver.tree.stamp(anchor.file)
        for anchor, baseline, sighting in zip(subject.anchors, baselines, sightings, strict=True)
    ]
    return digest("\0".join((subject.key, *states)).encode())[:_TOKEN_CHARS]


def _state(baseline: Baseline, sighting: Sighting, resolver: Resolver) -> str:
    """Blind to layout and comments, and to whether the change has been committed."""
    if sighting.status is Status.UNREADABLE:
        return resolver.file_hash(baseline.file) or "?"
    if sighting.status in BROKEN:
        return ""
    if baseline.quote is not None:
        # Its fingerprint says only how it stands, and a secret is in no hash but the file's.
        file = sighting.moved_to.file if sighting.moved_to else baseline.file
        return (resolver.file_hash(file) or "?") if sighting.status is Status.CHANGED else "quote"
    own = sighting.span.fingerprint if sighting.span and sighting.status is Status.CHANGED else baseline.fingerprint
    return own + "".join(sorted(f" {changed.symbol} {changed.state}" for changed in sighting.dependencies))
