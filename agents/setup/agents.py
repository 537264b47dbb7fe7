"""The files that each agent reads, and what goes in them."""

from typing import Any, NamedTuple

from moorline.agents.hooks.dialects import DIALECTS, TOOL
from moorline.agents.setup.parts import JsonHooks, JsonServer, Part, TomlServer

_SERVER = {"command": "moorline", "args": ["mcp"]}
# An editor need not start its servers in the project's folder.
_IN_EDITOR = {"type": "stdio", "command": "moorline", "args": ["-C", "${workspaceFolder}", "mcp"]}
_SHARED_SERVER = JsonServer(".mcp.json", "mcpServers", {"type": "stdio"} | _SERVER, allows_comments=False)
# Codex passes a server few variables but those that it is told to.
_VARIABLES = [
    *("MOORLINE_CACHE", "MOORLINE_EMBEDDER", "MOORLINE_PARSER", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"),
    *("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"),
    *("HF_ENDPOINT", "HF_TOKEN", "HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"),
]
# Longer than the hook's own deadline, so that it ends by itself, in silence.
_HOOK_SECONDS = 15


class Agent(NamedTuple):
    server: Part
    hooks: Part
    # The folders that it loads skills from. The first is its own.
    skills: tuple[str, ...]
    next_step: str
    # What an earlier release wrote instead.
    superseded: tuple[Part, ...] = ()


def _command(agent: str) -> str:
    """A teammate may lack Moorline, or have a release without `hook`. Some agents take either failure for a veto."""
    return f"moorline hook {agent} 2>/dev/null || true"


def _entries(agent: str, entry: dict[str, Any]) -> dict[str, dict[str, Any]]:
    dialect = DIALECTS[agent]
    matcher = {"matcher": "|".join(dialect.tools)}
    return {event: (matcher if moment == TOOL else {}) | entry for moment, event in dialect.events.items()}


def _grouped(agent: str, timeout: int = _HOOK_SECONDS) -> dict[str, dict[str, Any]]:
    return _entries(agent, {"hooks": [{"type": "command", "command": _command(agent), "timeout": timeout}]})


_COPILOT_HOOK = {
    "type": "command",
    "bash": _command("copilot"),
    "powershell": "try { moorline hook copilot 2>$null } catch {}; exit 0",
    "timeoutSec": _HOOK_SECONDS,
}

# Those that read the fewest of the others' files come first, which is the order in which shared texts are placed.
AGENTS = {
    "codex": Agent(
        TomlServer(".codex/config.toml", "mcp_servers", _SERVER | {"env_vars": _VARIABLES}),
        JsonHooks(".codex/hooks.json", _grouped("codex"), {}, allows_comments=False),
        (".agents",),
        "Start Codex here. It reads .codex/ once you trust the project; hooks are trusted apart, in /hooks.",
        superseded=(TomlServer(".codex/config.toml", "mcp_servers", _SERVER),),
    ),
    "claude": Agent(
        _SHARED_SERVER,
        JsonHooks(".claude/settings.json", _grouped("claude"), {}, allows_comments=False),
        (".claude",),
        "Start Claude Code here, and approve the moorline server when it asks.",
    ),
    "gemini": Agent(
        JsonServer(".gemini/settings.json", "mcpServers", _SERVER),
        JsonHooks(".gemini/settings.json", _grouped("gemini", timeout=_HOOK_SECONDS * 1000), {}),
        (".gemini", ".agents"),
        "Start Gemini CLI here. It reads .gemini/ once you trust the folder.",
    ),
    "cursor": Agent(
        JsonServer(".cursor/mcp.json", "mcpServers", _IN_EDITOR),
        JsonHooks(
            ".cursor/hooks.json",
            _entries("cursor", {"command": _command("cursor"), "timeout": _HOOK_SECONDS}),
            {"version": 1},
        ),
        (".cursor", ".agents", ".claude"),
        "Open this folder in Cursor, and turn the moorline server on in its MCP settings.",
    ),
    "copilot": Agent(
        _SHARED_SERVER,
        JsonHooks(".github/hooks/moorline.json", _entries("copilot", _COPILOT_HOOK), {"version": 1}),
        (".github", ".agents", ".claude"),
        "Open this folder in VS Code or Copilot CLI, and trust the moorline server when it asks.",
        superseded=(JsonServer(".vscode/mcp.json", "servers", _IN_EDITOR),),
    ),
}
