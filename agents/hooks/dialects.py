"""How each agent calls a hook and reads its answer. An agent is one entry of `DIALECTS`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

START, TOOL, STOP = "start", "tool", "stop"
READ, EDIT, SHELL = "read", "edit", "shell"
# In an answer's shape, these stand for what is said, and for the agent's name of the event.
TEXT, EVENT = "<text>", "<event>"

_CONTEXT = {"hookSpecificOutput": {"hookEventName": EVENT, "additionalContext": TEXT}}
_GO_ON = {"decision": "block", "reason": TEXT}
_CLAUDE_EVENTS = {START: "SessionStart", TOOL: "PostToolUse", STOP: "Stop"}


class Dialect(NamedTuple):
    events: Mapping[str, str]
    # What each tool does, by its name. Calls of other tools are not listened to.
    tools: Mapping[str, str]
    # The shapes that add to the model's context, and that keep it from stopping.
    context: Mapping[str, Any] = _CONTEXT
    go_on: Mapping[str, Any] = _GO_ON
    # Other agents that also run this one's hooks, each by a field that only its payloads have.
    borrowers: Mapping[str, str] = {}


def _tools(read: str = "", edit: str = "", shell: str = "") -> dict[str, str]:
    return {name: use for use, names in ((READ, read), (EDIT, edit), (SHELL, shell)) for name in names.split()}


DIALECTS = {
    "claude": Dialect(
        _CLAUDE_EVENTS,
        _tools(read="Read", edit="Edit MultiEdit Write NotebookEdit"),
        borrowers={"cursor_version": "cursor", "conversation_id": "cursor", "timestamp": "copilot"},
    ),
    # It has no tool for reading, and uses the shell.
    "codex": Dialect(_CLAUDE_EVENTS, _tools(edit="apply_patch", shell="Bash")),
    "gemini": Dialect(
        {START: "SessionStart", TOOL: "AfterTool", STOP: "AfterAgent"},
        _tools(read="read_file", edit="replace write_file"),
    ),
    "cursor": Dialect(
        {START: "sessionStart", TOOL: "postToolUse", STOP: "stop"},
        _tools(read="Read", edit="Write Delete"),
        context={"additional_context": TEXT},
        go_on={"followup_message": TEXT},
    ),
    # The command line and VS Code read the same hook file, but differ in their tools and in where they look for
    # an answer. Each ignores the other's fields.
    "copilot": Dialect(
        _CLAUDE_EVENTS,
        _tools(
            read="view Read read_file",
            edit="edit create apply_patch str_replace_editor Edit Write editFiles create_file insert_edit_into_file "
            "replace_string_in_file multi_replace_string_in_file",
        ),
        context={"additionalContext": TEXT} | _CONTEXT,
        go_on=_GO_ON | {"hookSpecificOutput": {"hookEventName": EVENT} | _GO_ON},
    ),
}
