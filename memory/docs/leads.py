"""Which statements are worth a full check: those whose code has lost a value or a word that they state."""

import re
from collections import Counter
from typing import NamedTuple

from moorline.grammars.detect import detect
from moorline.memory.docs import glance, spelling
from moorline.memory.docs.code import is_aside, is_code, words_of
from moorline.memory.docs.listing import tail_of
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.results.docs import ReferenceKind
from moorline.wording.mentions import mentions, numbers_in

_MOST_HOLDERS = 60
_MOST_DEFINERS = 2
_CONSTANT = re.compile(r"\b[A-Z][A-Z0-9_]{2,}\b")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_LOGIC = re.compile(r"[<>=!&|+-]|not|and|or|min|max|any|all|true|false", re.IGNORECASE)
_FEW_LINES = 40
_COMMONPLACE = {"0", "1"}


class Cited(NamedTuple):
    file: str
    # None for the whole file.
    symbol: str | None


class Citations:
    """The code that a statement is about: the definitions of its symbols, or failing those its files."""

    def __init__(self, present: Present) -> None:
        self._code = present.code
        self._listing = present.listing
        self._definers: dict[str, list[str]] = {}

    def of(self, references: list[Reference]) -> list[Cited]:
        paths = (each.name for each in references if each.kind in (ReferenceKind.PATH, ReferenceKind.LINK))
        files = [file for path in paths if (file := self._file(path))]
        names = (each.name for each in references if each.kind in (ReferenceKind.SYMBOL, ReferenceKind.SETTING))
        symbols = [cited for name in names for cited in self._symbol(name, files)]
        return list(dict.fromkeys(symbols or [Cited(file, None) for file in files]))

    def imported_constants(self, statement: str, cited: Cited) -> list[Cited]:
        """Those that the code takes from other files, if the statement gives a number that one of them might hold."""
        if cited.symbol is None:
            return []
        data = self._code.read(cited.file)
        text = _definition(cited.symbol, data)
        used = sorted(set(_CONSTANT.findall(text))) if text.count("\n") <= _FEW_LINES else []
        imported = [constant for constant in used if not glance.definitions(data, constant)]
        if not imported or not mentions(statement).numbers - _COMMONPLACE:
            return []
        return [Cited(file, constant) for constant in imported for file in self._defining(constant, constant)]

    def _file(self, path: str) -> str | None:
        tail = tail_of(path.partition("#")[0])
        found = [tail] if tail in self._listing.files else self._listing.ending_in(tail)
        return found[0] if len(found) == 1 and is_code(found[0]) and detect(found[0]) else None

    def _symbol(self, name: str, named_files: list[str]) -> list[Cited]:
        *owners, last = spelling.segments(name)
        owner = owners[-1] if owners and owners[-1][0].isupper() else None
        symbol = f"{owner}.{last}" if owner else last
        files = [file for file in named_files if glance.definitions(self._code.read(file), last)]
        return [Cited(file, symbol) for file in files or self._defining(symbol, last)]

    def _defining(self, symbol: str, last: str) -> list[str]:
        if symbol not in self._definers:
            holders = self._code.files_with(symbol)
            sources = (file for file in holders if detect(file) and not is_aside(file))
            files = (file for file in sources if glance.definitions(self._code.read(file), last))
            found = list(files) if len(holders) <= _MOST_HOLDERS else []
            self._definers[symbol] = found if len(found) <= _MOST_DEFINERS else []
        return self._definers[symbol]


def may_go_against(statement: str, cited: Cited, before: bytes, now: bytes) -> bool:
    """Whether the code has lost a value or a name that the statement gives, or has changed only in its logic."""
    old, new = _text(cited, before), _text(cited, now)
    if old == new:
        return False
    old_lines, new_lines = Counter(map(str.strip, old.split("\n"))), Counter(map(str.strip, new.split("\n")))
    removed, added = "\n".join(old_lines - new_lines), "\n".join(new_lines - old_lines)
    lost_numbers = set(numbers_in(removed)) - set(numbers_in(added))
    stated = mentions(statement).numbers if lost_numbers else frozenset()
    if (stated - _COMMONPLACE) & lost_numbers:
        return True
    if cited.symbol is None:
        return False
    old_tokens, new_tokens = Counter(_TOKEN.findall(removed)), Counter(_TOKEN.findall(added))
    differing = [*(old_tokens - new_tokens), *(new_tokens - old_tokens)]
    if differing and all(map(_LOGIC.fullmatch, differing)):
        return True
    if len(old_lines) > _FEW_LINES:
        return False
    lost_words = {word.lower() for word in set(words_of(removed)) - set(words_of(new))}
    return bool(stated) or not lost_words.isdisjoint(words_of(statement.lower()))


def _text(cited: Cited, data: bytes) -> str:
    """With the constants that it uses."""
    if cited.symbol is None:
        return data.decode(errors="replace")
    own = _definition(cited.symbol, data)
    return "\n".join([own, *(_definition(constant, data) for constant in sorted(set(_CONSTANT.findall(own))))])


def _definition(symbol: str, data: bytes) -> str:
    return b"\n".join(glance.definitions(data, symbol.rpartition(".")[2])).decode(errors="replace")
