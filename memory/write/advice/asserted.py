"""The identifiers and paths that a claim speaks of as being there."""

import re
from collections.abc import Callable
from typing import NamedTuple

from moorline.base.redact import MARK
from moorline.graph.model import Claim, Kind, Truth
from moorline.wording.mentions import is_code_shaped, mentions, words_in

_CLAUSE_END = re.compile(r"(?<!e\.g)[.;:!?]\s|,? but ")
# What follows one of these in its clause may well not be there.
_DENIAL = re.compile(
    r"\b(?:no|not|never|nor|without|avoid(?:s|ing)?|instead of|rather than|unlike|like|for example|e\.g"
    r"|old|former(?:ly)?|previously|replace[sd]|renamed from)\b|n['’]t\b",
    re.IGNORECASE,
)
_GONE = re.compile(r"\b(?:(?:was|were|been) (?:removed|deleted|renamed|replaced)|no longer|not exist|gone)\b")
# Patterns such as `DB_*`, `on<Event>` and NAME.yaml, and web addresses.
_NOT_LITERAL = re.compile(r"(?<!\w)(?:\w*(?:\*|<\w+>|\{\w+\})\w*|(?:NAME|ID|FILE|PATH)\.\w+|\w+://[^\s`]+)")
_BACKTICKED = re.compile(r"`([^`\n]{1,200})`")
_WITH_FOLDERS = re.compile(r"[\w.@-]+(?:/[\w.@-]*)+")
_NAME_OR_CALL = re.compile(r"([\w.:#]+)(?:\(.*\))?")


class Mention(NamedTuple):
    written: str
    is_path: bool = False


def asserted(claim: Claim, could_be_path: Callable[[str], bool]) -> list[Mention]:
    if claim.kind in (Kind.TASK, Kind.QUESTION, Kind.TOMBSTONE):
        return []
    text = _affirmed(claim.text)
    quoted = _BACKTICKED.findall(text)
    if claim.truth is not Truth.CODE_VERIFIED:
        # Its prose is as likely to name a product, such as PostgreSQL, as an identifier.
        text = " ".join(f"`{span}`" for span in quoted)
    named = mentions(text)
    paths = list(filter(could_be_path, dict.fromkeys([*named.paths, *filter(_WITH_FOLDERS.fullmatch, quoted)])))
    in_paths = words_in(" ".join(paths))
    names = [name for name in _identifiers(named.names, quoted) if name not in in_paths]
    return [*(Mention(path, is_path=True) for path in paths), *map(Mention, names)]


def _affirmed(text: str) -> str:
    clauses = (clause for clause in _CLAUSE_END.split(text.replace(MARK, " ")) if not _GONE.search(clause))
    return _NOT_LITERAL.sub(" ", "\n".join(_DENIAL.split(clause)[0] for clause in clauses))


def _identifiers(names: tuple[str, ...], quoted: list[str]) -> list[str]:
    """Backticks also hold commands and values, whose plain words need be nowhere."""
    in_code = {word for span in quoted if (code := _NAME_OR_CALL.fullmatch(span)) for word in words_in(code[1])}
    return [name for name in names if name in in_code or is_code_shaped(name)]
