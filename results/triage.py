"""The worklist of claims that need a judgement."""

from msgspec import Struct

from moorline.graph.rivals import Cause
from moorline.results.claims import Result
from moorline.results.document import Document


class Duplicate(Struct, frozen=True):
    """`id` is the newer of the two."""

    id: str
    text: str
    other: str
    other_text: str
    score: float


class Conflict(Struct, frozen=True):
    """`id` is the older of the two. An author is known only in a shared memory."""

    id: str
    text: str
    author: str | None
    other: str
    other_text: str
    other_author: str | None
    cause: Cause


class Cluster(Struct, frozen=True):
    ids: tuple[str, ...]
    texts: tuple[str, ...]


class Triage(Document, frozen=True):
    root: str
    as_of: str | None
    as_of_date: str | None
    orphans: tuple[Result, ...]
    # Those with changed code, and those that have lost some of their anchors.
    changed: tuple[Result, ...]
    duplicates: tuple[Duplicate, ...]
    consolidate: tuple[Cluster, ...]
    review: tuple[Result, ...]
    warnings: tuple[str, ...]
    conflicts: tuple[Conflict, ...] = ()
