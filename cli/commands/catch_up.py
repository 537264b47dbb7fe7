from typing import TYPE_CHECKING

from moorline.base.text import plural
from moorline.cli.arguments import Parser
from moorline.cli.call import Call

if TYPE_CHECKING:
    from moorline.memory.history.catchup import CaughtUp


def configure(parser: Parser) -> None:
    parser.runs(_run, "catch-up\ncatch-up --since 2025-01-01")
    parser.set_defaults(one_shot=False)
    parser.add_argument("--since", metavar="WHEN", help="replay from an earlier git revision or ISO date")
    parser.flag("--no-wait", "leave at once if another catch-up is running")
    parser.flag("--quiet", "print nothing but errors")


def _run(call: Call) -> None:
    from moorline.memory.history.catchup import catch_up

    done = catch_up(call.workspace, since=call.arguments.since, wait=not call.arguments.no_wait)
    call.answer(done, lambda: "" if call.arguments.quiet else summary(done))


def summary(done: "CaughtUp") -> str:
    if not done.complete:
        return "Another catch-up is running."
    if done.pin is None:
        return "There are no commits to process."
    return f"Processed {plural(done.commits, 'commit')} with {plural(done.events, 'event')}. Pinned at {done.pin[:7]}."
