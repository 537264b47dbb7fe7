"""Looks for code that is not in its place, wherever it may have gone."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from moorline.anchors.moves.fate import Fate
from moorline.anchors.names import display
from moorline.anchors.parse.jobs import Check, Probe
from moorline.anchors.reasons import Reason, Why
from moorline.anchors.resolver import Resolver
from moorline.base.errors import GitError
from moorline.freshness.compare import compare
from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited, Sighting, target_of, unreadable
from moorline.freshness.verdicts import Place, Status
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline

if TYPE_CHECKING:
    from moorline.anchors.moves.relocate import Relocation


def look_elsewhere(
    sightings: Mapping[Cited, Sighting], baselines: Mapping[Cited, Baseline | None], request: Request
) -> dict[Cited, Sighting]:
    """Better sightings for those of these that are broken."""
    broken: dict[Cited, Baseline] = {}
    for cited, sighting in sightings.items():
        baseline = baselines[cited]
        if _may_have_left(sighting) and baseline and not baseline.directory:
            broken[cited] = baseline
    if not broken:
        return {}
    try:
        found = _search(broken, request)
    except GitError as error:
        return dict.fromkeys(broken, Sighting(Status.UNREADABLE, why=Why(Reason.SEARCH_FAILED, str(error))))
    followed = {cited: _followed(broken[cited], sightings[cited], place) for cited, place in found.items()}
    corrected = _second_look(followed, broken, request.resolver)
    return followed | corrected


def _may_have_left(sighting: Sighting) -> bool:
    if sighting.span:
        return sighting.span.is_faint
    return sighting.status in (Status.MISSING_FILE, Status.MISSING_SYMBOL)


def _search(broken: Mapping[Cited, Baseline], request: Request) -> "dict[Cited, Relocation]":
    from moorline.anchors.moves.relocate import Lost, Relocator

    lost = {
        cited: Lost(
            baseline.file,
            target_of(baseline),
            baseline.fingerprint,
            baseline.body,
            request.past.base(cited),
            baseline.copies,
            baseline.text,
        )
        for cited, baseline in broken.items()
    }
    found = Relocator(request.repository, request.resolver, request.new_budget()).relocate(dict.fromkeys(lost.values()))
    return {cited: found[code] for cited, code in lost.items() if code in found}


def _followed(baseline: Baseline, sighting: Sighting, found: "Relocation") -> Sighting:
    why = Why(found.reason) if found.reason else None
    if found.span is None:
        # An unfinished search proves nothing, least of all that the code is gone.
        return Sighting(Status.UNREADABLE, why=why) if why else sighting._replace(last_file=found.file)
    path = found.span.target.path
    place = Place(found.file, display(path) if path else None)
    if found.fate in (Fate.MOVED, Fate.EDITED):
        return _arrived(compare(baseline, found.span, baseline.errors), place)
    if sighting.span:
        return sighting
    is_ambiguous = found.fate is Fate.AMBIGUOUS and (path or baseline.marks)
    status = Status.AMBIGUOUS_SYMBOL if is_ambiguous else sighting.status
    return Sighting(status, moved_to=place, why=sighting.why or why)


def _arrived(sighting: Sighting, place: Place) -> Sighting:
    if sighting.span is None:
        return _seen_in(place.file, sighting)
    return sighting._replace(
        status=Status.MOVED if sighting.status is Status.UNCHANGED else sighting.status, moved_to=place
    )


def _seen_in(file: str, sighting: Sighting) -> Sighting:
    return sighting._replace(why=sighting.why and sighting.why._replace(file=file))


def _second_look(
    followed: Mapping[Cited, Sighting], baselines: Mapping[Cited, Baseline], resolver: Resolver
) -> dict[Cited, Sighting]:
    """A file that the code had moved to, and that seems to lack it, may only be half typed."""
    asked: dict[str, list[Cited]] = {}
    for cited, sighting in followed.items():
        if sighting.last_file and not sighting.span:
            asked.setdefault(sighting.last_file, []).append(cited)
    tasks = [
        (file, data, Check(tuple(Probe(target_of(baselines[cited])) for cited in asked[file])))
        for file, data in resolver.versions(asked)
    ]
    corrected = {}
    for (file, _, _), reading in zip(tasks, resolver.search(tasks), strict=True):
        for at, cited in enumerate(asked[file]):
            if isinstance(reading, Unreadable):
                seen = unreadable(reading)
            else:
                seen = compare(baselines[cited], reading.findings[at], reading.errors)
            if seen.status in (Status.UNREADABLE, Status.AMBIGUOUS_SYMBOL):
                corrected[cited] = _seen_in(file, seen)
    return corrected
