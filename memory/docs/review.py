"""Statements whose references are alive, but whose code has changed against them since they were written."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from moorline.anchors.resolver import Resolver
from moorline.base import limits
from moorline.base.settings import FreshnessSettings
from moorline.freshness.capture import Wanted, capture
from moorline.freshness.check import check
from moorline.freshness.request import Request
from moorline.freshness.subject import Subject
from moorline.freshness.verdicts import BROKEN, Level, reaches
from moorline.git.repository import Repository
from moorline.graph.model import Anchor
from moorline.memory.docs import stance
from moorline.memory.docs.documents import Page
from moorline.memory.docs.leads import Citations, Cited, may_go_against
from moorline.memory.docs.past import Past
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.memory.docs.statements import Form, Statement
from moorline.results.docs import Review


class _Lead(NamedTuple):
    page: Page
    statement: Statement
    references: list[Reference]
    written_in: str
    # Under the names that the files had then.
    anchors: list[Anchor]


class Reviewer:
    def __init__(self, repository: Repository, present: Present, past: Past, settings: FreshnessSettings) -> None:
        self._repository = repository
        self._present = present
        self._past = past
        self._request = Request(repository, present.resolver, settings)
        self._citations = Citations(present)

    def reviews(self, pages: list[tuple[Page, list[Reference]]]) -> list[Review]:
        cited = [each for page, references in pages for each in self._cited(page, references)]
        self._present.resolver.expect(each.file for _, _, code in cited for each in code)
        self._past.expect(page for page, _, _ in cited)
        dated = [
            (page, references, code, self._written_in(page, references[0].statement))
            for page, references, code in cited
        ]
        self._past.prefetch((each.file, self._past.age_of(commit)) for _, _, code, commit in dated for each in code)
        by_commit: dict[str, list[_Lead]] = defaultdict(list)
        for page, references, code, commit in dated:
            if lead := self._lead(page, references, code, commit):
                by_commit[commit].append(lead)
        subjects = [each for commit, leads in by_commit.items() for each in self._subjects(commit, leads)]
        return sorted(self._judged(subjects), key=lambda review: (review.file, review.line))

    def _cited(self, page: Page, references: list[Reference]) -> Iterator[tuple[Page, list[Reference], list[Cited]]]:
        for statement, group in groupby(references, key=lambda reference: reference.statement):
            in_statement = list(group)
            is_prose = statement.form in (Form.PROSE, Form.ROW)
            if is_prose and (code := self._citations.of(in_statement)):
                yield page, in_statement, code

    def _written_in(self, page: Page, statement: Statement) -> str:
        """The newest of its lines' commits."""
        commits = {self._past.written_in(page, line) for line in range(statement.line, statement.last_line + 1)}
        return min(commits, key=self._past.age_of)

    def _lead(self, page: Page, references: list[Reference], code: list[Cited], commit: str) -> _Lead | None:
        statement = references[0].statement
        age = self._past.age_of(commit)
        promising = [cited for cited in code if self._is_promising(statement.plain_text, cited, age)]
        if not promising or not self._past.is_committed(page, statement) or any(map(stance.is_disowned, references)):
            return None
        chosen = list(dict.fromkeys([*promising, *code]))[: limits.ANCHORS_PER_CLAIM]
        anchors = [Anchor(then[0], cited.symbol) for cited in chosen if (then := self._past.file_at(cited.file, age))]
        return _Lead(page, statement, references, commit, anchors)

    def _is_promising(self, text: str, cited: Cited, age: int) -> bool:
        for each in (cited, *self._citations.imported_constants(text, cited)):
            _, blob = self._past.file_at(each.file, age) or ("", "")
            if blob and may_go_against(text, each, self._past.blob(blob), self._present.code.read(each.file)):
                return True
        return False

    def _subjects(self, commit: str, leads: list[_Lead]) -> Iterator[tuple[_Lead, Subject]]:
        then = Resolver(self._repository.tree_at(commit))
        captured = capture(then, (Wanted.of(anchor) for lead in leads for anchor in lead.anchors))
        for lead in leads:
            if anchors := tuple(anchor for anchor in lead.anchors if Wanted.of(anchor) in captured.baselines):
                verification = captured.verification("", map(Wanted.of, anchors))
                yield lead, Subject("", anchors, [verification], lead.statement.plain_text, is_loose=True)

    def _judged(self, subjects: list[tuple[_Lead, Subject]]) -> Iterator[Review]:
        judgements = check([subject for _, subject in subjects], self._request)
        for (lead, subject), judgement in zip(subjects, judgements, strict=True):
            verdict = judgement.verdict
            # What is gone from its place and yet alive has moved, which the statement may well survive.
            is_in_place = not any(anchor.status in BROKEN for anchor in verdict.anchors)
            if verdict.impact and reaches(verdict, Level.HIGH) and is_in_place:
                yield Review(
                    file=lead.page.file,
                    line=lead.statement.line,
                    statement=subject.text,
                    references=tuple(dict.fromkeys(reference.name for reference in lead.references)),
                    written_in=lead.written_in,
                    impact=verdict.impact,
                    anchors=verdict.anchors,
                    dependencies=verdict.dependencies,
                )
