"""Gives each anchor and dependency its diff, and each stale anchor its commits."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from moorline.anchors.authors.blame import Edit, author_of, remover_of
from moorline.anchors.authors.search import WORKING_TREE, Search, Trail
from moorline.anchors.diffs.change import Line
from moorline.base.errors import GitError
from moorline.base.redact import redact
from moorline.freshness.evidence.excerpt import excerpts
from moorline.freshness.request import Detail, Request
from moorline.freshness.sighting import Cited, Evidence, Sighting
from moorline.freshness.subject import Case
from moorline.freshness.verdicts import UNCOMMITTED, Dependency

# Stands for the last line of a file, however long it is.
_END = 1 << 31


def with_evidence(cases: Sequence[Case], request: Request) -> list[Case]:
    sightings = {cited: sighting for case in cases for cited, sighting in case.cited()}
    trails = {cited: trail for cited, sighting in sightings.items() if (trail := _trail(cited, sighting, request))}
    found = _edits(set(trails.values()), request)
    edits = {cited: found.get(trail, []) for cited, trail in trails.items()}
    return [_with_evidence(case, edits, request.effort.detail) for case in cases]


def _with_evidence(case: Case, edits: dict[Cited, list[Edit]], detail: Detail) -> Case:
    assert case.study
    shown = excerpts(case.study, detail)
    better = {
        cited: sighting._replace(evidence=_evidence(cited, sighting, excerpt.diff, excerpt.lines, edits.get(cited, [])))
        for (cited, sighting), excerpt in zip(case.cited(), shown, strict=False)
    }
    exhibits = (reading.exhibit for reading in case.study.readings)
    dependencies = [(exhibit, excerpt) for exhibit, excerpt in zip(exhibits, shown, strict=True) if exhibit.kind]
    dependencies.sort(key=lambda pair: -pair[1].bearing)
    listed = tuple(Dependency(exhibit.file, exhibit.symbol or "", excerpt.diff) for exhibit, excerpt in dependencies)
    return case.updated(better)._replace(dependencies=listed)


def _evidence(cited: Cited, sighting: Sighting, diff: str | None, lines: Sequence[Line], edits: list[Edit]) -> Evidence:
    if sighting.span or cited.baseline.quote:
        author = author_of(lines, edits)
    else:
        author = remover_of(cited.baseline.path[-1] if cited.baseline.path else "", edits)
    if author is None:
        return Evidence(diff)
    patch = author.touch.patch
    commits = {edit.touch.patch.commit for edit in edits if edit.is_real} | {patch.commit}
    count = len(commits - {WORKING_TREE})
    if patch.commit == WORKING_TREE:
        return Evidence(diff, UNCOMMITTED, None, count)
    return Evidence(diff, patch.commit, redact(patch.subject), count)


def _trail(cited: Cited, sighting: Sighting, request: Request) -> Trail | None:
    baseline, span = cited.baseline, sighting.span
    if not sighting.is_stale or baseline.directory:
        return None
    # Edits that were uncommitted at the baseline are no change since, whichever commit took them in.
    original = request.past.with_the_code(cited)
    base = original.commit if original else request.past.base(cited)
    if base is None:
        return None
    then = original.span if original and original.span else baseline
    old_lines = _lines(then.start_line, then.end_line)
    lines = _lines(span.start_line, span.end_line) if span else None
    return Trail(base, baseline.file, old_lines, sighting.file_now(baseline), lines)


def _lines(first: int | None, last: int | None) -> range:
    return range(first or 1, (last or _END) + 1)


def _edits(trails: Collection[Trail], request: Request) -> dict[Trail, list[Edit]]:
    history, tip = request.repository.history(), request.resolver.tree.commit
    with suppress(GitError):
        if trails and history and tip:
            return Search(request.repository, history, request.resolver, tip).edits(trails)
    return {}
