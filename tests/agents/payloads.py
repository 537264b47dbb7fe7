"""Each agent's side of a hook, with payloads shaped as its vendor documents them."""

import io
import json

from moorline.agents.hooks.run import answer

PATCH = "*** Begin Patch\n*** Update File: {}\n@@\n-a\n+b\n*** End Patch\n"


class Claude:
    name = "claude"
    events = ("SessionStart", "PostToolUse", "Stop")

    def __init__(self, repo, session="one", hook_file=None):
        self.repo, self.session, self.hook_file = repo, session, hook_file or self.name

    def start(self, source="startup"):
        return self.context(self.send(self.common(self.events[0]) | {"source": source}), self.events[0])

    def read(self, file, first=None, last=None, **fields):
        return self.after(*self.reading(str(self.repo.root / file), first, last), **fields)

    def edit(self, file, old, new):
        self.repo.edit(file, old, new)
        return self.after(*self.editing(str(self.repo.root / file)))

    def stop(self, again=False):
        said = self.send(self.common(self.events[2]) | self.stopping(again))
        return said and self.reason(said)

    def after(self, tool, arguments, **fields):
        said = self.send(self.common(self.events[1]) | self.call(tool, arguments) | fields)
        return self.context(said, self.events[1])

    def send(self, payload):
        said = answer(self.hook_file, io.BytesIO(self.encode(payload)), self.repo.root.parent)
        return said and json.loads(said)

    def encode(self, payload):
        return json.dumps(payload).encode()

    def common(self, event):
        return {
            "session_id": self.session,
            "transcript_path": "t",
            "cwd": str(self.repo.root),
            "hook_event_name": event,
        }

    def call(self, tool, arguments):
        return {"tool_name": tool, "tool_input": arguments, "tool_response": {}, "tool_use_id": "1"}

    def reading(self, path, first, last):
        return "Read", {"file_path": path} | ({"offset": first, "limit": last - first + 1} if first else {})

    def editing(self, path):
        return "Edit", {"file_path": path, "old_string": "a", "new_string": "b"}

    def stopping(self, again):
        return {"stop_hook_active": again}

    def context(self, said, event):
        assert not said or said["hookSpecificOutput"]["hookEventName"] == event
        return said and said["hookSpecificOutput"]["additionalContext"]

    def reason(self, said):
        assert said["decision"] == "block"
        return said["reason"]


class Codex(Claude):
    name = "codex"

    def reading(self, path, first, last):
        return "Bash", {"command": f"nl -ba {path} | sed -n '{first},{last}p'" if first else f"cat {path}"}

    def editing(self, path):
        return "apply_patch", {"command": PATCH.format(path.removeprefix(f"{self.repo.root}/"))}


class Gemini(Claude):
    name = "gemini"
    events = ("SessionStart", "AfterTool", "AfterAgent")

    def common(self, event):
        return super().common(event) | {"timestamp": "2026-01-01T00:00:00Z"}

    def reading(self, path, first, last):
        return "read_file", {"file_path": path} | ({"start_line": first, "end_line": last} if first else {})

    def editing(self, path):
        return "replace", {"file_path": path, "old_string": "a", "new_string": "b"}


class Cursor(Claude):
    name = "cursor"
    events = ("sessionStart", "postToolUse", "stop")

    def encode(self, payload):
        return json.dumps(payload).encode("utf-8-sig")

    def common(self, event):
        names = {"conversation_id": self.session, "generation_id": "1", "cursor_version": "2.6"}
        return names | {"hook_event_name": event, "cwd": "", "workspace_roots": [str(self.repo.root)]}

    def editing(self, path):
        return "Write", {"file_path": path, "content": "b"}

    def stopping(self, again):
        return {"status": "completed", "loop_count": int(again)}

    def context(self, said, event):
        return said and said["additional_context"]

    def reason(self, said):
        return said["followup_message"]


class Copilot(Claude):
    """The command line, whose payloads are in snake_case for events that are configured in PascalCase."""

    name = "copilot"

    def common(self, event):
        return super().common(event) | {"timestamp": "2026-01-01T00:00:00Z"}

    def reading(self, path, first, last):
        return "Read", {"path": path} | ({"view_range": [first, last]} if first else {})

    def editing(self, path):
        return "Edit", {"path": path, "old_str": "a", "new_str": "b"}

    def context(self, said, event):
        return said and said["additionalContext"]


class CopilotInCamelCase(Copilot):
    def common(self, event):
        return {"sessionId": self.session, "timestamp": 1767225600000, "cwd": str(self.repo.root)}

    def call(self, tool, arguments):
        if tool == "Edit":
            return {"toolName": "apply_patch", "toolArgs": PATCH.format(arguments["path"])}
        return {"toolName": "view", "toolArgs": json.dumps(arguments)}

    def stopping(self, again):
        return {"stopReason": "end_turn", "stop_hook_active": again}


class VSCode(Copilot):
    context = Claude.context

    def reading(self, path, first, last):
        return "read_file", {"filePath": path, "startLine": first or 1, "endLine": last or 100}

    def editing(self, path):
        return "editFiles", {"files": [path]}

    def reason(self, said):
        return super().reason(said["hookSpecificOutput"])


EVERY_AGENT = (Claude, Codex, Gemini, Cursor, Copilot, CopilotInCamelCase, VSCode)
