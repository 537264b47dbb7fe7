import sys
from collections.abc import Callable

from moorline.base import limits
from moorline.base.reading import parse_json, read_text
from moorline.cli.arguments import Parser, anchors_from
from moorline.cli.call import Call, Exit
from moorline.cli.commands.proposal import add_write_options
from moorline.results.render import text
from moorline.results.writes import Applied, Changed


def configure(parser: Parser) -> None:
    example = 'claim add "fetch tries three times." --anchor net/client.py#Client.fetch'
    add = parser.command("add", "store one claim", _add, example)
    add.add_argument("text", metavar="TEXT")
    add.add_anchors()
    add.add_argument("--id", help="default: made from the text")
    add.add_argument("--kind", help="fact (default), decision, requirement, risk, task, problem, question, ...")
    add.add_argument("--truth", help="code_verified (default with anchors), source_verified or unknown")
    add.add_argument("--about", action="append", metavar="ID", help="a component or flow")
    add.add_argument("--tag", action="append", metavar="TAG")
    add_write_options(add)

    show = _about_one(parser, "show", "judge one claim, and give its history", _show)
    show.flag("--full", "print every hunk, not only those that bear on the claim")

    confirm = _about_one(parser, "confirm", "say that a claim is true of today's code", _confirm, "--seen 5d1c09e2")
    confirm.add_argument("--seen", required=True, metavar="TOKEN", help="the review token of the change that you read")

    revise = _about_one(parser, "revise", "supersede a claim with new wording", _revise, '"fetch tries 8 times."')
    # Not nargs="?", with which argparse refuses a text that follows an option.
    revise.add_argument("text", metavar="TEXT", help="leave it out to change only the anchors").required = False
    revise.add_anchors()
    revise.add_argument("--id", dest="new_id", metavar="NEW_ID", help="default: the old id with a suffix")
    revise.add_argument("--seen", metavar="TOKEN", help="needed to keep the wording and an anchor that has changed")

    retire = _about_one(parser, "retire", "take a claim out of the live graph", _retire, '--reason "Removed."')
    retire.add_argument("--reason", required=True, metavar="WHY")

    example = """claim settle - <<< '[{"id": "claim.retries", "action": "confirm", "seen": "5d1c09e2"}]'"""
    settle = parser.command("settle", "confirm, revise and retire many claims in one batch", _settle, example)
    settle.add_argument("file", metavar="FILE", help="JSON: a list of {id, action, seen, text, anchors, reason}")

    _about_one(parser, "approve", "give a claim full trust, as a person", _approve)

    summary = "say that two claims are not duplicates"
    distinct = _about_one(parser, "distinct", summary, _distinct, "claim.b", id="claim.a")
    distinct.add_argument("other", metavar="ID")

    _about_one(parser, "purge", "delete a claim for good, as for a leaked secret", _purge, id="claim.leak")


def _about_one(
    parser: Parser, name: str, summary: str, run: Callable[[Call], None], example: str = "", id: str = "claim.retries"
) -> Parser:
    """Add a subcommand whose first argument is a claim's id."""
    command = parser.command(name, summary, run, f"claim {name} {id} {example}".rstrip())
    command.add_argument("id", metavar="ID")
    return command


def _add(call: Call) -> None:
    from moorline.memory.write.apply import Options
    from moorline.memory.write.revise import add

    given = call.arguments
    claim = {"id": given.id, "text": given.text, "kind": given.kind, "truth": given.truth, "about": given.about}
    claim |= {"tags": given.tag, "code_anchors": anchors_from(call)}
    options = Options(given.allow_unresolved, given.skip_duplicates, given.at, given.batch, private=given.private)
    _report_new(call, add(call.workspace, claim, options))


def _revise(call: Call) -> None:
    from moorline.memory.write.revise import revise

    given = call.arguments
    anchors = anchors_from(call) or None
    _report_new(call, revise(call.workspace, given.id, given.text, anchors, given.new_id, given.seen))


def _report_new(call: Call, result: Applied) -> None:
    for warning in result.warnings:
        call.terminal.warn(warning)
    [claim] = result.claims
    call.answer({"id": claim.matched or claim.id} | result.to_dict(), lambda: text.applied(result))


def _show(call: Call) -> None:
    from moorline.memory.read.show import show

    claim = show(call.workspace, call.arguments.id, full=call.arguments.full)
    call.answer(claim, lambda: text.shown(claim))


def _confirm(call: Call) -> None:
    from moorline.memory.write.settle import confirm

    _report(call, confirm(call.workspace, call.arguments.id, call.arguments.seen), "confirmed")


def _retire(call: Call) -> None:
    from moorline.memory.write.settle import retire

    _report(call, retire(call.workspace, call.arguments.id, call.arguments.reason), "retired")


def _settle(call: Call) -> Exit:
    from moorline.memory.write.decisions import settle

    file = call.arguments.file
    written = read_text(sys.stdin.buffer if file == "-" else call.file(file), "decision list", limits.PROPOSAL_BYTES)
    result = settle(call.workspace, parse_json(written, "decision list"))
    call.answer(result, lambda: text.settled(result))
    return Exit.FINDING if result.refused else Exit.DONE


def _approve(call: Call) -> None:
    from moorline.memory.write.settle import approve

    _report(call, approve(call.workspace, call.arguments.id), "approved")


def _distinct(call: Call) -> None:
    from moorline.memory.write.settle import distinct

    other = call.arguments.other
    _report(call, distinct(call.workspace, call.arguments.id, other), f"distinct from {other}")


def _purge(call: Call) -> None:
    from moorline.memory.write.purge import purge

    _report(call, purge(call.workspace, call.arguments.id), "purged")


def _report(call: Call, result: Changed, state: str) -> None:
    call.answer(result, lambda: text.changed(result, state))
