"""Looks for each baseline's code in its own file, parsing each file once."""

from collections.abc import Iterator, Mapping

from moorline.anchors.parse.jobs import Check, FileFindings, Probe
from moorline.anchors.reasons import Reason, Why
from moorline.anchors.resolver import Resolver
from moorline.anchors.span import Target
from moorline.freshness.compare import compare
from moorline.freshness.sighting import Cited, Sighting, target_of, unreadable
from moorline.freshness.verdicts import Status
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline

# The citations of one file, by what they cite in it.
_Targets = dict[Target, dict[Cited, Baseline]]


def look_in_place(baselines: Mapping[Cited, Baseline | None], resolver: Resolver) -> dict[Cited, Sighting]:
    """A baseline is None where it cannot be compared with today's fingerprints."""
    sightings: dict[Cited, Sighting] = {}
    by_file: dict[str, _Targets] = {}
    for cited, baseline in baselines.items():
        content = resolver.read(cited.baseline.file)
        if isinstance(content, Unreadable):
            sightings[cited] = unreadable(content)
        elif not isinstance(content, bytes):
            sightings[cited] = Sighting(Status.MISSING_FILE)
        elif baseline is None:
            sightings[cited] = Sighting(Status.UNREADABLE, why=Why(Reason.OUTDATED_BASELINE))
        else:
            by_file.setdefault(baseline.file, {}).setdefault(target_of(baseline), {})[cited] = baseline

    jobs = {file: _check(targets) for file, targets in by_file.items()}
    for file, reading in resolver.resolve(jobs, "Checking").items():
        sightings.update(_compared(by_file[file], reading))
    return sightings


def _check(targets: _Targets) -> Check:
    probes = tuple(_probe(target, group) for target, group in targets.items())
    return Check(probes, framed=any(baseline.seals for group in targets.values() for baseline in group.values()))


def _probe(target: Target, group: Mapping[Cited, Baseline]) -> Probe:
    raws = {baseline.raw for baseline in group.values()}
    # The fingerprint may be skipped only if the raw hash settles every baseline of this target.
    return Probe(target, raws.pop() if len(raws) == 1 else None)


def _compared(targets: _Targets, reading: FileFindings | Unreadable) -> Iterator[tuple[Cited, Sighting]]:
    for at, group in enumerate(targets.values()):
        for cited, baseline in group.items():
            if isinstance(reading, Unreadable):
                yield cited, unreadable(reading)
            else:
                yield cited, compare(baseline, reading.findings[at], reading.errors)
