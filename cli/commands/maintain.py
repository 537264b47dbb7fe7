from typing import TYPE_CHECKING

from moorline.base.text import one_line
from moorline.cli.arguments import Parser
from moorline.cli.call import Call, Exit

if TYPE_CHECKING:
    from moorline.upkeep.maintenance import Report, StageReport

_MOST_DETAILS = 20


def configure(parser: Parser) -> None:
    parser.runs(_run, "maintain --dry-run\nmaintain\nmaintain --stage fold")
    parser.set_defaults(one_shot=False)
    parser.flag("--dry-run", "show what would change, and change nothing")
    parser.add_argument(
        "--stage",
        metavar="NAME",
        help="run one of catch-up, expire, repair, fold, decay, demote, orphans, evict, queue, snapshot, audit",
    )


def _run(call: Call) -> int:
    from moorline.upkeep.maintenance import maintain

    report = maintain(call.workspace, dry_run=call.arguments.dry_run, stage=call.arguments.stage)
    call.answer(report, lambda: _text(report))
    return Exit.FINDING if report.damaged else Exit.DONE


def _text(report: "Report") -> str:
    if not report.stages:
        return "There is no store yet, so there is nothing to maintain."
    width = max(len(stage.name) for stage in report.stages)
    lines = []
    for stage in report.stages:
        lines.append(f"{stage.name:{width}}  {_outcome(stage, report.dry_run)}")
        shown = stage.details[:_MOST_DETAILS]
        lines += ["  " + one_line(f"{detail.id}: {detail.what}" if detail.id else detail.what) for detail in shown]
        if more := len(stage.details) - len(shown):
            lines.append(f"  and {more} more, which --json lists")
    if report.dry_run:
        lines.append("This was a dry run, so nothing was changed.")
    elif report.batch:
        lines.append(f"To undo it: moorline batch revoke {report.batch}")
    return "\n".join(lines)


def _outcome(stage: "StageReport", dry_run: bool) -> str:
    parts = [
        f"{stage.changed} {'to change' if dry_run else 'changed'}" if stage.changed else None,
        stage.skipped and f"skipped: {stage.skipped}",
        stage.error and f"failed: {stage.error}",
    ]
    return one_line("; ".join(filter(None, parts))) or "ok"
