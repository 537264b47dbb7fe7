from moorline.cli.arguments import Parser
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    scan = parser.command(
        "scan", "list TODO and FIXME comments, and the files worth reading; writes nothing", _scan, "digest scan --json"
    )
    scan.add_argument("--cursor", metavar="C", help="go on from where an earlier scan stopped")
    parser.command("procedure", "print the steps for an agent to follow", _procedure, "digest procedure")


def _scan(call: Call) -> None:
    from moorline.memory.digest.scan import scan

    found = scan(call.workspace, call.arguments.cursor)
    call.answer(found, found.to_markdown)


def _procedure(call: Call) -> None:
    from moorline.agents.setup.texts import procedure

    call.answer({"procedure": procedure()}, procedure)
