"""The findings of `docs check`, as a linter's lines and as annotations for a pull request."""

from moorline.base.text import one_line, plural
from moorline.freshness.verdicts import UNCOMMITTED
from moorline.results.docs import Dead, DocsCheck, Review
from moorline.results.render.github import annotation
from moorline.results.render.markdown import dependency_place, describe, place


def lines(result: DocsCheck, limit: int | None = None) -> str:
    found = [(each.file, each.line, dead_message(each)) for each in result.dead]
    found += [(each.file, each.line, f"fixed `{each.reference}`, now `{each.suggestion}`") for each in result.fixed]
    found += [(each.file, each.line, review_message(each)) for each in result.review]
    found.sort(key=lambda finding: finding[:2])
    listed = [f"{one_line(file)}:{line}: {message}" for file, line, message in found[:limit]]
    if len(found) > len(listed):
        listed.append(f"{len(found) - len(listed):,} more are not listed.")
    return "\n".join([*listed, summary(result)])


def annotations(result: DocsCheck) -> str:
    found = [annotation("error", each.file, each.line, "Dead reference", dead_message(each)) for each in result.dead]
    found += [annotation("warning", each.file, each.line, "To review", review_message(each)) for each in result.review]
    return "\n".join([*found, summary(result)])


def dead_message(dead: Dead) -> str:
    message = f"dead {dead.kind} `{dead.reference}`"
    if dead.commit:
        message += (
            ", removed in an uncommitted change" if dead.commit == UNCOMMITTED else f", removed in {dead.commit[:7]}"
        )
    if dead.suggestion:
        message += f"; try `{dead.suggestion}`"
    return one_line(message)


def review_message(review: Review) -> str:
    """The reason, then the statement and each change that bears on it, indented."""
    lines = [f"review: {one_line(review.impact.reason)}", f"    > {one_line(review.statement)}"]
    changes = [(f"{place(anchor)}: {describe(anchor)}", anchor.diff) for anchor in review.anchors]
    changes += [(dependency_place(dependency), dependency.diff) for dependency in review.dependencies]
    for heading, diff in changes:
        if diff:
            lines += [f"    {one_line(heading)}", *(f"    {line}" for line in diff.splitlines())]
    return "\n".join(lines)


def summary(result: DocsCheck) -> str:
    if not result.documents:
        return "No documents to check. Name the Markdown files or folders."
    counts = [plural(len(result.dead), "dead reference") if result.dead else "No dead references"]
    if result.review:
        counts.append(f"{plural(len(result.review), 'statement')} to review")
    if result.fixed:
        counts.append(f"{len(result.fixed):,} fixed")
    since = f", new since {result.base[:7]}" if result.base else ""
    text = f"{', '.join(counts)} in {plural(len(result.documents), 'document')}{since}."
    if not result.searched_all_history:
        text += " Only recent history was searched for the commits that are not given."
    return text
