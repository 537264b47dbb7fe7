"""What is wrong in a repository's documents."""

from enum import StrEnum

from msgspec import Struct

from moorline.freshness.verdicts import AnchorResult, Dependency, Impact
from moorline.results.document import Document


class ReferenceKind(StrEnum):
    PATH = "path"
    LINK = "link"
    SYMBOL = "symbol"
    SETTING = "setting"
    SCRIPT = "script"
    TARGET = "target"


class Dead(Struct, frozen=True):
    file: str
    line: int
    reference: str
    kind: ReferenceKind
    # The commit that removed it, or "uncommitted". None if it never existed, or the search stopped short of it.
    commit: str | None
    suggestion: str | None


class Review(Struct, frozen=True):
    """A statement whose code has changed against it."""

    file: str
    line: int
    statement: str
    references: tuple[str, ...]
    # The commit that wrote the statement, which is its baseline.
    written_in: str
    impact: Impact
    anchors: tuple[AnchorResult, ...]
    dependencies: tuple[Dependency, ...]


class DocsCheck(Document, frozen=True):
    root: str
    as_of: str | None
    base: str | None
    documents: tuple[str, ...]
    dead: tuple[Dead, ...]
    review: tuple[Review, ...]
    # What `fix` rewrote. These are not in `dead`.
    fixed: tuple[Dead, ...]
    # False if some reference with no `commit` may have been removed before the commits that were searched.
    searched_all_history: bool
    passed: bool
    warnings: tuple[str, ...]
