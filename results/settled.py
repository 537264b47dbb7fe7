"""The answer to many decisions."""

from msgspec import Struct

from moorline.results.claims import Result
from moorline.results.document import Document
from moorline.results.writes import Similar


class Decided(Struct, frozen=True):
    id: str
    # confirm, revise or retire
    action: str
    # settled, unchanged (it was already so) or refused
    outcome: str
    # The claim that a revision made, and those that resemble it.
    new_id: str | None = None
    similar: tuple[Similar, ...] = ()
    # Why it was refused, and the claim as it is now, with the token for a new decision. None unless it is live.
    problems: tuple[str, ...] = ()
    current: Result | None = None


class Settled(Document, frozen=True):
    # None when nothing was stored.
    batch: str | None
    decisions: tuple[Decided, ...]
    warnings: tuple[str, ...]

    @property
    def refused(self) -> tuple[Decided, ...]:
        return tuple(decided for decided in self.decisions if decided.outcome == "refused")
