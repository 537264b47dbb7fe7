"""The answer to an audit."""

from msgspec import Struct

from moorline.freshness.verdicts import Impact, Level
from moorline.results.claims import Earlier, Result
from moorline.results.document import Document


class Counts(Struct, frozen=True):
    """`fresh`, `content` and `structural` add up to `total`. The next four are by basis."""

    total: int
    fresh: int
    content: int
    structural: int
    partial: int
    unproven: int
    no_baseline: int
    not_code_verified: int
    out_of_scope: int


class Touched(Struct, frozen=True):
    """A claim that a change adds, confirms, revises or retires."""

    id: str
    text: str
    # Of a revision: the base's claims that it supersedes.
    replaces: tuple[Earlier, ...] = ()
    # Of a retirement.
    reason: str | None = None
    # Of the code as it is now, on the claim as the base had it.
    impact: Impact | None = None


class Audit(Document, frozen=True):
    root: str
    as_of: str | None
    base: str | None
    claims: tuple[Result, ...]
    counts: Counts
    passed: bool
    warnings: tuple[str, ...]
    # The least impact that fails it, if one was asked for. Otherwise any stale or partial claim does.
    impact: Level | None = None
    # Empty without a base.
    added: tuple[Touched, ...] = ()
    confirmed: tuple[Touched, ...] = ()
    revised: tuple[Touched, ...] = ()
    retired: tuple[Touched, ...] = ()
