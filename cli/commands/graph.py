import sys
from pathlib import Path

from msgspec.structs import replace

from moorline.base.errors import InputError, Refused
from moorline.base.text import plural
from moorline.cli.arguments import Parser, path_from
from moorline.cli.call import Call, Exit


def configure(parser: Parser) -> None:
    example = 'graph context "how do retries work"\ngraph context --file net/client.py --budget 800'
    context = parser.command("context", "rank claims for a task, and quarantine the stale ones", _context, example)
    context.add_argument("query", nargs="*", metavar="QUERY", help="the task or question, as plain text")
    context.add_argument("--limit", type=int, metavar="N", help="the top N, rather than an adaptive cut")
    context.add_argument("--budget", type=int, metavar="TOKENS", help="trim diffs, then the lowest ranks, to fit")
    context.add_argument("--file", action="append", default=[], metavar="PATH", help="only claims that cite PATH")
    context.add_when()
    context.flag("--strict", "exit 75 if the packet holds a stale, partial or suspect claim, or its drift is suspect")
    context.flag("--quiet", "print no warnings or progress")

    example = "graph audit\ngraph audit --base origin/main --format github"
    audit = parser.command("audit", "judge every claim; exit 1 if any is stale", _audit, example)
    audit.add_argument("what", nargs="?", choices=["anchors"], help="the same as leaving it out")
    audit.add_when()
    audit.add_argument("--base", metavar="REV", help="only the claims broken, added or settled since REV")
    audit.add_argument("--impact", choices=["low", "medium", "high"], help="fail only on claims at or above this")
    audit.flag("--tracked", "leave out files that were never added to git, as a commit would")
    formats = "github annotates a pull request, and markdown is for its job summary"
    audit.add_argument("--format", choices=["text", "github", "markdown"], default="text", help=formats)

    parser.command("read", "print the live graph", _read, "graph read --json")
    export = parser.command("export", "write the whole graph as JSON Lines", _export, "graph export claims.jsonl")
    export.add_argument("file", metavar="FILE", help="- is standard output")
    merge = parser.command("import", "merge an export into the store", _import, "graph import claims.jsonl")
    merge.add_argument("file", metavar="FILE", help="- is standard input")

    example = "graph view --serve\ngraph view --out review.html --no-open"
    view = parser.command("view", "review claims in a browser", _view, example)
    delivery = view.add_mutually_exclusive_group()
    delivery.add_argument("--serve", action="store_true", help="serve the page on 127.0.0.1, to settle claims in it")
    delivery.add_argument("--out", metavar="FILE", help="where to write the offline page (default: beside the store)")
    view.add_argument("--port", type=int, metavar="N", help="with --serve (default: any that is free)")
    view.flag("--no-open", "do not open a browser")


def _context(call: Call) -> int:
    from moorline.memory.read.context import context

    given, workspace = call.arguments, call.workspace
    files = [path_from(call, file) for file in given.file]
    try:
        packet = context(
            workspace, " ".join(given.query), limit=given.limit, budget=given.budget, files=files, at=given.at
        )
    except Refused as refusal:
        return call.fail([str(refusal)], Exit.STALE)
    if packet.drift.note:
        call.terminal.warn(packet.drift.note)
    call.answer(packet, packet.to_markdown)
    return Exit.STALE if not packet.passed and (given.strict or workspace.settings().staleness.strict) else Exit.DONE


def _audit(call: Call) -> int:
    from moorline.memory.read.audit import audit
    from moorline.results.render import job_summary
    from moorline.results.render.audit import annotations, text

    given = call.arguments
    result = audit(call.workspace, at=given.at, base=given.base, impact=given.impact, tracked=given.tracked)
    render = {"text": text, "github": annotations, "markdown": job_summary.render}[given.format]
    call.answer(result, lambda: render(result))
    return Exit.DONE if result.passed else Exit.FINDING


def _read(call: Call) -> None:
    from moorline.memory.read.show import read_graph
    from moorline.results.render.markdown import code, inline

    graph = read_graph(call.workspace)

    def text() -> str:
        sections = {
            "Components": [f"{code(item['id'])}: {inline(item['name'])}" for item in graph.components],
            "Flows": [f"{code(item['id'])}: {inline(item['name'])}" for item in graph.flows],
            "Claims": [f"{code(item['id'])}: {inline(item['text'])}" for item in graph.claims],
            "Sources": [f"{code(item['id'])}: {inline(item['title'] or item['ref'])}" for item in graph.sources],
            "Edges": [f"{code(item['from'])} {item['kind']} {code(item['to'])}" for item in graph.edges],
        }
        return "\n\n".join("\n- ".join([f"## {title}", *(lines or ["None."])]) for title, lines in sections.items())

    call.answer(graph, text)


def _export(call: Call) -> None:
    from moorline.memory.write.exchange import export, exported_bytes

    if call.arguments.file == "-":
        call.out.buffer.write(exported_bytes(call.workspace))
        return
    result = export(call.workspace, call.file(call.arguments.file))
    result = replace(result, file=str(Path(call.arguments.file)))
    call.answer(result, lambda: f"Wrote {plural(result.records, 'record')} to {result.file}.")


def _import(call: Call) -> None:
    from moorline.memory.write.exchange import import_

    result = import_(call.workspace, sys.stdin.buffer if call.arguments.file == "-" else call.file(call.arguments.file))
    purged = f", and purged {result.purged:,}" if result.purged else ""
    done = f"Imported {plural(result.records, 'record')} with {plural(result.claims, 'new claim')}{purged}."
    call.answer(result, lambda: done if result.records else "Nothing new.")


def _view(call: Call) -> None:
    if call.arguments.serve:
        from moorline.cli.view.served import serve

        serve(call)
    elif call.arguments.port is not None:
        raise InputError("--port needs --serve.")
    else:
        from moorline.cli.view import view

        view(call)
