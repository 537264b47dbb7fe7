"""Lays each piece of changed code over what it was: the cited code itself, and what it leans on."""

from collections.abc import Mapping

from moorline.anchors.diffs.change import Change
from moorline.anchors.diffs.job import Differences, Question
from moorline.anchors.diffs.rough import rough_change
from moorline.anchors.reasons import Reason, Why
from moorline.base.redact import MARK, redact
from moorline.freshness.request import Request
from moorline.freshness.sighting import GONE, ChangedDependency, Cited, Sighting, target_of
from moorline.freshness.subject import Case
from moorline.freshness.verdicts import Status
from moorline.git.tree import Unreadable

UNSEEN = Change((), complete=False)


def anchor_changes(stale: Mapping[Cited, Sighting], request: Request) -> dict[Cited, Change | Why]:
    """Of code that changed or is gone. Where there is nothing to show, why not."""
    changes: dict[Cited, Change | Why] = {}
    by_versions: dict[tuple[str, str, bytes | None], list[Cited]] = {}
    for cited, sighting in stale.items():
        file = sighting.file_now(cited.baseline)
        if sighting.span and not sighting.span.texts:
            changes[cited] = Why(Reason.BINARY)
        elif request.resolver.tree.is_ignored(file):
            changes[cited] = Why(Reason.IGNORED_FILE)
        else:
            earlier = request.past.with_the_code(cited)
            by_versions.setdefault((file, cited.baseline.file, earlier.data if earlier else None), []).append(cited)

    tasks = []
    for (file, old_file, old_content), group in by_versions.items():
        content = request.resolver.read(file)
        questions = tuple(_question(cited, stale[cited]) for cited in group)
        job = Differences(old_file, old_content, questions)
        tasks.append((file, content if isinstance(content, bytes) else b"", job))
    found = request.resolver.search_once(tasks, list[Change | None])
    for group, answers in zip(by_versions.values(), found, strict=True):
        for at, cited in enumerate(group):
            if isinstance(answers, Unreadable):
                changes[cited] = Why(Reason.UNREADABLE, f"no diff can be shown: {answers.reason}")
            elif (change := answers[at]) and change.is_visible:
                changes[cited] = change
            else:
                changes[cited] = Why(_why_unseen(cited, stale[cited]))
    return changes


def with_change(case: Case, changes: Mapping[Cited, Change | Why]) -> Case:
    better = {}
    for cited, sighting in case.cited() if any(sighting.is_stale for sighting in case.sightings) else ():
        change = changes.get(cited)
        if isinstance(change, Change):
            better[cited] = sighting._replace(change=change)
        elif sighting.status is Status.CHANGED and not sighting.why:
            better[cited] = sighting._replace(why=change)
    return case.updated(better)


def dependency_change(dependency: ChangedDependency) -> Change:
    """With the text of one side missing, the other would only seem added or removed."""
    has_before, has_after = dependency.before or dependency.is_new, dependency.after or dependency.state == GONE
    return rough_change(dependency.before, dependency.after) if has_before and has_after else UNSEEN


def _question(cited: Cited, sighting: Sighting) -> Question:
    baseline = cited.baseline
    now = sighting.span.target if sighting.span else None
    return Question(target_of(baseline), baseline.text, baseline.whole, now)


def _why_unseen(cited: Cited, sighting: Sighting) -> Reason:
    if sighting.status is not Status.CHANGED or sighting.span is None:
        return Reason.NO_EARLIER_TEXT
    if sighting.span.context != cited.baseline.context:
        return Reason.CONTEXT_CHANGED
    if any(MARK in redact(text) for _, text in sighting.span.texts):
        return Reason.REDACTED
    return Reason.NO_EARLIER_TEXT
