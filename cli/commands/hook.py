import sys

from moorline.agents.hooks.dialects import DIALECTS
from moorline.cli.arguments import Parser
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    parser.runs(_hook, "hook claude < payload.json")
    parser.add_argument("agent", metavar="AGENT", choices=tuple(DIALECTS), help="one of %(choices)s")


def _hook(call: Call) -> None:
    from moorline.agents.hooks.run import answer

    call.out.write(answer(call.arguments.agent, sys.stdin.buffer, call.folder))
