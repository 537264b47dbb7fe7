"""The files that each agent reads, and what goes in them."""

from typing import NamedTuple

from moorline.agents.setup.parts import JsonServer, OwnFile, Part, Section, TomlServer
from moorline.agents.setup.texts import instructions, procedure

_SERVER = {"command": "moorline", "args": ["mcp"]}
# An editor need not start its servers in the project's folder.
_IN_EDITOR = {"type": "stdio", "command": "moorline", "args": ["-C", "${workspaceFolder}", "mcp"]}
_RULE = "description: When to query and update the Moorline project memory\nalwaysApply: true"
_SKILL = (
    "name: moorline-digest\n"
    "description: Fill the Moorline project memory from this repository's documents and TODO comments. "
    "Use when the memory is empty, or when asked to digest the repository."
)


class Agent(NamedTuple):
    parts: tuple[Part, ...]
    next_step: str


def _skill(folder: str) -> OwnFile:
    return OwnFile(f"{folder}/skills/moorline-digest/SKILL.md", _SKILL, procedure())


AGENTS = {
    "claude": Agent(
        (
            JsonServer(".mcp.json", "mcpServers", {"type": "stdio"} | _SERVER, allows_comments=False),
            Section("CLAUDE.md", instructions()),
            _skill(".claude"),
        ),
        "Start Claude Code here, and approve the moorline server when it asks.",
    ),
    "codex": Agent(
        (
            TomlServer(".codex/config.toml", "mcp_servers", _SERVER),
            Section("AGENTS.md", instructions()),
            _skill(".agents"),
        ),
        "Start Codex here. It reads .codex/config.toml once you trust the project.",
    ),
    "cursor": Agent(
        (
            JsonServer(".cursor/mcp.json", "mcpServers", _IN_EDITOR),
            OwnFile(".cursor/rules/moorline.mdc", _RULE, instructions()),
            _skill(".cursor"),
        ),
        "Open this folder in Cursor, and turn the moorline server on in its MCP settings.",
    ),
    "copilot": Agent(
        (
            JsonServer(".vscode/mcp.json", "servers", _IN_EDITOR),
            Section(".github/copilot-instructions.md", instructions()),
            _skill(".github"),
        ),
        "Open this folder in VS Code, and trust the moorline server when it asks.",
    ),
}
