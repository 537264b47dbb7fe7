from moorline.cli.arguments import Parser, path_from
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    parser.runs(_run, "symbols net/client.py\nsymbols net/client.py --canonical Client.fetch")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--canonical",
        nargs="?",
        const="",
        metavar="SYMBOL",
        help="show what the fingerprint of a symbol or the file sees",
    )


def _run(call: Call) -> None:
    from moorline.memory.read.symbols import canonical_form, symbols

    file, symbol = path_from(call, call.arguments.file), call.arguments.canonical
    if symbol is not None:
        form = canonical_form(call.workspace.repository, file, symbol or None)
        call.answer({"canonical": form}, lambda: form)
        return
    found = symbols(call.workspace.repository, file)
    rows = [(f"{span.start_line}-{span.end_line}", span.symbol) for span in found.symbols]
    call.table(
        found, ("Lines", "Symbol"), rows, f"No symbols in {found.file}. Anchor the whole file, or a quote from it."
    )
