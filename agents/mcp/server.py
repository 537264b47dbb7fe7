"""Serves the tools and the digest prompt over standard input and output."""

import asyncio
import signal
import sys
from collections.abc import Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from moorline.agents.mcp import arguments
from moorline.agents.mcp.roots import Roots
from moorline.agents.mcp.tools import ROOT, TOOLS, Declined, Tool, signed
from moorline.agents.setup.placement import has_instructions
from moorline.agents.setup.texts import instructions, procedure
from moorline.base.caller import Caller
from moorline.base.errors import InputError, MoorlineError, did_you_mean, problems_of
from moorline.base.text import printable
from moorline.base.version import VERSION
from moorline.memory.workspace import Workspace

_PROMPT = types.Prompt(name="digest", description="Fill the memory from this repository's documents and comments.")
# Clients add a server's instructions to those of the project's files.
_IN_BRIEF = "Project memory: notes on this repository, checked against its code. Call `context` before a task."
# Codex gives up on a tool after 60 seconds. A write that was still waiting for the lock must not happen after that.
_PATIENCE_SECONDS = 45
# A remedy's advice names a command, which an agent may have no shell to run.
_IN_TOOLS = {
    "show": "The `show` tool gives the change and its review token, as `context` and `triage` do.",
    "revise": "The `revise` tool takes the same `id`, `text`, `anchors` and `seen`.",
}


def serve(home: Workspace) -> None:
    # A thread that waits on standard input cannot be cancelled, and every write is safe against a sudden end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    roots = Roots(home)
    # With a pool of our own, leaving does not wait for calls that nobody wants any more, as asyncio's would.
    threads = ThreadPoolExecutor()
    try:
        asyncio.run(_serve(build(roots, threads)))
    except* BrokenPipeError:
        pass
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        roots.close()


async def _serve(server: Server[Any]) -> None:
    # The transport moves the protocol to descriptors that no child inherits, and points descriptor 1 at stderr.
    async with stdio_server() as (requests, replies):
        # What Python buffered would otherwise be flushed once the descriptor is back.
        with redirect_stdout(sys.stderr):
            await server.run(requests, replies, server.create_initialization_options())


def build(roots: Roots, threads: Executor | None = None) -> Server[Any]:
    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(name, tool) for name, tool in TOOLS.items()])

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            hint = did_you_mean(params.name, TOOLS)
            raise MCPError(types.INVALID_PARAMS, f"No such tool.{hint} The tools are {', '.join(TOOLS)}.")
        caller = Caller(_PATIENCE_SECONDS)
        call = partial(_call, roots, caller, TOOLS[params.name], params.arguments or {})
        try:
            text, failed = await asyncio.get_running_loop().run_in_executor(threads, call)
        except asyncio.CancelledError:
            caller.cancel()
            raise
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
        instructions=_IN_BRIEF if has_instructions(roots.home.repository) else instructions(),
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
            read_only_hint=not tool.writes, destructive_hint=tool.replaces, open_world_hint=False
        ),
    )


def _call(roots: Roots, caller: Caller, tool: Tool, given: Mapping[str, Any]) -> tuple[str, bool]:
    """The answer, and whether it is an error."""
    workspace = None
    try:
        values = arguments.read(tool.arguments | {"root": ROOT}, given)
        workspace = roots.workspace(values.pop("root", ""))
        with caller.served():
            return tool.run(workspace, **values), False
    except Declined as declined:
        return str(declined), True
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
