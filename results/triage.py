"""The worklist of claims that need a judgement."""

from msgspec import Struct

from moorline.results.claims import Result
from moorline.results.document import Document


class Duplicate(Struct, frozen=True):
    """`id` is the newer of the two."""

    id: str
    text: str
    other: str
    other_text: str
    score: float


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
