"""`check(subjects, request)`, the operation that every verdict comes from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from moorline.anchors.names import display, is_full
from moorline.base.settings import BrokenAnchors
from moorline.freshness.classify import classify
from moorline.freshness.dependencies import add_dependencies
from moorline.freshness.evidence import add_evidence
from moorline.freshness.explain import explain
from moorline.freshness.locate import locate
from moorline.freshness.request import Request
from moorline.freshness.sighting import Sighting
from moorline.freshness.subject import Case, Subject
from moorline.freshness.token import review_token
from moorline.freshness.verdicts import AnchorResult, Status, Verdict
from moorline.graph.model import Anchor, Baseline, Verification

# A pass returns the cases in the order given, with what it has found out.
Pass = Callable[[list[Case], Request], list[Case]]
_PASSES: tuple[Pass, ...] = (locate, add_dependencies, add_evidence)


class Judgement(NamedTuple):
    verdict: Verdict
    # Names the state of the code that was judged, so that a confirmation can prove what it saw.
    review_token: str
    # The one that gave the verdict, and what was seen of each of its baselines.
    verification: Verification | None
    sightings: Sequence[Sighting]


def check(subjects: Sequence[Subject], request: Request) -> list[Judgement]:
    """In the order given."""
    cases = [Case(subject, None, ()) for subject in subjects]
    for run_pass in _PASSES:
        cases = run_pass(cases, request)
    return [_judgement(case, request) for case in cases]


def _judgement(case: Case, request: Request) -> Judgement:
    subject, verification, sightings = case.subject, case.verification, case.sightings
    baselines = verification.baselines if verification else [None] * len(sightings)
    anchors = tuple(map(_anchor_result, subject.anchors, baselines, sightings))
    freshness, basis = classify(
        [sighting.status for sighting in sightings],
        code_verified=subject.code_verified,
        any_broken=request.settings.broken_anchors is BrokenAnchors.ANY,
    )
    token = review_token(subject, baselines, sightings, request.resolver)
    return Judgement(Verdict(freshness, basis, anchors), token, verification, sightings)


def _anchor_result(anchor: Anchor, baseline: Baseline | None, sighting: Sighting) -> AnchorResult:
    if baseline is None:
        return AnchorResult(anchor.file, anchor.symbol, anchor.quote, Status.NO_BASELINE)
    symbol = anchor.symbol
    if symbol and not is_full(symbol, baseline.path):
        symbol = display(baseline.path)
    start_line, end_line = _lines(baseline, sighting)
    return AnchorResult(
        file=baseline.file,
        symbol=symbol,
        quote=anchor.quote,
        status=sighting.status,
        start_line=start_line,
        end_line=end_line,
        moved_to=sighting.moved_to,
        diff=sighting.diff,
        commit=sighting.commit,
        commit_subject=sighting.commit_subject,
        changed_constants=sighting.changed_constants,
        reason=explain(sighting.why) if sighting.why else None,
    )


def _lines(baseline: Baseline, sighting: Sighting) -> tuple[int | None, int | None]:
    if sighting.span:
        return sighting.span.start_line, sighting.span.end_line
    if sighting.status is Status.UNCHANGED:
        # The file's bytes are the baseline's, so it was never parsed.
        return baseline.start_line, baseline.end_line
    return None, None
