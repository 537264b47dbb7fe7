"""The rule that compares one baseline with what stands in its place now."""

from moorline.anchors.parse.jobs import Finding
from moorline.anchors.reasons import Reason, Why
from moorline.anchors.span import Span
from moorline.freshness.sighting import Sighting, unreadable
from moorline.freshness.verdicts import Status
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline


def compare(baseline: Baseline, found: Finding, errors: int) -> Sighting:
    """`errors` is how many syntax errors the file has now."""
    if isinstance(found, Unreadable):
        return unreadable(found)
    # Errors that the baseline saw too are the grammar's own, and hid nothing then.
    half_typed = errors > baseline.errors and baseline.quote is None
    if not isinstance(found, Span):
        if found.in_error or (half_typed and not found.clear_of_errors):
            return Sighting(Status.UNREADABLE, why=Why(Reason.HIDDEN_BY_ERROR))
        return Sighting(Status.MISSING_SYMBOL)
    if baseline.quote is not None:
        return _compare_quote(baseline, found)
    return _compare_code(baseline, found, half_typed=half_typed)


def _compare_quote(baseline: Baseline, found: Span) -> Sighting:
    if baseline.context and not found.context:
        return Sighting(Status.MISSING_SYMBOL, why=Why(Reason.COMMENTED_OUT, str(found.start_line)))
    return Sighting(Status.UNCHANGED, found)


def _compare_code(baseline: Baseline, found: Span, *, half_typed: bool) -> Sighting:
    if found.raw == baseline.raw or found.fingerprint == baseline.fingerprint:
        return Sighting(Status.UNCHANGED, found)
    if not half_typed:
        return Sighting(Status.CHANGED, found)
    if found.has_error and _only_grew(baseline, found):
        return Sighting(Status.UNREADABLE, why=Why(Reason.END_HIDDEN_BY_ERROR))
    return Sighting(Status.CHANGED, found, why=Why(Reason.SYNTAX_ERROR))


def _only_grew(baseline: Baseline, span: Span) -> bool:
    if not baseline.path or not baseline.whole or len(baseline.text) != len(span.texts):
        return False
    return all(old + "\n" in new + "\n" for old, (_, new) in zip(baseline.text, span.texts, strict=True))
