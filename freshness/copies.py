"""The uncommitted files that hold a copy of cited code. History will show the committed copies, but never these."""

from collections.abc import Sequence

from moorline.anchors.moves.places import find_places, suffix_of, whole_files
from moorline.anchors.resolver import Budget, Resolver
from moorline.anchors.span import Target
from moorline.freshness.sighting import target_of
from moorline.graph.model import Baseline

_MOST_UNCOMMITTED_FILES = 5000
_MOST_COPIES = 64
_WHOLE_FILE = Target()


def copies_of(baselines: Sequence[Baseline], files: list[str], resolver: Resolver) -> list[tuple[str, ...] | None]:
    """For each baseline, the other files among these that hold its code. None where there are too many to say."""
    if len(files) > _MOST_UNCOMMITTED_FILES:
        return [None] * len(baselines)
    if len(cited := {baseline.file for baseline in baselines}) == 1:
        files = [file for file in files if file not in cited]
    if not files:
        return [()] * len(baselines)
    places = find_places(resolver, resolver.read, files, set(map(target_of, baselines)) - {_WHOLE_FILE}, Budget())
    twins = _by_fingerprint(baselines, files, resolver)
    return [
        _others(baseline, twins.get(baseline.fingerprint, []) if target == _WHOLE_FILE else list(places[target]))
        for baseline, target in zip(baselines, map(target_of, baselines), strict=True)
    ]


def _by_fingerprint(baselines: Sequence[Baseline], files: list[str], resolver: Resolver) -> dict[str, list[str]]:
    """The files that are of a kind with one that is cited whole."""
    suffixes = {suffix_of(baseline.file) for baseline in baselines if target_of(baseline) == _WHOLE_FILE}
    alike = [file for file in files if suffix_of(file) in suffixes]
    grouped: dict[str, list[str]] = {}
    for file, span in whole_files(resolver, resolver.read, alike, Budget()).items():
        grouped.setdefault(span.fingerprint, []).append(file)
    return grouped


def _others(baseline: Baseline, holders: list[str]) -> tuple[str, ...] | None:
    others = tuple(file for file in holders if file != baseline.file)
    return others if len(others) <= _MOST_COPIES else None
