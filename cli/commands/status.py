from datetime import UTC, datetime
from typing import TYPE_CHECKING

from moorline.base.text import one_line, plural
from moorline.cli.arguments import Parser
from moorline.cli.call import Call

if TYPE_CHECKING:
    from moorline.results.status import Standing


def configure(parser: Parser) -> None:
    parser.runs(_run, "status --verbose")
    parser.flag("--verbose", "list the unprocessed commits and the anchored files that they touch")


def _run(call: Call) -> None:
    from moorline.memory.read.status import status

    standing = status(call.workspace, verbose=call.arguments.verbose)
    call.answer(standing, lambda: _text(standing))


def _text(standing: "Standing") -> str:
    drift = standing.drift
    facts = [f"pinned at {drift.pin[:7]}"] if drift.pin else []
    if drift.behind:
        facts.append(f"{plural(drift.behind, 'commit')} behind")
    if drift.oldest:
        facts.append(f"the oldest {_age(drift.oldest)} old")
    if drift.ahead:
        facts.append(f"{plural(drift.ahead, 'commit')} ahead")
    lines = [f"{drift.state}{': ' if facts else ''}{', '.join(facts)}. {drift.advice}"]
    for commit in standing.commits or ():
        lines += [f"{commit.commit[:7]} {one_line(commit.subject)}", *(f"  {file}" for file in commit.anchored_files)]
    return "\n".join(lines)


def _age(moment: str) -> str:
    seconds = max(0, int((datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()))
    units = (("day", 86400), ("hour", 3600), ("minute", 60))
    return next((plural(seconds // size, unit) for unit, size in units if seconds >= size), plural(seconds, "second"))
