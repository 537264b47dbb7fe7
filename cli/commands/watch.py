import datetime
import signal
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
    from moorline.upkeep.maintenance import maintain
    from moorline.upkeep.watch import Job, watch

    workspace, once = call.workspace, call.arguments.once
    total = CaughtUp()

    def one_pass() -> None:
        nonlocal total
        done = catch_up(workspace)
        total = CaughtUp(total.commits + done.commits, total.events + done.events, done.pin)
        if done.commits and not once:
            call.terminal.note(summary(done))

    def daily() -> None:
        for stage in maintain(workspace).stages:
            if stage.error:
                call.terminal.warn(f"maintenance stage {stage.name} failed: {stage.error}")

    jobs = [Job("catch-up", one_pass)]
    if at := workspace.settings().maintenance.daily_at:
        jobs.append(Job("maintenance", daily, datetime.time.fromisoformat(at)))
    if once:
        one_pass()
    else:
        stop = threading.Event()
        for name in (signal.SIGINT, signal.SIGTERM):
            signal.signal(name, lambda number, frame: _stop(stop))
        call.terminal.note(f"Watching {workspace.root}. Ctrl-C stops it.")
        watch(workspace.repository, jobs, stop=stop, reporter=call.terminal)
    call.answer(total, lambda: summary(total))


def _stop(stop: threading.Event) -> None:
    """The first signal lets the pass end, and a second does not."""
    if stop.is_set():
        raise KeyboardInterrupt
    stop.set()
