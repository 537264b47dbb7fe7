"""The answers to writes."""

from enum import StrEnum

from msgspec import Struct

from moorline.results.document import Document


class Outcome(StrEnum):
    CREATED = "created"
    UNCHANGED = "unchanged"
    MATCHED = "matched"


class Similar(Struct, frozen=True):
    id: str
    relation: str
    score: float
    text: str


class Written(Struct, frozen=True):
    id: str
    outcome: Outcome
    similar: tuple[Similar, ...] = ()
    # The claim that stands for this one, when the outcome is `matched`.
    matched: str | None = None


class Applied(Document, frozen=True):
    # None when nothing was stored.
    batch: str | None
    claims: tuple[Written, ...]
    # How many components, flows, sources, claims and edges are new.
    created: dict[str, int]
    warnings: tuple[str, ...]


class Changed(Document, frozen=True):
    """The answer to a write that concerns one claim or batch."""

    id: str
    # None when it was already so.
    batch: str | None
    warnings: tuple[str, ...] = ()


class Shared(Document, frozen=True):
    folder: str
    # How many are new.
    files: int
    # The live claims in the folder, and those that stay in this clone.
    claims: int
    private: int
    warnings: tuple[str, ...]


class Exported(Document, frozen=True):
    file: str
    records: int
    warnings: tuple[str, ...]


class Imported(Document, frozen=True):
    # How many are new to this store.
    records: int
    claims: int
    purged: int
    batches: tuple[str, ...]
    warnings: tuple[str, ...]
