"""Gemini CLI: its settings, and the model's turns in its API."""

import json
from pathlib import Path
from typing import Any

ARGUMENTS = ("--yolo", "--model", "gemini-2.5-flash", "--prompt")
_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    # It would download ripgrep.
    "tools": {"useRipgrep": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


def configure(home: Path, root: Path, address: str) -> dict[str, str]:
    """Gives the variables that it needs."""
    (home / ".gemini").mkdir()
    (home / ".gemini" / "settings.json").write_text(json.dumps(_SETTINGS), "utf-8")
    (home / ".gemini" / "trustedFolders.json").write_text(json.dumps({str(root): "TRUST_FOLDER"}), "utf-8")
    return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": address}


def read(file: str) -> list[dict[str, Any]]:
    return _call("read_file", file_path=file)


def edit(file: str, old: str, new: str) -> list[dict[str, Any]]:
    return _call("replace", file_path=file, instruction="Change it.", old_string=old, new_string=new)


def shell(command: str) -> list[dict[str, Any]]:
    return _call("run_shell_command", command=command)


def settle(decisions: list[dict[str, str]]) -> list[dict[str, Any]]:
    return _call("mcp_moorline_settle", decisions=decisions)


def say(text: str) -> list[dict[str, Any]]:
    return _turn({"text": text})


def _call(name: str, **arguments: object) -> list[dict[str, Any]]:
    return _turn({"functionCall": {"name": name, "args": arguments}})


def _turn(part: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
