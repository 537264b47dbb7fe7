"""One call of a hook, from payload to answer. Whatever goes wrong, the agent hears nothing of it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from moorline.agents.hooks.conversation import Conversation
from moorline.agents.hooks.dialects import DIALECTS, EVENT, START, STOP, TEXT
from moorline.agents.hooks.payload import Event, read_event
from moorline.base import limits
from moorline.base.background import Background
from moorline.base.caller import Caller
from moorline.base.errors import MoorlineError
from moorline.base.text import one_line
from moorline.memory.workspace import Workspace
from moorline.store.snapshot.reader import Snapshot

DEADLINE_SECONDS = 8.0
_LOCK_SECONDS = 0.5


def answer(agent: str, payload: BinaryIO, folder: Path) -> str:
    """JSON, or nothing. The work may still be running when this returns, so the process must then end."""
    call = _Call(agent, folder)
    try:
        said = Background(lambda: call.run(payload)).outcome_within(DEADLINE_SECONDS)
        if said is not None:
            return said
        call.note_failure(f"gave up after {DEADLINE_SECONDS:g} s.")
    except MoorlineError as error:
        call.note_failure(str(error))
    except Exception as error:
        call.note_failure(f"{type(error).__name__}: {error}.")
    return ""


class _Call:
    """Its folder is the process's until the payload names one."""

    def __init__(self, agent: str, folder: Path) -> None:
        self._agent = agent
        self._folder = folder

    def run(self, payload: BinaryIO) -> str:
        event = read_event(self._agent, payload)
        if event is None:
            return ""
        self._folder /= _folder_of(event)
        with Caller(_LOCK_SECONDS).served():
            workspace = Workspace(self._folder, one_shot=True)
            text = workspace.read(partial(_say, workspace, event.within(workspace.root, self._folder)))
        if not text:
            return ""
        dialect = DIALECTS[event.agent]
        shape = dialect.go_on if event.moment == STOP else dialect.context
        return msgspec.json.encode(_filled(shape, {TEXT: text, EVENT: dialect.events[event.moment]})).decode()

    def note_failure(self, cause: str) -> None:
        """For `doctor`, and only where there is a store already."""
        from moorline.base.redact import redact

        with suppress(MoorlineError, OSError, ValueError):
            note = f"{self._agent}: {one_line(redact(cause[: limits.CLAIM_CHARS]))}"
            Workspace(self._folder).folder.hook_failure.write_text(note, "utf-8")


def _folder_of(event: Event) -> str:
    """An editor may have several folders open."""
    files = [*event.edited, *(passage.file for passage in event.read)]
    holding = (folder for folder in event.folders if files and files[0].startswith(os.path.join(folder, "")))
    return next(holding, event.folders[0])


def _say(workspace: Workspace, event: Event, snapshot: Snapshot) -> str:
    """Most calls end at a look-up, so each moment imports its work only when there is some."""
    if not snapshot.segments:
        return ""
    conversation = Conversation(workspace, event.conversation)
    if event.moment == START:
        from moorline.agents.hooks.start import on_start

        return on_start(workspace, snapshot, conversation, event)
    if event.moment == STOP:
        from moorline.agents.hooks.breakage import on_stop

        return "" if event.must_stop else on_stop(workspace, snapshot, conversation, event)
    if event.read:
        from moorline.agents.hooks.recall import on_read

        return on_read(workspace, snapshot, conversation, event)
    from moorline.agents.hooks.breakage import on_edit

    return on_edit(workspace, snapshot, conversation, event) if event.edited else ""


def _filled(shape: Mapping[str, Any], values: Mapping[str, str]) -> dict[str, Any]:
    return {
        key: _filled(member, values) if isinstance(member, dict) else values.get(member, member)
        for key, member in shape.items()
    }
