"""The diff of a stale anchor, and the commit that made it."""

from contextlib import suppress

from moorline.anchors.diffs import Differences, Question, small_diff
from moorline.anchors.reasons import Reason, Why
from moorline.anchors.resolver import Budget, Resolver
from moorline.base.errors import GitError
from moorline.base.redact import MARK, redact
from moorline.freshness.cause import CauseFinder, Trail
from moorline.freshness.past import Past
from moorline.freshness.request import Shortcuts
from moorline.freshness.sighting import Cited, Sighting, target_of
from moorline.freshness.verdicts import Status
from moorline.git.repository import Repository
from moorline.git.tree import Unreadable


def add_diffs(sightings: dict[Cited, Sighting], resolver: Resolver, past: Past, budget: Budget) -> None:
    groups: dict[tuple[str, str, str], list[Cited]] = {}
    for cited, sighting in sightings.items():
        baseline, span = cited.baseline, sighting.span
        if sighting.status is not Status.CHANGED or span is None:
            continue
        file = sighting.moved_to.file if sighting.moved_to else baseline.file
        if not span.texts:
            sightings[cited] = sighting._replace(why=Why(Reason.BINARY))
        elif resolver.tree.is_ignored(file):
            sightings[cited] = sighting._replace(why=Why(Reason.IGNORED_FILE))
        elif diff := baseline.whole and small_diff(baseline.text, [text for _, text in span.texts]):
            sightings[cited] = sighting._replace(diff=diff)
        else:
            groups.setdefault((file, baseline.file, baseline.file_hash), []).append(cited)

    asked, tasks = [], []
    for (file, old_file, _), group in groups.items():
        if not budget.is_spent() and isinstance(data := resolver.read(file), bytes):
            questions = [Question(target_of(each.baseline), each.baseline.text, each.baseline.whole) for each in group]
            asked.append(group)
            tasks.append((file, data, Differences(old_file, past.file(group[0]), tuple(questions))))
    for group, diffs in zip(asked, resolver.search(tasks), strict=True):
        for cited, diff in zip(group, [None] * len(group) if isinstance(diffs, Unreadable) else diffs, strict=True):
            sighting = sightings[cited]
            why = sighting.why or (None if diff else Why(_why_no_diff(cited, sighting)))
            sightings[cited] = sighting._replace(diff=diff, why=why)


def _why_no_diff(cited: Cited, sighting: Sighting) -> Reason:
    assert sighting.span
    if sighting.span.context != cited.baseline.context:
        return Reason.CONTEXT_CHANGED
    if any(MARK in redact(text) for _, text in sighting.span.texts):
        return Reason.REDACTED
    return Reason.NO_EARLIER_TEXT


def add_causes(
    sightings: dict[Cited, Sighting],
    repository: Repository,
    resolver: Resolver,
    budget: Budget,
    shortcuts: Shortcuts | None,
) -> None:
    history, tip = repository.history(), resolver.tree.commit
    if history is None or tip is None:
        return
    trails = [_trail(cited, sighting) for cited, sighting in sightings.items()]
    if shortcuts:
        trails = [trail._replace(start=start) for trail, start in zip(trails, shortcuts(trails), strict=True)]
    with suppress(GitError):
        causes = CauseFinder(repository, history, resolver, budget).causes(trails, tip)
        for cited, trail in zip(list(sightings), trails, strict=True):
            if cause := causes.get(trail):
                subject = cause.subject and redact(cause.subject)
                sightings[cited] = sightings[cited]._replace(commit=cause.commit, commit_subject=subject)


def _trail(cited: Cited, sighting: Sighting) -> Trail:
    baseline, span = cited.baseline, sighting.span
    file = sighting.moved_to.file if span and sighting.moved_to else sighting.last_file or baseline.file
    fingerprint = span.fingerprint if span else None
    return Trail(file, target_of(baseline), fingerprint, baseline.file, baseline.file_hash, cited.commit)
