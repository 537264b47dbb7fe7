"""What a check says, and the one definition of stale, orphan and failing. The enums and shapes are public."""

from enum import StrEnum
from typing import Protocol

from msgspec import Struct


class Status(StrEnum):
    UNCHANGED = "unchanged"
    MOVED = "moved"
    CHANGED = "changed"
    MISSING_FILE = "missing_file"
    MISSING_SYMBOL = "missing_symbol"
    AMBIGUOUS_SYMBOL = "ambiguous_symbol"
    UNREADABLE = "unreadable"
    EXISTS = "exists"
    NO_BASELINE = "no_baseline"


class Freshness(StrEnum):
    FRESH = "fresh"
    CONTENT = "content"
    STRUCTURAL = "structural"


class Basis(StrEnum):
    CHECKED = "checked"
    PARTIAL = "partial"
    UNPROVEN = "unproven"
    NO_BASELINE = "no_baseline"
    NOT_CODE_VERIFIED = "not_code_verified"


class Level(StrEnum):
    """How a change bears on what a claim says."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


BROKEN = frozenset({Status.MISSING_FILE, Status.MISSING_SYMBOL, Status.AMBIGUOUS_SYMBOL})
UNCOMMITTED = "uncommitted"
_RANKS = {level: rank for rank, level in enumerate(Level)}


class Place(Struct, frozen=True):
    file: str
    symbol: str | None


class AnchorResult(Struct, frozen=True, gc=False):
    """The lines are those of the code as it is now: in `moved_to` if it moved, and None if it is gone."""

    file: str
    symbol: str | None
    quote: str | None
    status: Status
    start_line: int | None = None
    end_line: int | None = None
    moved_to: Place | None = None
    diff: str | None = None
    commit: str | None = None
    commit_subject: str | None = None
    changed_constants: tuple[str, ...] = ()
    reason: str | None = None
    # How many commits have changed the code since its baseline. `commit` is the one that made the lines of `diff`.
    commits: int = 0
    # The unmerged branch that has the code, if this tree's history never had it.
    branch: str | None = None
    # The first and last line of a range, as it was cited.
    cited_lines: tuple[int, int] | None = None
    # Whether its text is exactly as it was. None for a quote or a directory, and where that cannot be told.
    verbatim: bool | None = None

    @property
    def present_lines(self) -> tuple[int, int] | None:
        """Of a range that was found."""
        return (self.start_line, self.end_line) if self.cited_lines and self.start_line and self.end_line else None


class Impact(Struct, frozen=True, gc=False):
    level: Level
    # From 0 to 1.
    score: float
    reason: str


class Dependency(Struct, frozen=True, gc=False):
    """Changed code that the cited code leans on. It has a diff if that is among those that bear most on the claim."""

    file: str
    symbol: str
    diff: str | None


class Verdict(Struct, frozen=True, gc=False):
    freshness: Freshness
    basis: Basis
    anchors: tuple[AnchorResult, ...]
    # None if nothing that it rests on has changed, or if there are no words to judge the change by.
    impact: Impact | None = None
    dependencies: tuple[Dependency, ...] = ()


class Judged(Protocol):
    """A verdict, or a result that carries one."""

    @property
    def freshness(self) -> Freshness: ...

    @property
    def basis(self) -> Basis: ...

    @property
    def anchors(self) -> tuple[AnchorResult, ...]: ...

    @property
    def impact(self) -> Impact | None: ...


def is_stale(verdict: Judged) -> bool:
    return verdict.freshness is not Freshness.FRESH


def is_proven(verdict: Judged) -> bool:
    return verdict.freshness is Freshness.FRESH and verdict.basis is Basis.CHECKED


def other_branch(verdict: Judged) -> str | None:
    """The branch that it is about, if that has not been merged. Nothing is then to be done here."""
    return next((anchor.branch for anchor in verdict.anchors if anchor.branch), None)


def is_orphan(verdict: Judged) -> bool:
    """Every anchor is gone."""
    return verdict.freshness is Freshness.STRUCTURAL and verdict.basis is Basis.CHECKED


def reaches(verdict: Judged, level: Level) -> bool:
    return verdict.impact is not None and _RANKS[verdict.impact.level] >= _RANKS[level]


def is_quarantined(verdict: Judged) -> bool:
    """What a packet lists under "Needs re-verification"."""
    return is_stale(verdict) or reaches(verdict, Level.HIGH)


def needs_attention(verdict: Judged) -> bool:
    """What `triage` lists and `--strict` stops at."""
    return (is_quarantined(verdict) or verdict.basis is Basis.PARTIAL) and not other_branch(verdict)


def is_failing(verdict: Judged) -> bool:
    """The cited code is not all shown to be as it was, so maintenance must leave the claim for a reader to settle."""
    if is_stale(verdict) or verdict.basis is Basis.PARTIAL:
        return True
    # A file whose bytes are the baseline's is never parsed, so an unreadable anchor's file has changed.
    return any(anchor.status is Status.UNREADABLE for anchor in verdict.anchors)


def fails_at(verdict: Judged, level: Level | None) -> bool:
    """Under `graph audit --impact LEVEL`, or without it."""
    return (is_failing(verdict) if level is None else reaches(verdict, level)) and not other_branch(verdict)


def awaits_review(verdict: Judged) -> bool:
    """What an audit lists, and the review page queues."""
    return needs_attention(verdict) or fails_at(verdict, None)


def urgency(verdict: Judged) -> float:
    """A sort key that puts the highest impact first."""
    return -verdict.impact.score if verdict.impact else 0.0
