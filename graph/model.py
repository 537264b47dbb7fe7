"""What the graph holds. These shapes are stored and exported, so a field may be added but never changed."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from msgspec import Struct, field


class Kind(StrEnum):
    FACT = "fact"
    REQUIREMENT = "requirement"
    DECISION = "decision"
    TASK = "task"
    QUESTION = "question"
    RISK = "risk"
    PRINCIPLE = "principle"
    INSIGHT = "insight"
    PROBLEM = "problem"
    RESOLUTION = "resolution"
    TOMBSTONE = "tombstone"


class Truth(StrEnum):
    CODE_VERIFIED = "code_verified"
    SOURCE_VERIFIED = "source_verified"
    UNKNOWN = "unknown"


class Intent(StrEnum):
    INTENDED = "intended"
    ACCIDENTAL = "accidental"
    UNKNOWN = "unknown"


class Durability(StrEnum):
    STABLE = "stable"
    EPISODIC = "episodic"
    VOLATILE = "volatile"


class EdgeKind(StrEnum):
    ABOUT = "about"
    CONTAINS = "contains"
    TOUCHES = "touches"
    SUPERSEDES = "supersedes"
    EVIDENCED_BY = "evidenced_by"
    BECAUSE = "because"
    ANSWERS = "answers"
    BUILDS_ON = "builds_on"
    CONFLICTS_WITH = "conflicts_with"


class Stored(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Anchor(Stored, frozen=True):
    """A citation as its author wrote it: a file or directory, or a symbol, quote or range of lines in a file."""

    file: str
    symbol: str | None = None
    quote: str | None = None
    start_line: int | None = None
    end_line: int | None = None

    @property
    def lines(self) -> tuple[int, int] | None:
        return (self.start_line, self.end_line) if self.start_line and self.end_line else None


class Claim(Stored, frozen=True, tag="claim"):
    id: str
    text: str
    kind: Kind = Kind.FACT
    truth: Truth = Truth.UNKNOWN
    intent: Intent = Intent.UNKNOWN
    code_anchors: tuple[Anchor, ...] = ()
    tags: tuple[str, ...] = ()
    created_at: str | None = None
    expires_at: str | None = None
    durability: Durability | None = None


class Component(Stored, frozen=True, tag="component"):
    id: str
    name: str
    code_anchor: str | None = None


class Flow(Stored, frozen=True, tag="flow"):
    id: str
    name: str


class Source(Stored, frozen=True, tag="source"):
    id: str
    kind: str
    ref: str
    title: str | None = None


Item = Claim | Component | Flow | Source


def type_of(item: Item) -> str:
    return str(item.__struct_config__.tag)


class Edge(Stored, frozen=True, tag="edge"):
    kind: EdgeKind
    origin: str = field(name="from")
    target: str = field(name="to")
    metadata: dict[str, Any] = {}


# Among a baseline's supports, the cited file itself.
OWN_FILE = ""


class Baseline(Stored, frozen=True):
    """What one anchor cited when it was verified. A directory has only `file` and `directory`."""

    file: str
    path: tuple[str, ...] = ()
    quote: str | None = None
    directory: bool = False
    scheme: int = 0
    grammar: str = ""
    file_hash: str = ""
    fingerprint: str = ""
    # Of the span's very bytes: when they are the same, the fingerprint need not be computed.
    raw: str = ""
    # The fingerprint without the name, to recognise a rename.
    body: str = ""
    # Of what the fingerprint takes from outside the span, such as the position of an `iota` constant.
    # For a quote, how it stands among its neighbours.
    context: str = ""
    start_line: int | None = None
    end_line: int | None = None
    # How many syntax errors the grammar saw in the file, to tell its misparses from half-typed code.
    errors: int = 0
    # The fingerprints of the constants that it names in its file. Only baselines without `tracing` have them.
    constants: tuple[tuple[tuple[str, ...], str], ...] = ()
    # The version of the rules that `supports` were traced by, or 0 if they never were.
    tracing: int = 0
    # Each file that the span leans on, its hash, and its dependencies as `freshness/supports.py` writes them.
    supports: tuple[tuple[str, str, str], ...] = ()
    # The seal of its own file and then of each other one, with spaces between. See `freshness/seals.py`.
    seals: str = ""
    # The state, first line and text of short dependencies that git did not have. Never exported.
    support_texts: tuple[tuple[str, int, str], ...] = ()
    # Uncommitted files that held a copy, which history cannot show. None when that is not known.
    copies: tuple[str, ...] | None = ()
    # One text for each definition. Never exported.
    text: tuple[str, ...] = ()
    # The text is neither capped nor redacted.
    whole: bool = False
    # A hash of the text that could belong to a symbol beside a syntax error. None if unknown, or without errors.
    reach: str | None = None
    # What a range is found by. It holds no text.
    marks: str = ""

    @property
    def has_dependencies(self) -> bool:
        """Only what a symbol or a file leans on is traced."""
        return not self.directory and self.quote is None and not self.marks


class Occasion(StrEnum):
    WRITTEN = "written"
    CONFIRMED = "confirmed"
    MOVED = "moved"


class Verification(Stored, frozen=True, tag="verification"):
    """A claim's wording was true of this code. `baselines` runs parallel to the claim's anchors."""

    claim: str
    baselines: tuple[Baseline | None, ...]
    commit: str | None = None
    occasion: Occasion = Occasion.WRITTEN
    # A cited file had edits that `commit` does not hold, made on `branch`.
    uncommitted: bool = False
    branch: str | None = None


class Action(StrEnum):
    RETIRE = "retire"
    RESTORE = "restore"
    APPROVE = "approve"
    DISTINCT = "distinct"
    DEMOTE = "demote"
    TRUST = "trust"
    RETAG = "retag"
    REVOKE = "revoke"
    PURGE = "purge"


class Event(Stored, frozen=True, tag="event"):
    """Something that befell `subject`: an item's id, a batch's (revoke), or the digest of a claim's id (purge)."""

    action: Action
    subject: str
    reason: str | None = None
    # The other claim of a distinct pair, or the one that stands in for a retired claim.
    other: str | None = None
    trust: float | None = None
    # A claim's new tags. For a revoke or a purge, the times of the writes that it reaches: the first release refuses
    # an export with a field that it does not know, so these share one.
    tags: tuple[str, ...] | None = None


