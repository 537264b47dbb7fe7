"""Writes, as they are listed and shown."""

from typing import Any

from msgspec import Struct

from moorline.results.document import Document


class BatchSummary(Struct, frozen=True):
    id: str
    at: str
    operation: str
    title: str | None
    summary: str | None
    revoked: bool
    # Records by type, and events by action.
    counts: dict[str, int]


class Batches(Document, frozen=True):
    batches: tuple[BatchSummary, ...]


class BatchShown(BatchSummary, frozen=True):
    claims: tuple[str, ...]
    # As they stand in an export.
    records: tuple[dict[str, Any], ...]
