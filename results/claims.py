"""A claim with its verdict. Like every shape in this folder, these are public as JSON."""

from typing import Any

from msgspec import Struct

from moorline.freshness.verdicts import AnchorResult, Basis, Dependency, Freshness, Impact
from moorline.graph.model import Intent, Kind, State, Truth
from moorline.results.document import Document


class Topic(Struct, frozen=True):
    """A component or flow that a claim is about."""

    type: str
    id: str
    name: str


class Earlier(Struct, frozen=True):
    """A wording that was superseded, but still holds in this tree."""

    id: str
    text: str


class Rival(Struct, frozen=True):
    """A live claim that replaces the same one, or was written under the same id."""

    id: str
    text: str


class Result(Document, frozen=True):
    id: str
    text: str
    kind: Kind
    truth: Truth
    intent: Intent
    tags: tuple[str, ...]
    trust: float
    # Whether a problem, task or question still lacks an answer. None for other kinds.
    open: bool | None
    about: tuple[Topic, ...]
    freshness: Freshness
    basis: Basis
    review_token: str
    anchors: tuple[AnchorResult, ...]
    earlier: Earlier | None = None
    # Only in a packet.
    score: float | None = None
    impact: Impact | None = None
    # Those that changed, the ones that bear most on the claim first.
    dependencies: tuple[Dependency, ...] = ()
    conflicts: tuple[Rival, ...] = ()


class Happening(Struct, frozen=True):
    at: str
    event: str
    detail: str
    batch: str | None = None
    commit: str | None = None


class Shown(Result, frozen=True, kw_only=True):
    state: State
    reason: str | None
    history: tuple[Happening, ...]
    # The commit at which the baseline that gives the verdict was taken.
    baseline_commit: str | None = None


class Graph(Document, frozen=True):
    """Items and edges have the fields that they have in a proposal."""

    claims: list[dict[str, Any]]
    components: list[dict[str, Any]]
    flows: list[dict[str, Any]]
    sources: list[dict[str, Any]]
    edges: list[dict[str, Any]]
