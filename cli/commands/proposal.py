import sys

from moorline.cli.arguments import Parser
from moorline.cli.call import Call
from moorline.results.render import text


def configure(parser: Parser) -> None:
    validate = parser.command("validate", "check a proposal, storing nothing", _run, "proposal validate notes.json")
    example = "proposal apply notes.json\nproposal apply old-notes.json --allow-unresolved --at 2025-06-01"
    apply = parser.command("apply", "store a proposal, all or nothing", _run, example)
    for command in (validate, apply):
        command.set_defaults(dry_run=command is validate)
        command.add_argument("file", metavar="FILE", help="- is standard input")
        add_write_options(command)


def add_write_options(parser: Parser) -> None:
    parser.flag("--allow-unresolved", "store anchors that do not resolve, without a baseline")
    parser.flag("--skip-duplicates", "match a restatement to the stored claim, rather than creating it")
    parser.add_when("take baselines from")
    parser.add_argument("--batch", metavar="ID", help="add to this batch, so that several writes revoke as one")
    parser.flag("--private", "keep it in this clone, out of .claims/ and exports")


def _run(call: Call) -> None:
    from moorline.memory.write.apply import Options, apply, load_proposal

    given = call.arguments
    document = load_proposal(sys.stdin.buffer if given.file == "-" else call.file(given.file))
    options = Options(
        given.allow_unresolved, given.skip_duplicates, given.at, given.batch, given.dry_run, given.private
    )
    result = apply(call.workspace, document, options)
    call.answer(result, lambda: text.applied(result, dry_run=given.dry_run))