class Batch(Stored, frozen=True, tag="batch"):
    id: str
    operation: str
    title: str | None = None
    summary: str | None = None


class Unknown(Stored, frozen=True, tag="unknown"):
    """A record of a later release that means nothing to this one. `subject` is a guess, and may be empty."""

    subject: str


KnownFact = Claim | Component | Flow | Source | Edge | Verification | Event | Batch
Fact = KnownFact | Unknown


class Record(Stored, frozen=True):
    """One fact, with when (UTC, ISO 8601, microseconds) and in which batch it was written."""

    fact: Fact
    at: str
    batch: str
    # Its line in the export that it came from, if that held more than `fact` does.
    carried: str | None = None
    # None if this clone wrote it to its own store. Empty if it came from elsewhere without a name.
    author: str | None = None
    # It is neither exported nor shared.
    private: bool = False
    # HEAD when it was written. Like the author, it is shared but not exported.
    commit: str | None = None


class State(StrEnum):
    LIVE = "live"
    SUPERSEDED = "superseded"
    RETIRED = "retired"


INITIAL_TRUST = 0.5
CONFIRMED_TRUST = 0.8
APPROVED_TRUST = 1.0


class Entry(Stored, frozen=True):
    """An item as its records leave it. Derived, so it may change between releases."""

    item: Item
    at: str
    batch: str
    # The order of writing, which listings keep. It differs between clones, so ranking must not use it.
    position: int
    state: State = State.LIVE
    reason: str | None = None
    # Retired with the batch that wrote it, so that writing it again brings it back.
    revoked: bool = False
    # Retired as a duplicate of another claim.
    folded: bool = False
    # Outgoing edges. Their targets may no longer be live.
    edges: tuple[Edge, ...] = ()
    # Oldest first.
    verifications: tuple[Verification, ...] = ()
    trust: float = INITIAL_TRUST
    approved: bool = False
    # When it was last written, confirmed or approved.
    reviewed_at: str = ""
    superseded_by: tuple[str, ...] = ()
    answered_by: tuple[str, ...] = ()
    # Claims joined to this one by `conflicts_with` or `claim distinct`, in either direction.
    conflicts: tuple[str, ...] = ()
    distinct: tuple[str, ...] = ()
    # The records about this item, as (at, batch, what happened, detail), oldest first.
    history: tuple[tuple[str, str, str, str], ...] = ()
    # The item before maintenance demoted it or tidied its tags.
    original: Item | None = None
    private: bool = False
    # The author and commit of each write in `history` that has either, by its time.
    origins: dict[str, tuple[str | None, str | None]] = {}

    @property
    def as_written(self) -> Item:
        return self.original or self.item

    @property
    def id(self) -> str:
        return self.item.id

    @property
    def author(self) -> str | None:
        return self.origins.get(self.at, (None, None))[0]

    @property
    def is_live(self) -> bool:
        return self.state is State.LIVE

    @property
    def claim(self) -> Claim:
        assert isinstance(self.item, Claim)
        return self.item

    @property
    def files(self) -> set[str]:
        """Every path that a claim cites, as written or as re-pointed after a move."""
        if not isinstance(self.item, Claim):
            return set()
        verified = {each.file for found in self.verifications for each in found.baselines if each}
        return verified | {anchor.file for anchor in self.item.code_anchors}

    def is_open(self, is_live: Callable[[str], bool]) -> bool | None:
        """Whether a problem, task or question still lacks a live answer. None for other kinds."""
        if self.claim.kind not in (Kind.PROBLEM, Kind.TASK, Kind.QUESTION):
            return None
        return not any(map(is_live, self.answered_by))

    @property
    def supporting_files(self) -> set[str]:
        """The other files that its cited code leaned on, as far as its baselines say."""
        baselines = (baseline for found in self.verifications for baseline in found.baselines if baseline)
        return {file for baseline in baselines for file, _, _ in baseline.supports} - {OWN_FILE}

    def targets(self, kind: EdgeKind) -> list[str]:
        return [edge.target for edge in self.edges if edge.kind is kind]
