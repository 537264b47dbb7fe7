"""Reads the fields of users' JSON, collecting every fault with its path. All text is redacted on its way through."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from operator import index
from pathlib import Path
from typing import Any, SupportsIndex, TypeVar

from moorline.base import limits
from moorline.base.errors import InputError, Problem, did_you_mean
from moorline.base.paths import Paths
from moorline.base.redact import MARK, redact
from moorline.graph.model import Anchor

_Choice = TypeVar("_Choice", bound=StrEnum)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_PROBLEMS = 1000
_SHORT_CHARS = 100
_redact_short = lru_cache(maxsize=4096)(redact)


def _redact(text: str) -> str:
    """In many records, most strings are the same few keys, labels, ids and times."""
    return _redact_short(text) if len(text) <= _SHORT_CHARS else redact(text)


class Fields:
    def __init__(self, root: Path) -> None:
        self.problems: list[Problem] = []
        self.redacted: list[str] = []
        # What a later release wrote and this one only carries, each named once.
        self.unknown: dict[str, None] = {}
        self._paths = Paths(root)

    def fault(self, where: str, message: str) -> None:
        self.problems.append(Problem(where or "$", message))
        if len(self.problems) >= _MOST_PROBLEMS:
            raise InputError(*self.problems, f"Stopped after {_MOST_PROBLEMS:,} errors.")

    def raise_problems(self) -> None:
        if self.problems:
            raise InputError(*self.problems)

    def mapping(self, value: object, where: str, known: Collection[str]) -> Mapping[str, Any] | None:
        if not isinstance(value, Mapping):
            self.fault(where, f"expected an object, got {_kind_of(value)}.")
            return None
        for key in value:
            if key not in known:
                hint = did_you_mean(str(key).lower(), known) or f" Known fields: {', '.join(known)}."
                self.fault(f"{where}.{redact(str(key)[: limits.ID_CHARS])}".lstrip("."), f"unknown field.{hint}")
        return value

    def each(self, value: object, where: str) -> Iterator[tuple[Any, str]]:
        """The members of a list with their paths. One bare member counts as a list of it."""
        if isinstance(value, (list, tuple)):
            yield from ((member, f"{where}[{at}]") for at, member in enumerate(value))
        elif value is not None:
            yield value, where

    def text(self, value: object, where: str, most: int = limits.CLAIM_CHARS) -> str:
        """Required text; empty after a fault."""
        if value is None:
            self.fault(where, "is required.")
        elif not isinstance(value, str):
            self.fault(where, f"expected text, got {_kind_of(value)}.")
        elif not value.strip():
            self.fault(where, "is empty.")
        else:
            return self._clean(value.strip(), where, most)
        return ""

    def optional_text(self, value: object, where: str, most: int = limits.CLAIM_CHARS) -> str | None:
        blank = value is None or (isinstance(value, str) and not value.strip())
        return None if blank else self.text(value, where, most)

    def id(self, value: object, where: str) -> str:
        text = self.text(value, where, limits.ID_CHARS)
        if not text.isprintable():
            self.fault(where, "an id cannot hold line breaks or control characters.")
        return text

    def choice(self, value: object, where: str, choices: type[_Choice]) -> _Choice | None:
        if value is None:
            return None
        spelling = "_".join(str(value).lower().replace("-", " ").split())
        try:
            return choices(spelling)
        except ValueError:
            hint = did_you_mean(spelling, choices)
            self.fault(where, f'"{redact(str(value))[:80]}" is not one of {", ".join(choices)}.{hint}')
            return None

    def date(self, value: object, where: str) -> str | None:
        text = self.optional_text(value, where, 64)
        try:
            if text:
                datetime.fromisoformat(text)
        except ValueError:
            self.fault(where, f'"{text}" is not an ISO date, such as 2026-03-14 or 2026-03-14T09:30:00Z.')
        return text

    def path(self, value: object, where: str) -> str:
        text = self.text(str(value) if isinstance(value, Path) else value, where)
        try:
            return self._paths.inside(text) if text else ""
        except ValueError as error:
            self.fault(where, f'"{text[:200]}" {error}.')
            return ""

    def anchors(self, value: object, where: str) -> tuple[Anchor, ...]:
        """An anchor with a fault has no file."""
        anchors = tuple(self._anchor(member, path) for member, path in self.each(value, where))
        if len(anchors) > limits.ANCHORS_PER_CLAIM:
            most = limits.ANCHORS_PER_CLAIM
            self.fault(where, f"{len(anchors)} anchors, but a claim takes at most {most}: split the claim.")
        return anchors

    def metadata(self, value: object, where: str, depth: int = 0) -> Any:
        """Any JSON, with its keys sorted so that equal metadata is stored alike."""
        if depth > limits.JSON_DEPTH:
            self.fault(where, f"is nested more than {limits.JSON_DEPTH} deep.")
        elif isinstance(value, Mapping):
            members = sorted(((self._clean(str(key), where), member) for key, member in value.items()), key=_first)
            return {key: self._member(key, member, f"{where}.{key}", depth) for key, member in members}
        elif isinstance(value, (list, tuple)):
            return [self.metadata(member, path, depth + 1) for member, path in self.each(value, where)]
        elif isinstance(value, str):
            return self._clean(value, where)
        elif _is_storable_scalar(value):
            return value
        else:
            self.fault(where, "is not a JSON value that can be stored.")
        return None

    def _member(self, key: str, value: object, where: str, depth: int) -> Any:
        """A value may be a secret by the name that it stands under."""

        def guarded(member: Any) -> Any:
            if isinstance(member, str) and member != MARK and _redact(f'{key}="{member}"') == f'{key}="{MARK}"':
                self.redacted.append(where)
                return MARK
            return [guarded(each) for each in member] if isinstance(member, list) else member

        return guarded(self.metadata(value, where, depth + 1))

    def _anchor(self, value: object, where: str) -> Anchor:
        given = self.mapping(value, where, ("file", "symbol", "quote", "start_line", "end_line"))
        if given is None:
            return Anchor("")
        anchor = Anchor(
            self.path(given.get("file"), f"{where}.file"),
            self.optional_text(given.get("symbol"), f"{where}.symbol", limits.QUOTE_CHARS),
            self.optional_text(given.get("quote"), f"{where}.quote", limits.QUOTE_CHARS),
        )
        if given.get("start_line") is not None or given.get("end_line") is not None:
            return self._range(anchor, given, where)
        if anchor.symbol and anchor.quote:
            self.fault(where, "has both a symbol and a quote. Make them two anchors.")
            return Anchor("")
        if anchor.symbol and anchor.symbol.endswith("()") and not anchor.symbol.endswith("operator()"):
            return Anchor(anchor.file, anchor.symbol.removesuffix("()") or anchor.symbol)
        return anchor

    def _range(self, anchor: Anchor, given: Mapping[str, Any], where: str) -> Anchor:
        start, end = (self._line(given.get(name), f"{where}.{name}") for name in ("start_line", "end_line"))
        if anchor.symbol or anchor.quote:
            self.fault(where, f"has both lines and a {'symbol' if anchor.symbol else 'quote'}. Give one or the other.")
        elif start and end and end < start:
            self.fault(where, f"ends at line {end}, before it starts at line {start}.")
        elif start and end:
            return Anchor(anchor.file, start_line=start, end_line=end)
        return Anchor("")

    def _line(self, value: object, where: str) -> int | None:
        if value is None:
            self.fault(where, "is required: a range has both a start_line and an end_line.")
        elif isinstance(value, bool) or not isinstance(value, (int, SupportsIndex)):
            self.fault(where, f"expected a whole number, got {_kind_of(value)}.")
        elif not 1 <= index(value) <= limits.FILE_BYTES:
            self.fault(where, "is not a line of any file. Lines count from 1.")
        else:
            return index(value)
        return None

    def _clean(self, text: str, where: str, most: int = limits.CLAIM_CHARS) -> str:
        if not text.isascii() and _SURROGATE.search(text):
            self.fault(where, "is not valid Unicode (it holds half of a surrogate pair).")
            return ""
        clean = _redact(text) if len(text) <= most else text
        if len(clean) > most:
            self.fault(where, f"has {len(clean):,} characters, over the limit of {most:,}.")
            return ""
        if clean != text:
            self.redacted.append(where)
        return clean


def _is_storable_scalar(value: object) -> bool:
    if isinstance(value, int):
        return abs(value) < 2**63
    return value is None or (isinstance(value, float) and math.isfinite(value))


def _first(pair: tuple[str, object]) -> str:
    return pair[0]


def _kind_of(value: object) -> str:
    kinds = {str: "text", list: "a list", dict: "an object", bool: "true or false", int: "a number", float: "a number"}
    return "null" if value is None else kinds.get(type(value), type(value).__name__)
