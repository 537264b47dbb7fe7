"""The reason for an impact, as a value. `freshness/explain.py` has the words."""

from enum import Enum, auto
from typing import NamedTuple


class Finding(Enum):
    # The change contradicts the statement.
    GONE = auto()
    BECAME = auto()
    INSERTED = auto()
    DROPPED = auto()
    DENIED = auto()
    REORDERED = auto()
    LIST_GREW = auto()

    # It disturbs what the statement speaks of.
    REWRITTEN = auto()
    EXTENDED = auto()
    REARRANGED = auto()
    PARTED = auto()
    GROWN = auto()
    DEPENDENCY = auto()
    SURROUNDINGS = auto()

    # Too little is known.
    MISPLACED = auto()
    UNSEEN = auto()
    UNTRACED = auto()
    UNMATCHED = auto()

    # It lies elsewhere.
    UNTOUCHED = auto()
    MOSTLY_UNTOUCHED = auto()


class Fact(NamedTuple):
    finding: Finding
    # What the words are about: a name, or an old value and a new one.
    what: str = ""
    other: str = ""
    # The exhibit and the line of its change that show it.
    place: tuple[int, int] | None = None
