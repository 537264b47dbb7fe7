"""Codex: its settings, and the model's turns in the Responses API."""

import json
import os
from pathlib import Path
from typing import Any

# A person trusts hooks in a dialogue. The only ones here are those that setup has just written.
ARGUMENTS = ("exec", "--strict-config", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write")
_SETTINGS = """\
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", trace_exporter = "none", metrics_exporter = "none" }}
features.plugins = false
features.apps = false
features.daemon_auto_start = false
features.daemon_updates = false
features.in_app_updates = false
model_providers.scripted = {{ name = "Scripted", base_url = "{address}", env_key = "DUMMY_KEY" }}
projects."{root}".trust_level = "trusted"
mcp_servers.moorline = {{ command = "moorline", default_tools_approval_mode = "approve" }}
"""


def configure(home: Path, root: Path, address: str) -> dict[str, str]:
    """Gives the variables that it needs."""
    (home / ".codex").mkdir()
    (home / ".codex" / "config.toml").write_text(_SETTINGS.format(address=address, root=root), "utf-8")
    return {"DUMMY_KEY": "dummy"}


def read(file: str) -> list[dict[str, Any]]:
    return shell(f"sed -n '1,200p' {file}")


def edit(file: str, old: str, new: str) -> list[dict[str, Any]]:
    patch = f"*** Begin Patch\n*** Update File: {file}\n@@\n-{old}\n+{new}\n*** End Patch\n"
    return _call(type="custom_tool_call", name="apply_patch", input=patch)


def shell(command: str) -> list[dict[str, Any]]:
    return _call(type="function_call", name="exec_command", arguments=json.dumps({"cmd": command}))


def settle(decisions: list[dict[str, str]]) -> list[dict[str, Any]]:
    arguments = json.dumps({"decisions": decisions})
    return _call(type="function_call", namespace="mcp__moorline", name="settle", arguments=arguments)


def say(text: str) -> list[dict[str, Any]]:
    return _turn({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})


def _call(**item: str) -> list[dict[str, Any]]:
    return _turn(item | {"call_id": os.urandom(4).hex()})


def _turn(item: dict[str, Any]) -> list[dict[str, Any]]:
    done = {"type": "response.completed", "response": {"id": os.urandom(4).hex()}}
    return [{"type": "response.output_item.done", "item": item}, done]
