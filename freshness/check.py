"""`check(subjects, request)`, the operation that every verdict comes from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from moorline.anchors.names import display, is_full
from moorline.anchors.reasons import Reason, Why
from moorline.base.settings import BrokenAnchors
from moorline.freshness.branches import add_branches
from moorline.freshness.classify import classify
from moorline.freshness.dependencies import add_dependencies
from moorline.freshness.evidence import add_evidence
from moorline.freshness.explain import explain, reason_for
from moorline.freshness.impact import add_changes, add_impact
from moorline.freshness.locate import locate
from moorline.freshness.request import Request
from moorline.freshness.sighting import Sighting
from moorline.freshness.subject import Case, Subject
from moorline.freshness.token import review_token
from moorline.freshness.verdicts import AnchorResult, Basis, Impact, Status, Verdict
from moorline.git.tree import NoFile
from moorline.graph.model import Anchor, Baseline, Verification

# A pass returns the cases in the order given, with what it has found out.
Pass = Callable[[list[Case], Request], list[Case]]
_PASSES: tuple[Pass, ...] = (locate, add_branches, add_changes, add_dependencies, add_impact, add_evidence)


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
    if basis is not Basis.CHECKED:
        anchors = tuple(_noting_absence(anchor, request) for anchor in anchors)
    verdict = Verdict(freshness, basis, anchors, _impact(case), case.dependencies)
    return Judgement(verdict, token, verification, sightings)


def _impact(case: Case) -> Impact | None:
    if any(sighting.branch for sighting in case.sightings):
        return None
    assessment = case.study.assessment if case.study else None
    return assessment and Impact(assessment.level, assessment.score, reason_for(assessment.facts[0]))


def _noting_absence(anchor: AnchorResult, request: Request) -> AnchorResult:
    """An anchor that could not be compared still says so if its file is missing."""
    if anchor.status not in (Status.NO_BASELINE, Status.UNREADABLE) or request.resolver.tree.stamp(anchor.file):
        return anchor
    if request.resolver.read(anchor.file) is not NoFile.MISSING:
        return anchor
    return replace(anchor, reason="; ".join(filter(None, (explain(Why(Reason.NO_FILE)), anchor.reason))))


def _anchor_result(anchor: Anchor, baseline: Baseline | None, sighting: Sighting) -> AnchorResult:
    if baseline is None:
        return AnchorResult(anchor.file, anchor.symbol, anchor.quote, Status.NO_BASELINE, cited_lines=anchor.lines)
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
        diff=sighting.evidence.diff,
        commit=sighting.evidence.commit,
        commit_subject=sighting.evidence.commit_subject,
        commits=sighting.evidence.commits,
        branch=sighting.branch,
        changed_constants=sighting.changed_constants,
        reason=explain(sighting.why) if sighting.why else None,
        cited_lines=anchor.lines,
        verbatim=_is_verbatim(baseline, sighting),
    )


def _is_verbatim(baseline: Baseline, sighting: Sighting) -> bool | None:
    if baseline.directory or baseline.quote is not None or sighting.status is Status.UNREADABLE:
        return None
    return sighting.span.raw == baseline.raw if sighting.span else sighting.status is Status.UNCHANGED


def _lines(baseline: Baseline, sighting: Sighting) -> tuple[int | None, int | None]:
    if sighting.span:
        return sighting.span.start_line, sighting.span.end_line
    if sighting.status is Status.UNCHANGED:
        # The file's bytes are the baseline's, so it was never parsed.
        return baseline.start_line, baseline.end_line
    return None, None
