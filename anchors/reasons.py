"""Why an anchor has its status, as a value that code can act on. `freshness/explain.py` has the words."""

from enum import Enum, auto
from typing import NamedTuple


class Reason(Enum):
    # The file or the code in it cannot be compared.
    UNREADABLE = auto()
    NO_FILE = auto()
    OUTDATED_BASELINE = auto()
    HIDDEN_BY_ERROR = auto()
    END_HIDDEN_BY_ERROR = auto()
    SECRET_UNKNOWN = auto()

    # What was seen in the anchor's own file.
    SYNTAX_ERROR = auto()
    COMMENTED_OUT = auto()
    GROWN = auto()
    SECRET_CHANGED = auto()
    REPEATED = auto()

    # The search for moved code did not finish.
    OUT_OF_BUDGET = auto()
    SEARCH_FAILED = auto()

    # The search found a likely place, which it cannot prove.
    NO_HISTORY = auto()
    SEVERAL_PLACES = auto()
    QUOTED_ELSEWHERE = auto()
    IGNORED_COPY = auto()
    APART = auto()
    COMMONPLACE = auto()
    BACKUP = auto()
    RENAMED = auto()

    # Why there is no diff.
    BINARY = auto()
    IGNORED_FILE = auto()
    CONTEXT_CHANGED = auto()
    REDACTED = auto()
    NO_EARLIER_TEXT = auto()


UNFINISHED_SEARCH = frozenset({Reason.OUT_OF_BUDGET, Reason.SEARCH_FAILED})


class Why(NamedTuple):
    reason: Reason
    # What completes the sentence, such as a line's number or the system's own message.
    detail: str = ""
    # The file in which it was seen, if that is not the anchor's.
    file: str | None = None
