"""The answer to a query."""

from enum import StrEnum

from msgspec import Struct

from moorline.freshness.verdicts import needs_attention
from moorline.results.claims import Result
from moorline.results.document import Document
from moorline.results.status import DriftState


class Ranked(Struct, frozen=True):
    type: str
    id: str
    score: float


class Related(Struct, frozen=True):
    id: str
    name: str
    code_anchor: str | None
    # Those of the packet's claims that are about it.
    claims: tuple[str, ...]


class Effect(StrEnum):
    VALID = "valid"
    SUSPECT = "suspect"
    UNKNOWN = "unknown"


class PacketDrift(Struct, frozen=True):
    state: DriftState
    effect: Effect
    note: str | None = None


class Packet(Document, frozen=True):
    root: str
    as_of: str | None
    embedder: str
    claims: tuple[Result, ...]
    ranked: tuple[Ranked, ...]
    components: tuple[Related, ...]
    flows: tuple[Related, ...]
    drift: PacketDrift
    # How many claims the token budget left out.
    omitted: int
    notes: tuple[str, ...]

    @property
    def passed(self) -> bool:
        """False when `--strict` would exit 75."""
        return self.drift.effect is not Effect.SUSPECT and not any(map(needs_attention, self.claims))

    def to_markdown(self) -> str:
        from moorline.results.render.packet import render

        return render(self)
