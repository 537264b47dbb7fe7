"""The words for each reason. Nothing may branch on them."""

from moorline.anchors.reasons import Reason, Why
from moorline.freshness.impact.facts import Fact, Finding

_WORDS = {
    Reason.UNREADABLE: "{detail}",
    Reason.NO_FILE: "missing file",
    Reason.OUTDATED_BASELINE: (
        "its baseline is from another fingerprint scheme or grammar, and the code that it was taken from is in neither "
        "git nor the store; read the code and confirm the claim"
    ),
    Reason.HIDDEN_BY_ERROR: "a syntax error in the file may hide it",
    Reason.END_HIDDEN_BY_ERROR: "a syntax error in or next to it hides where it ends",
    Reason.SYNTAX_ERROR: "the file has a syntax error",
    Reason.COMMENTED_OUT: "it is commented out, at line {detail}",
    Reason.GROWN: "its words are now part of a longer name or value",
    Reason.SECRET_CHANGED: "its redacted value has changed",
    Reason.SECRET_UNKNOWN: "its file has changed, and git lacks the version to compare its redacted value with",
    Reason.REPEATED: "the file repeats its text, and its surroundings do not tell which is meant",
    Reason.OUT_OF_BUDGET: (
        "it is not in its place, and the search for it is unfinished at this query's budget; ask again, or run "
        "`moorline graph audit`"
    ),
    Reason.SEARCH_FAILED: "the search for moved code failed: {detail}",
    Reason.NO_HISTORY: "there is no history to tell a move from a copy",
    Reason.SEVERAL_PLACES: "several places could be where it went",
    Reason.QUOTED_ELSEWHERE: "the same words stand in another file",
    Reason.IGNORED_COPY: "git ignored that file at the baseline, so it may be an old copy",
    Reason.APART: "it did not arrive there in the commit in which it left, so that may be a copy or a coincidence",
    Reason.COMMONPLACE: "the code is too short to tell a move from a coincidence",
    Reason.BACKUP: "that is a copy of the whole file, and the original is still in use",
    Reason.RENAMED: "the same code stands under another name",
    Reason.BINARY: "it is a binary file",
    Reason.IGNORED_FILE: "no text is kept or shown from a git-ignored file",
    Reason.CONTEXT_CHANGED: "its own text is the same, but its position or its container gives it another meaning",
    Reason.REDACTED: "no diff can be shown: the change may be in a redacted value",
    Reason.NO_EARLIER_TEXT: "no diff can be shown: the earlier text is in neither git nor the store",
}
_FINDINGS = {
    Finding.GONE: "{what} is gone",
    Finding.BECAME: "{what} became {other}",
    Finding.INSERTED: "a condition that it speaks of gained {what}",
    Finding.DROPPED: "a condition that it speaks of lost {what}",
    Finding.DENIED: "the code now has {what}, which it denies",
    Finding.REORDERED: "{what} now comes before {other}",
    Finding.LIST_GREW: "what it gives as a full list gained {what}",
    Finding.REWRITTEN: "lines that it speaks of were rewritten",
    Finding.EXTENDED: "lines were added to what it speaks of",
    Finding.REARRANGED: "lines that it speaks of were moved or nested anew",
    Finding.PARTED: "the code no longer has {what}",
    Finding.GROWN: "the code now has {what}",
    Finding.DEPENDENCY: "{what}, which the code uses, changed",
    Finding.SURROUNDINGS: "what encloses the code changed",
    Finding.MISPLACED: "{what} is not where it was",
    Finding.UNSEEN: "not all of the change can be seen",
    Finding.UNTRACED: "not all that the code leans on could be checked",
    Finding.UNMATCHED: "its words match none of the code, so the change cannot be placed",
    Finding.UNTOUCHED: "the lines that it speaks of are untouched",
    Finding.MOSTLY_UNTOUCHED: "the lines that it speaks of most are untouched",
}
_LONGEST_CITED = 60


def reason_for(fact: Fact) -> str:
    return _FINDINGS[fact.finding].format(what=_cited(fact.what), other=_cited(fact.other))


def _cited(code: str) -> str:
    """Numbers stand bare, and other code in backticks that it cannot close."""
    code = " ".join(code.replace("`", "'").split())
    if code.replace(".", "").replace("_", "").isdigit():
        return code
    return f"`{code[:_LONGEST_CITED]}{'…' if len(code) > _LONGEST_CITED else ''}`"


def explain(why: Why) -> str:
    words = _WORDS[why.reason].format(detail=why.detail)
    return f"in {why.file}, {words}" if why.file else words
