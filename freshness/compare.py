"""The rule that compares one baseline with what stands in its place now."""

from moorline.anchors.parse.jobs import Finding
from moorline.anchors.reasons import Reason, Why
from moorline.anchors.span import ONLY_ITSELF, Span
from moorline.freshness.sighting import Sighting, unreadable
from moorline.freshness.verdicts import Status
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline


def compare(baseline: Baseline, found: Finding, errors: int) -> Sighting:
    """`errors` is how many syntax errors the file has now."""
    if isinstance(found, Unreadable):
        return unreadable(found)
    # Errors that the baseline saw too are the grammar's own, and hid nothing then.
    half_typed = errors > baseline.errors and baseline.quote is None and not baseline.marks
    if not isinstance(found, Span):
        if found.is_ambiguous:
            return Sighting(Status.AMBIGUOUS_SYMBOL, why=Why(Reason.REPEATED))
        if found.in_error or (half_typed and not found.clear_of_errors):
            return Sighting(Status.UNREADABLE, why=Why(Reason.HIDDEN_BY_ERROR))
        return Sighting(Status.MISSING_SYMBOL)
    if baseline.quote is not None:
        return _compare_quote(baseline, found)
    if baseline.marks:
        return Sighting(Status.UNCHANGED if found.fingerprint == baseline.fingerprint else Status.CHANGED, found)
    return _compare_code(baseline, found, half_typed=half_typed)


def _compare_quote(baseline: Baseline, found: Span) -> Sighting:
    from moorline.anchors.quotes.search import LEADER
    from moorline.anchors.quotes.stance import Stance

    then, now = Stance.read(baseline.context), Stance.read(found.context)
    if then.in_code and not now.in_code:
        if Stance.is_of_first_release(baseline.context) and not LEADER.match(found.texts[0][1]):
            # That release took the inside of a block comment for code, so it may have been there all along.
            return Sighting(Status.UNREADABLE, why=Why(Reason.OUTDATED_BASELINE))
        return Sighting(Status.MISSING_SYMBOL, why=Why(Reason.COMMENTED_OUT, str(found.start_line)))
    if then.has_grown_into(now):
        return Sighting(Status.CHANGED, found, why=Why(Reason.GROWN))
    return Sighting(Status.UNCHANGED, found)


def _compare_code(baseline: Baseline, found: Span, *, half_typed: bool) -> Sighting:
    if found.raw == baseline.raw or found.fingerprint == baseline.fingerprint:
        if not _has_same_reach(baseline, found, half_typed=half_typed):
            return Sighting(Status.UNREADABLE, why=Why(Reason.END_HIDDEN_BY_ERROR))
        return Sighting(Status.UNCHANGED, found)
    if not half_typed:
        return Sighting(Status.CHANGED, found)
    if found.has_error and _only_grew(baseline, found):
        return Sighting(Status.UNREADABLE, why=Why(Reason.END_HIDDEN_BY_ERROR))
    return Sighting(Status.CHANGED, found, why=Why(Reason.SYNTAX_ERROR))


def _has_same_reach(baseline: Baseline, found: Span, *, half_typed: bool) -> bool:
    if baseline.reach is None and baseline.errors and found.reach.startswith(ONLY_ITSELF):
        # The first release kept no reach, but the raw hash vouches for the symbol's own text.
        return found.raw == baseline.raw and not half_typed
    return found.reach == (baseline.reach or "")


def _only_grew(baseline: Baseline, span: Span) -> bool:
    if not baseline.path or not baseline.whole or len(baseline.text) != len(span.texts):
        return False
    return all(old + "\n" in new + "\n" for old, (_, new) in zip(baseline.text, span.texts, strict=True))
