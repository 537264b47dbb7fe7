from moorline.cli.arguments import Parser
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    parser.runs(_run, "triage\ntriage --at v2.0")
    parser.add_when()


def _run(call: Call) -> None:
    from moorline.memory.read.triage import triage
    from moorline.results.render.worklist import render

    worklist = triage(call.workspace, at=call.arguments.at)
    call.answer(worklist, lambda: render(worklist))
