"""Serves the tools and the digest prompt over standard input and output."""

import asyncio
import signal
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from moorline.agents.mcp import arguments
from moorline.agents.mcp.roots import Roots
from moorline.agents.mcp.tools import ROOT, TOOLS, Tool, signed
from moorline.agents.setup.texts import instructions, procedure
from moorline.base.errors import InputError, MoorlineError, did_you_mean, problems_of
from moorline.base.text import printable
from moorline.base.version import VERSION
from moorline.memory.workspace import Workspace

_PROMPT = types.Prompt(name="digest", description="Fill the memory from this repository's documents and comments.")
# A remedy's advice names a command, which an agent may have no shell to run.
_IN_TOOLS = {
    "show": "`context` and `triage` also show the current review token.",
    "revise": "The `revise` tool takes the same `id`, `text` and `anchors`.",
}


def serve(home: Workspace) -> None:
    # A thread that waits on standard input cannot be cancelled, and every write is safe against a sudden end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    roots = Roots(home)
    try:
        asyncio.run(_serve(build(roots)))
    except* BrokenPipeError:
        pass
    finally:
        roots.close()


async def _serve(server: Server[Any]) -> None:
    # The transport moves the protocol to descriptors that no child inherits, and points descriptor 1 at stderr.
    async with stdio_server() as (requests, replies):
        # What Python buffered would otherwise be flushed once the descriptor is back.
        with redirect_stdout(sys.stderr):
            await server.run(requests, replies, server.create_initialization_options())


def build(roots: Roots) -> Server[Any]:
    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(name, tool) for name, tool in TOOLS.items()])

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        text, failed = await asyncio.to_thread(_call, roots, params.name, params.arguments or {})
        return types.CallToolResult(content=[types.TextContent(type="text", text=printable(text))], is_error=failed)

    async def list_prompts(context: object, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_PROMPT])

    async def get_prompt(context: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != _PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f'No such prompt. The only one is "{_PROMPT.name}".')
        message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=procedure()))
        return types.GetPromptResult(description=_PROMPT.description, messages=[message])

    return Server(
        "moorline",
        version=VERSION,
        instructions=instructions(),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


def _described(name: str, tool: Tool) -> types.Tool:
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema=arguments.schema(tool.arguments | {"root": ROOT}),
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes, destructive_hint=False, open_world_hint=False
        ),
    )


def _call(roots: Roots, name: str, given: Mapping[str, Any]) -> tuple[str, bool]:
    """The answer, and whether it is an error."""
    workspace = None
    try:
        if name not in TOOLS:
            raise InputError(f"no such tool.{did_you_mean(name, TOOLS)} The tools are {', '.join(TOOLS)}.")
        values = arguments.read(TOOLS[name].arguments | {"root": ROOT}, given)
        workspace = roots.workspace(values.pop("root", ""))
        return TOOLS[name].run(workspace, **values), False
    except InputError as error:
        lines = _refusal(error)
    except (MoorlineError, OSError) as error:
        lines = [f"The call was right, but it failed: {error}", "If it fails again, run `moorline doctor`."]
    text = "\n".join(lines)
    return signed(workspace, text) if workspace else text, True


def _refusal(error: InputError) -> list[str]:
    problems = problems_of(error)
    remedies = {problem.remedy.operation for problem in problems if problem.remedy}
    hints = [hint for operation, hint in _IN_TOOLS.items() if operation in remedies]
    return ["Nothing was done. Correct this and call again:", *(f"- {problem}" for problem in problems), *hints]
