from moorline.agents.hooks.dialects import DIALECTS
from moorline.cli.arguments import Parser
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    parser.runs(_setup, "setup claude\nsetup cursor --remove")
    parser.add_argument("agent", metavar="AGENT", choices=tuple(DIALECTS), help="one of %(choices)s")
    parser.flag("--no-hooks", "leave out the hooks that tell the agent of claims as it reads, edits and stops")
    parser.flag("--remove", "take out what setup put in")


def _setup(call: Call) -> None:
    from moorline.agents.setup.wiring import wire

    given = call.arguments
    result = wire(call.workspace.repository, given.agent, remove=given.remove, hooks=not given.no_hooks)
    call.answer(result, result.to_text)
