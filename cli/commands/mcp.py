import os
from contextlib import closing
from pathlib import Path

from moorline.cli.arguments import Parser
from moorline.cli.call import Call
from moorline.git.layout import discover


def configure(parser: Parser) -> None:
    parser.runs(_serve, "mcp\n-C path/to/repo mcp")


def _serve(call: Call) -> None:
    from moorline.agents.mcp.server import serve
    from moorline.memory.workspace import Workspace

    with closing(Workspace(_project(call), call.terminal)) as workspace:
        serve(workspace)


def _project(call: Call) -> Path:
    """Claude Code names the project, and does not promise to start its servers there."""
    named = os.environ.get("CLAUDE_PROJECT_DIR", "")
    if call.arguments.folder or not os.path.isdir(named):
        return call.folder
    _, layout = discover(call.folder)
    return call.folder if layout else Path(named)
