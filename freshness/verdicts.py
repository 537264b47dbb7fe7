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


BROKEN = frozenset({Status.MISSING_FILE, Status.MISSING_SYMBOL, Status.AMBIGUOUS_SYMBOL})
UNCOMMITTED = "uncommitted"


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


class Verdict(Struct, frozen=True, gc=False):
    freshness: Freshness
    basis: Basis
    anchors: tuple[AnchorResult, ...]


class Judged(Protocol):
    """A verdict, or a result that carries one."""

    @property
    def freshness(self) -> Freshness: ...

    @property
    def basis(self) -> Basis: ...

    @property
    def anchors(self) -> tuple[AnchorResult, ...]: ...


def is_stale(verdict: Judged) -> bool:
    return verdict.freshness is not Freshness.FRESH


def is_proven(verdict: Judged) -> bool:
    return verdict.freshness is Freshness.FRESH and verdict.basis is Basis.CHECKED


def is_orphan(verdict: Judged) -> bool:
    """Every anchor is gone."""
    return verdict.freshness is Freshness.STRUCTURAL and verdict.basis is Basis.CHECKED


def needs_attention(verdict: Judged) -> bool:
    """What `triage` lists and `--strict` stops at."""
    return is_stale(verdict) or verdict.basis is Basis.PARTIAL


def is_failing(verdict: Judged) -> bool:
    """What fails an audit, and what maintenance must leave for a reader to settle."""
    # A file whose bytes are the baseline's is never parsed, so an unreadable anchor's file has changed.
    return needs_attention(verdict) or any(anchor.status is Status.UNREADABLE for anchor in verdict.anchors)
