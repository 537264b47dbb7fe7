from moorline.cli.arguments import Parser
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    parser.runs(_serve, "mcp\n-C path/to/repo mcp")
    parser.set_defaults(one_shot=False)


def _serve(call: Call) -> None:
    from moorline.agents.mcp.server import serve

    serve(call.workspace)
