"""The first pass: which verification speaks for each subject, and what became of its baselines."""

from collections.abc import Iterable, Mapping, Sequence

from moorline.anchors.resolver import Resolver
from moorline.freshness.lineage import Lineage
from moorline.freshness.request import Request
from moorline.freshness.sighting import NO_BASELINE, Cited, Sighting, holds, without_parsing
from moorline.freshness.subject import Case, Subject
from moorline.freshness.verdicts import Status
from moorline.graph.model import Verification

Seen = Mapping[Cited, Sighting]


def locate(cases: list[Case], request: Request) -> list[Case]:
    lineage = Lineage(request)
    settled = [_by_file_hashes(case.subject, lineage, request.resolver) for case in cases]
    doubtful = [case.subject for case, outcome in zip(cases, settled, strict=True) if outcome is None]
    parsed = iter(_by_syntax(doubtful, lineage, request) if doubtful else ())
    return [outcome or next(parsed) for outcome in settled]


def _by_file_hashes(subject: Subject, lineage: Lineage, resolver: Resolver) -> Case | None:
    if not subject.code_verified or not subject.verifications:
        return Case(subject, None, [NO_BASELINE] * len(subject.anchors))
    for verification in lineage.candidates(subject.verifications):
        attempts = [without_parsing(resolver, baseline) for baseline in verification.baselines]
        sightings = [sighting for sighting in attempts if sighting]
        if len(sightings) == len(attempts) and holds(sightings):
            return Case(subject, verification, sightings)
    return None


def _by_syntax(subjects: list[Subject], lineage: Lineage, request: Request) -> list[Case]:
    resolver = request.resolver
    candidates = [lineage.candidates(subject.verifications) for subject in subjects]
    citations = _needing_a_parser(candidates, resolver)
    # The parser starts while the rest is imported.
    resolver.expect(cited.baseline.file for cited in citations)
    from moorline.freshness.elsewhere import look_elsewhere
    from moorline.freshness.in_place import look_in_place
    from moorline.freshness.secrets import with_secrets_compared
    from moorline.freshness.upgrade import comparable_baselines

    def readings(seen: Seen, at: int) -> list[Case]:
        return [_case(subjects[at], verification, seen, resolver) for verification in candidates[at]]

    baselines = comparable_baselines(citations, request)
    seen = with_secrets_compared(look_in_place(baselines, resolver), request)
    matched = {at: case for at in range(len(subjects)) if (case := _matching(readings(seen, at)))}

    # Moved code is looked for only on behalf of subjects that nothing in place satisfies.
    unmatched = [at for at in range(len(subjects)) if at not in matched]
    wanted = _needing_a_parser((candidates[at] for at in unmatched), resolver)
    followed = look_elsewhere({cited: seen[cited] for cited in wanted}, baselines, request)
    seen |= with_secrets_compared(followed, request)
    for at in unmatched:
        cases = readings(seen, at)
        matched[at] = _matching(cases) or _nearest_failing(cases, lineage)
    return [matched[at] for at in range(len(subjects))]


def _needing_a_parser(candidates: Iterable[Sequence[Verification]], resolver: Resolver) -> list[Cited]:
    citations = (
        Cited(baseline, verification.commit)
        for verifications in candidates
        for verification in verifications
        for baseline in verification.baselines
        if baseline and without_parsing(resolver, baseline) is None
    )
    return list(dict.fromkeys(citations))


def _case(subject: Subject, verification: Verification, seen: Seen, resolver: Resolver) -> Case:
    sightings = [
        without_parsing(resolver, baseline) or seen[Cited(baseline, verification.commit)] if baseline else NO_BASELINE
        for baseline in verification.baselines
    ]
    return Case(subject, verification, sightings)


def _matching(newest_first: Sequence[Case]) -> Case | None:
    """A subject is fresh if any one of its verifications holds whole."""
    for case in newest_first:
        others = (other for other in newest_first if other is not case)
        if holds(case.sightings) and not any(_followed_a_copy(case, other) for other in others):
            return case
    return None


def _followed_a_copy(case: Case, other: Case) -> bool:
    """Whether an anchor was followed to another file, though the other verification has it, changed, in its place."""
    assert other.verification
    for ours, theirs, baseline in zip(case.sightings, other.sightings, other.verification.baselines, strict=True):
        changed_in_place = theirs.status is Status.CHANGED and not theirs.moved_to
        if changed_in_place and ours.moved_to and baseline and baseline.file != ours.moved_to.file:
            return True
    return False


def _nearest_failing(newest_first: Sequence[Case], lineage: Lineage) -> Case:
    """When none matches, the verdict comes from the newest that was made in this tree's own history."""
    failing = [case for case in newest_first if not holds(case.sightings)]
    if len(failing) > 1:
        for case in failing:
            if case.verification and lineage.is_ours(case.verification):
                return case
    return failing[0]
