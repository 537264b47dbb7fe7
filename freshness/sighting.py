"""What was learned about one baseline, and how it is read from a file's findings."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from moorline.anchors.names import display
from moorline.anchors.resolver import Resolver
from moorline.anchors.span import Constants, Span, Target
from moorline.freshness.verdicts import Place, Status
from moorline.git.tree import NoFile, Unreadable
from moorline.graph.model import Baseline

if TYPE_CHECKING:
    from moorline.anchors.parse.jobs import Finding


class Sighting(NamedTuple):
    status: Status
    # Where the code is now. None when the file's bytes are the baseline's, or the code is gone.
    span: Span | None = None
    moved_to: Place | None = None
    reason: str | None = None
    changed_constants: tuple[str, ...] = ()
    diff: str | None = None
    commit: str | None = None
    commit_subject: str | None = None
    # For code that is gone from a file that was itself renamed, the file's name now.
    last_file: str | None = None


class Cited(NamedTuple):
    """A baseline with the commit at which it was taken."""

    baseline: Baseline
    commit: str | None


UNCHANGED = Sighting(Status.UNCHANGED)
NO_BASELINE = Sighting(Status.NO_BASELINE)
_HOLDS = frozenset({Status.UNCHANGED, Status.MOVED, Status.EXISTS, Status.NO_BASELINE})
_HIDDEN = "a syntax error in the file may hide it"


def target_of(baseline: Baseline) -> Target:
    return Target(baseline.path, baseline.quote)


def glance(resolver: Resolver, baseline: Baseline | None) -> Sighting | None:
    """What can be told without a parser, which is all that most verdicts need."""
    if baseline is None:
        return NO_BASELINE
    if not baseline.directory:
        return UNCHANGED if resolver.file_hash(baseline.file) == baseline.file_hash else None
    content = resolver.read(baseline.file)
    if isinstance(content, Unreadable):
        return Sighting(Status.UNREADABLE, reason=content.reason)
    return Sighting(Status.EXISTS if content is NoFile.DIRECTORY else Status.MISSING_FILE)


def holds(sightings: Iterable[Sighting]) -> bool:
    """Whether a verification matches whole."""
    return all(sighting.status in _HOLDS for sighting in sightings)


def sight(baseline: Baseline, found: "Finding", errors: int) -> Sighting:
    """Of a baseline in its own file, which has `errors` syntax errors now."""
    if isinstance(found, Unreadable):
        return Sighting(Status.UNREADABLE, reason=found.reason)
    # Errors that the baseline saw too are the grammar's own, and hid nothing then.
    half_typed = errors > baseline.errors and baseline.quote is None
    if not isinstance(found, Span):
        return (
            Sighting(Status.UNREADABLE, reason=_HIDDEN)
            if found.in_error or half_typed
            else Sighting(Status.MISSING_SYMBOL)
        )
    if baseline.quote is not None and baseline.context and not found.context:
        return Sighting(Status.MISSING_SYMBOL, reason=f"it is commented out, at line {found.start_line}")
    if baseline.quote is not None or found.raw == baseline.raw or found.fingerprint == baseline.fingerprint:
        constants = changed_constants(baseline, found.constants, lenient=half_typed) if baseline.constants else ()
        return Sighting(Status.UNCHANGED, found, changed_constants=constants)
    if half_typed and found.has_error and _only_grew(baseline, found):
        return Sighting(Status.UNREADABLE, reason="a syntax error next to it hides where it ends")
    return Sighting(Status.CHANGED, found, reason="the file has a syntax error" if half_typed else None)


def changed_constants(baseline: Baseline, constants: Constants, *, lenient: bool) -> tuple[str, ...]:
    """One that is gone counts as changed, unless `lenient`."""
    now = dict(constants)
    return tuple(
        display(path)
        for path, fingerprint in baseline.constants
        if now.get(path, fingerprint if lenient else None) != fingerprint
    )


def _only_grew(baseline: Baseline, span: Span) -> bool:
    if not baseline.path or not baseline.whole or len(baseline.text) != len(span.texts):
        return False
    return all(old + "\n" in new + "\n" for old, (_, new) in zip(baseline.text, span.texts, strict=True))
