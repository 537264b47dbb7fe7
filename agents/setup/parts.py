"""The kinds of thing that setup puts in a file. Each is a pure edit of text, and its inverse."""

import json
import re
import tomllib
from typing import Any, NamedTuple, Protocol

from moorline.agents.setup import jsonc
from moorline.base.errors import InputError
from moorline.base.jsonc import tokens
from moorline.base.reading import parse_json

_NAME = "moorline"
_BEGIN, _END = "<!-- moorline:begin -->", "<!-- moorline:end -->"
_CALLS_HOOK = re.compile(r"\bmoorline hook\b")
_STAMP = "<!-- Written by `moorline setup`. Delete this line to keep your own changes. -->"


class Theirs(Exception):
    """The user has written their own, which is left as it is."""


class Part(Protocol):
    """An absent file reads as empty. Both methods raise ValueError, with the reason, for text they cannot parse."""

    @property
    def file(self) -> str: ...

    def added(self, text: str) -> str: ...

    def removed(self, text: str) -> str:
        """Empty when the file held nothing else."""


class JsonServer(NamedTuple):
    file: str
    section: str
    entry: dict[str, Any]
    allows_comments: bool = True

    def added(self, text: str) -> str:
        text = text if tokens(text) else _appended(text, "{}\n")
        document = _json(text, self.allows_comments)
        if _has_entry(document, self.section, self.entry):
            return text
        if self.section in document:
            return jsonc.with_member(text, (self.section,), _NAME, self.entry, _newline(text))
        return jsonc.with_member(text, (), self.section, {_NAME: self.entry}, _newline(text))

    def removed(self, text: str) -> str:
        if not tokens(text) or not _has_entry(_json(text, self.allows_comments), self.section, self.entry):
            return text
        return _unless_only({}, jsonc.without_member(text, (self.section,), _NAME))


class JsonHooks(NamedTuple):
    """One entry at the end of each event's list."""

    file: str
    entries: dict[str, dict[str, Any]]
    # Members that the agent requires beside "hooks".
    header: dict[str, Any]
    allows_comments: bool = True

    def added(self, text: str) -> str:
        text = text if tokens(text) else _appended(text, "{}\n")
        required: dict[str, Any] = self.header | {"hooks": {}}
        for key, value in required.items():
            if key not in _json(text, self.allows_comments):
                text = jsonc.with_member(text, (), key, value, _newline(text))
        hooks = self._hooks(text)
        for event, entry in self.entries.items():
            if event not in hooks:
                text = jsonc.with_member(text, ("hooks",), event, [entry], _newline(text))
            elif entry not in hooks[event]:
                text = jsonc.with_member(text, ("hooks", event), None, entry, _newline(text))
        return text

    def removed(self, text: str) -> str:
        hooks = self._hooks(text) if tokens(text) else {}
        present = {event: entry for event, entry in self.entries.items() if entry in hooks.get(event, ())}
        for event, entry in reversed(present.items()):
            text = jsonc.without_member(text, ("hooks", event), hooks[event].index(entry))
        return _unless_only(self.header, text) if present else text

    def _hooks(self, text: str) -> dict[str, list[Any]]:
        hooks = _json(text, self.allows_comments).get("hooks", {})
        if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in self.entries):
            raise ValueError('"hooks" does not hold a list for each event')
        for event, ours in self.entries.items():
            if any(entry != ours and _CALLS_HOOK.search(json.dumps(entry)) for entry in hooks.get(event, ())):
                raise Theirs
        return hooks


class TomlServer(NamedTuple):
    file: str
    section: str
    entry: dict[str, Any]

    def added(self, text: str) -> str:
        if _has_entry(_toml(text), self.section, self.entry):
            return text
        text = _appended(text, self._table())
        try:
            _toml(text)
        except ValueError:
            raise ValueError(f"{self.section} is an inline table, to which no table can be added") from None
        return text

    def removed(self, text: str) -> str:
        document = _toml(text)
        if not _has_entry(document, self.section, self.entry):
            return text
        del document[self.section][_NAME]
        for found in re.finditer(re.escape(self._table().rstrip()).replace("\\\n", "\r?\n") + r"(?:\r?\n|\Z)", text):
            # The same lines may stand in a string or a comment.
            if {self.section: {}} | _toml(rest := _cut(text, *found.span())) == document:
                return rest
        raise Theirs

    def _table(self) -> str:
        return f"[{self.section}.{_NAME}]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in self.entry.items())


class Section(NamedTuple):
    """Marked lines in a Markdown file that is otherwise the user's."""

    file: str
    body: str

    def added(self, text: str) -> str:
        block = f"{_BEGIN}\n{self.body}{_END}\n"
        if (span := _marked(text)) is None:
            return _appended(text, block)
        return text[: span[0]] + block.replace("\n", _newline(text)) + text[span[1] :]

    def removed(self, text: str) -> str:
        return _cut(text, *span) if (span := _marked(text)) else text


class OwnFile(NamedTuple):
    file: str
    front_matter: str
    body: str

    def added(self, text: str) -> str:
        self.removed(text)
        return f"---\n{self.front_matter}\n---\n{_STAMP}\n\n{self.body}".replace("\n", _newline(text))

    def removed(self, text: str) -> str:
        if text and _STAMP not in text:
            raise Theirs
        return ""


def _json(text: str, allows_comments: bool) -> dict[str, Any]:
    try:
        document = parse_json(text, "file")
        if not allows_comments:
            json.loads(text)
    except InputError as error:
        raise ValueError(str(error).rstrip(".")) from None
    except json.JSONDecodeError as error:
        raise ValueError(f"the file is not plain JSON: line {error.lineno}, column {error.colno}") from None
    if not isinstance(document, dict) or tokens(text)[0][0] != "{":
        raise ValueError("the file is not a JSON object")
    return document


def _unless_only(members: dict[str, Any], text: str) -> str:
    """Empty if the JSON holds nothing but these."""
    return "" if "".join(text.split()) == json.dumps(members, separators=(",", ":")) else text


def _has_entry(document: dict[str, Any], section: str, entry: dict[str, Any]) -> bool:
    servers = document.get(section, {})
    if not isinstance(servers, dict):
        raise ValueError(f'"{section}" does not hold servers by name')
    if servers.get(_NAME, entry) != entry:
        raise Theirs
    return _NAME in servers


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"the file is not valid TOML: {error}") from None


def _marked(text: str) -> tuple[int, int] | None:
    marks = list(re.finditer(rf"^({_BEGIN}|{_END})[ \t]*(?:\r?\n|\Z)", text, re.MULTILINE))
    if marks and [mark[1] for mark in marks] != [_BEGIN, _END]:
        raise ValueError(f"it must have one {_BEGIN} line and then one {_END} line, or neither")
    return (marks[0].start(), marks[1].end()) if marks else None


def _appended(text: str, block: str) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + block).replace("\n", _newline(text))


def _cut(text: str, start: int, end: int) -> str:
    """Without these lines, or the blank line that set them off."""
    before, after = text[:start], text[end:]
    if not after or after.startswith(("\n", "\r\n")):
        before = re.sub(r"(?<=\n)\r?\n\Z", "", before)
    return before + after


def _newline(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
