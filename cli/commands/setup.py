from moorline.cli.arguments import Parser
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    parser.runs(_setup, "setup claude\nsetup cursor --remove")
    parser.add_argument(
        "agent", metavar="AGENT", choices=("claude", "codex", "cursor", "copilot"), help="one of %(choices)s"
    )
    parser.flag("--remove", "take out what setup put in")


def _setup(call: Call) -> None:
    from moorline.agents.setup.wiring import wire

    result = wire(call.workspace.repository, call.arguments.agent, remove=call.arguments.remove)
    call.answer(result, result.to_text)
