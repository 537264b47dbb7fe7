import datetime
import signal
import sys
import threading

from moorline.cli.arguments import Parser
from moorline.cli.call import Call
from moorline.cli.commands.catch_up import summary


def configure(parser: Parser) -> None:
    parser.runs(_run, "watch\nwatch --once")
    parser.set_defaults(one_shot=False)
    parser.flag("--once", "make one pass and leave")


def _run(call: Call) -> None:
    from moorline.memory.history.catchup import CaughtUp, catch_up
    from moorline.upkeep.watch import watch

    workspace, once = call.workspace, call.arguments.once
    total = CaughtUp()

    def one_pass() -> None:
        nonlocal total
        done = catch_up(workspace)
        total = CaughtUp(total.commits + done.commits, total.events + done.events, done.pin)
        if done.commits and not once:
            print(summary(done), file=sys.stderr, flush=True)

    def daily() -> None:
        from moorline.upkeep.maintenance import maintain

        for stage in maintain(workspace).stages:
            if stage.error:
                call.terminal.warn(f"maintenance stage {stage.name} failed: {stage.error}")

    stop = threading.Event()
    if not once:
        for name in (signal.SIGINT, signal.SIGTERM):
            signal.signal(name, lambda number, frame: _stop(stop))
        print(f"Watching {workspace.root}. Ctrl-C stops it.", file=sys.stderr, flush=True)
    at = workspace.settings().maintenance.daily_at
    schedule = (datetime.time.fromisoformat(at), daily) if at else None
    watch(workspace.repository, one_pass, once=once, stop=stop, reporter=call.terminal, daily=schedule)
    call.answer(total, lambda: summary(total))


def _stop(stop: threading.Event) -> None:
    """The first signal lets the pass end, and a second does not."""
    if stop.is_set():
        raise KeyboardInterrupt
    stop.set()
