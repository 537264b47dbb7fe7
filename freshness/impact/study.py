"""Gathers the code that each subject rests on, and reads it against the subject's words."""

from collections.abc import Iterator, Sequence
from functools import cache

from moorline.anchors.diffs.change import Change, Line, Sign
from moorline.anchors.names import display
from moorline.base.text import decode
from moorline.freshness.impact.assess import assess
from moorline.freshness.impact.changes import UNSEEN, dependency_change
from moorline.freshness.impact.exhibits import Exhibit, FileText
from moorline.freshness.impact.loose import for_loose_words
from moorline.freshness.impact.reading import read
from moorline.freshness.impact.statement import Statement
from moorline.freshness.request import Request
from moorline.freshness.sighting import GONE, Cited, Sighting
from moorline.freshness.subject import Case, Study
from moorline.freshness.verdicts import BROKEN


def studied(cases: Sequence[Case], request: Request) -> list[Case]:
    gatherer = _Gatherer(request)
    return [gatherer.studied(case) for case in cases]


class _Gatherer:
    def __init__(self, request: Request) -> None:
        self._resolver = request.resolver
        self._file = cache(self._read)
        self._dependency_change = cache(dependency_change)

    def studied(self, case: Case) -> Case:
        cited = [self._cited(*each) for each in case.cited()]
        statement = Statement(case.subject.text, {exhibit.now for exhibit in cited})
        readings = read(statement, [*cited, *self._dependencies(case)])
        is_known = all(sighting.dependencies_known for sighting in case.sightings)
        assessment = assess(statement, readings, dependencies_known=is_known) if case.subject.text.strip() else None
        if assessment and case.subject.is_loose:
            assessment = for_loose_words(assessment, case.subject.text)
        return case._replace(study=Study(readings, assessment))

    def _cited(self, cited: Cited, sighting: Sighting) -> Exhibit:
        baseline = cited.baseline
        file = sighting.file_now(baseline)
        now = self._file(file)
        if sighting.is_touched_itself:
            change = sighting.change or UNSEEN
        else:
            span = sighting.span or baseline
            change = _unchanged(now, span.start_line, span.end_line)
        return Exhibit(
            file,
            display(baseline.path) if baseline.path else None,
            change,
            now,
            is_gone=sighting.is_gone,
            is_missing=sighting.status in BROKEN,
            quote=baseline.quote,
        )

    def _dependencies(self, case: Case) -> Iterator[Exhibit]:
        """Each once, and not those that the subject also cites."""
        seen = {(each.file_now(cited.baseline), display(cited.baseline.path)) for cited, each in case.cited()}
        for sighting in case.sightings:
            for changed in sighting.dependencies:
                if (changed.file, changed.symbol) not in seen:
                    seen.add((changed.file, changed.symbol))
                    change, now = self._dependency_change(changed), self._file(changed.file)
                    yield Exhibit(changed.file, changed.symbol, change, now, changed.kind, changed.state == GONE)

    def _read(self, file: str) -> FileText:
        content = self._resolver.read(file)
        return FileText((decode(content) if isinstance(content, bytes) else None) or "")


def _unchanged(now: FileText, first: int | None, last: int | None) -> Change:
    """These lines are only weighed and never shown, so they need no redaction."""
    lines = now.lines[first - 1 : last] if first else ()
    return Change(tuple(Line(Sign.KEPT, text) for text in lines))
