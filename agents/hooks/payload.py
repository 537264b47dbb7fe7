"""Reads what an agent sends to a hook."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec

from moorline.agents.hooks.dialects import DIALECTS, EDIT, READ, SHELL, START, STOP, TOOL
from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.reading import read_text

# Copilot's camelCase payloads do not name their event.
_IMPLIED = {"toolName": TOOL, "stopReason": STOP, "source": START}
_PATH_FIELDS = ("file_path", "filePath", "path", "notebook_path", "target_file")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$", re.MULTILINE)


class Passage(NamedTuple):
    """Lines of a file, counted from 1."""

    file: str
    first: int = 1
    last: int = sys.maxsize


class Event(NamedTuple):
    """Paths are as the agent wrote them: absolute, or from the first folder."""

    agent: str
    moment: str
    folders: list[str]
    conversation: str
    # A subagent shares its parent's conversation, but has read nothing of it.
    reader: str
    read: list[Passage]
    edited: list[str]
    # Why it starts, such as "resume" or "compact".
    source: str
    # It is stopping for the second time in a row, or because the user interrupted it.
    must_stop: bool

    def within(self, root: Path, folder: Path) -> "Event":
        """With its paths from the root, less those that are outside it."""
        read = [each._replace(file=file) for each in self.read if (file := _from_root(root, folder, each.file))]
        edited = [file for written in self.edited if (file := _from_root(root, folder, written))]
        return self._replace(read=read, edited=edited)


def _from_root(root: Path, folder: Path, written: str) -> str | None:
    with suppress(ValueError):
        return Path(os.path.realpath(folder / written.replace("\\", "/"))).relative_to(root).as_posix()
    return None


def read_event(agent: str, source: BinaryIO) -> Event | None:
    """None for an event or a tool that is not listened to."""
    payload = _json(read_text(source, "payload", limits.PROPOSAL_BYTES))
    if not isinstance(payload, dict):
        raise InputError("the payload is not a JSON object.")
    agent = next((other for field, other in DIALECTS[agent].borrowers.items() if field in payload), agent)
    moment = _moment(agent, payload)
    read, edited = _files(agent, payload) if moment == TOOL else ([], [])
    if moment is None or (moment == TOOL and not read and not edited):
        return None
    conversation = _text(payload, "conversation_id", "session_id", "sessionId", "transcript_path")
    if not conversation:
        raise InputError("the payload names no session.")
    return Event(
        agent=agent,
        moment=moment,
        folders=_folders(payload),
        conversation=conversation,
        reader=_text(payload, "agent_id"),
        read=read,
        edited=edited,
        source=_text(payload, "source"),
        must_stop=_must_stop(payload),
    )


def _folders(payload: Mapping[str, Any]) -> list[str]:
    named = [payload.get("cwd"), *_list(payload.get("workspace_roots"))]
    return [folder for folder in named if folder and isinstance(folder, str)] or [os.curdir]


def _must_stop(payload: Mapping[str, Any]) -> bool:
    was_continued = bool(payload.get("stop_hook_active") or payload.get("loop_count"))
    return was_continued or payload.get("status") in ("aborted", "error")


def _moment(agent: str, payload: Mapping[str, Any]) -> str | None:
    name = _text(payload, "hook_event_name", "hookEventName").lower()
    if not name:
        return next((moment for field, moment in _IMPLIED.items() if field in payload), None)
    return next((moment for moment, event in DIALECTS[agent].events.items() if event.lower() == name), None)


def _files(agent: str, payload: Mapping[str, Any]) -> tuple[list[Passage], list[str]]:
    """Those that the tool read, and those that it edited."""
    use = DIALECTS[agent].tools.get(_text(payload, "tool_name", "toolName"))
    arguments = _arguments(payload.get("tool_input", payload.get("toolArgs")))
    # One tool of Copilot's both views and edits.
    if use == READ or (use == EDIT and arguments.get("command") == "view"):
        return [Passage(file, *_lines(arguments)) for file in _paths(arguments)], []
    script = _text(arguments, "command", "input", "patch")
    if use == EDIT:
        return [], [*_paths(arguments), *_PATCHED.findall(script)]
    if use == SHELL:
        from moorline.agents.hooks.shell import printed

        patched = _PATCHED.findall(script)
        return [] if patched else [Passage(*passage) for passage in printed(script)], patched
    return [], []


def _arguments(given: object) -> Mapping[str, Any]:
    """An object, the JSON of one, or the bare text of a patch."""
    parsed = _json(given) if isinstance(given, str) else given
    return parsed if isinstance(parsed, dict) else {"input": given}


def _paths(arguments: Mapping[str, Any]) -> Iterator[str]:
    if path := _text(arguments, *_PATH_FIELDS):
        yield path
    for member in (*_list(arguments.get("files")), *_list(arguments.get("replacements"))):
        if isinstance(member, str):
            yield member
        elif isinstance(member, dict) and (path := _text(member, *_PATH_FIELDS)):
            yield path


def _lines(arguments: Mapping[str, Any]) -> tuple[int, int]:
    start, end, *_ = [*_list(arguments.get("view_range")), None, None]
    first = _count(start, *map(arguments.get, ("offset", "start_line", "startLine"))) or 1
    last = _count(end, *map(arguments.get, ("end_line", "endLine")))
    limit = _count(arguments.get("limit"))
    return first, last or (first + limit - 1 if limit else sys.maxsize)


def _json(text: str) -> object:
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text)
    return None


def _text(fields: Mapping[str, Any], *names: str) -> str:
    return next((value for value in map(fields.get, names) if value and isinstance(value, str)), "")


def _count(*values: object) -> int | None:
    return next((value for value in values if isinstance(value, int) and value > 0), None)


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
