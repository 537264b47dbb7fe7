"""One claim as the page shows it."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from moorline.cli.view.evidence import Citation, anchors_of, cited_as_written, dependencies_of
from moorline.cli.view.history import Step, steps_of
from moorline.cli.view.marks import words_to_mark
from moorline.freshness.verdicts import (
    Basis,
    Impact,
    awaits_review,
    is_failing,
    is_quarantined,
    is_stale,
    needs_attention,
    other_branch,
)
from moorline.graph.model import INITIAL_TRUST, EdgeKind, Entry, Intent, Source, Truth
from moorline.graph.rivals import Cause, rivals
from moorline.graph.validation import Graph
from moorline.results.claims import Earlier, Result
from moorline.results.render.markdown import can_be_confirmed

_STATE_OF_BASIS = {
    Basis.CHECKED: "fresh",
    Basis.PARTIAL: "partial",
    Basis.UNPROVEN: "unproven",
    Basis.NO_BASELINE: "unchecked",
    Basis.NOT_CODE_VERIFIED: "unchecked",
}


class Card(Struct, omit_defaults=True):
    id: str
    text: str
    kind: str
    # A key of STATES in memory.js.
    state: str
    about: list[str]
    anchors: list[Citation]
    facts: list[tuple[str, str]]
    history: list[Step]
    advice: str | None = None
    # The rest is for live claims.
    token: str | None = None
    queued: bool = False
    confirmable: bool = False
    impact: Impact | None = None
    dependencies: list[Citation] = []
    # The live claims that it is in conflict with, by id.
    rivals: tuple[tuple[str, Cause], ...] = ()
    marks: tuple[str, ...] = ()
    earlier: Earlier | None = None


class Cards(NamedTuple):
    graph: Graph
    # Of every live claim that a card is asked for.
    results: Mapping[str, Result]
    # Of some of them, with whole diffs.
    whole: Mapping[str, Result]
    user: str

    def of(self, entry: Entry) -> Card:
        claim = entry.claim
        card = Card(
            id=claim.id,
            text=claim.text,
            kind=claim.kind.value,
            state="retired",
            about=entry.targets(EdgeKind.ABOUT),
            anchors=[],
            facts=self._facts(entry),
            history=steps_of(entry, self.graph, self.user),
        )
        if entry.is_live:
            _add_verdict(card, self.results[entry.id], self.whole.get(entry.id))
            card.rivals = tuple((other.id, cause) for other, cause in rivals(entry, self.graph))
        else:
            card.anchors = [cited_as_written(anchor) for anchor in claim.code_anchors]
            card.advice = f"No longer live: {entry.reason}"
        return card

    def _facts(self, entry: Entry) -> list[tuple[str, str]]:
        claim, result, facts = entry.claim, self.results.get(entry.id), []
        if result and result.open is not None:
            facts.append(("Status", "open" if result.open else "answered"))
        if claim.intent is not Intent.UNKNOWN:
            facts.append(("Intent", claim.intent.value))
        if entry.trust != INITIAL_TRUST:
            facts.append(("Trust", f"{entry.trust:.2g}"))
        if claim.tags:
            facts.append(("Tags", ", ".join(claim.tags)))
        for found in map(self.graph.get, entry.targets(EdgeKind.EVIDENCED_BY)):
            if found and found.is_live and isinstance(source := found.item, Source):
                facts.append(("Source", f"{source.title} ({source.ref})" if source.title else source.ref))
        return facts


def _add_verdict(card: Card, result: Result, whole: Result | None) -> None:
    # The code may have changed between the two checks.
    whole = whole if whole and whole.review_token == result.review_token else None
    card.state = _state(result)
    card.impact = result.impact
    card.anchors = anchors_of(result, whole)
    card.dependencies = dependencies_of(result, whole)
    card.advice = _advice(result)
    card.token = result.review_token
    card.queued = awaits_review(result)
    card.confirmable = can_be_confirmed(result)
    diffs = [diff for cited in (*card.anchors, *card.dependencies) for diff in (cited.diff, cited.whole) if diff]
    card.marks = words_to_mark(result.text, diffs)
    card.earlier = result.earlier


def _state(result: Result) -> str:
    if other_branch(result):
        return "elsewhere"
    if is_stale(result):
        return result.freshness.value
    return "suspect" if is_quarantined(result) else _STATE_OF_BASIS[result.basis]


def _advice(result: Result) -> str | None:
    if branch := other_branch(result):
        return f"It is about the branch {branch}, so review it there."
    if result.basis is Basis.NO_BASELINE:
        return "It has no baseline, so it is not checked against code."
    if result.basis is Basis.NOT_CODE_VERIFIED:
        why = "It rests on a source" if result.truth is Truth.SOURCE_VERIFIED else "Its truth is unknown"
        return f"{why}, so it is not checked against code."
    if is_failing(result) and not needs_attention(result):
        return "Its code cannot be read, so it may or may not hold. Repair the file first."
    return None
