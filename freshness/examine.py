"""Looks at the code behind baselines whose files have changed: in place first, then wherever it may have gone."""

from collections.abc import Collection

from moorline.anchors.moves.fate import Fate
from moorline.anchors.moves.relocate import Found, Lost, Relocator
from moorline.anchors.names import display
from moorline.anchors.parse.jobs import Check, Probe
from moorline.anchors.resolver import Budget, Resolver
from moorline.anchors.span import Span, Target, is_current
from moorline.base.errors import GitError
from moorline.freshness.past import Past
from moorline.freshness.sighting import Cited, Sighting, changed_constants, sight, target_of
from moorline.freshness.verdicts import BROKEN, Place, Status
from moorline.git.repository import Repository
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline

_OUTDATED = (
    "its baseline is from another fingerprint scheme or grammar, and the code that it was taken from is in neither "
    "git nor the store; read the code and confirm the claim"
)


class Examiner:
    def __init__(self, repository: Repository, resolver: Resolver, budget: Budget) -> None:
        self._repository = repository
        self._resolver = resolver
        self._budget = budget
        self.past = Past(repository, resolver)
        # Baselines from an earlier scheme, as today's would have taken them. None where that cannot be known.
        self._upgraded: dict[Cited, Baseline | None] = {}

    def comparable(self, cited: Cited) -> Baseline | None:
        return self._upgraded.get(cited, cited.baseline)

    def in_place(self, citations: Collection[Cited]) -> dict[Cited, Sighting]:
        self._upgrade(citations)
        sightings: dict[Cited, Sighting] = {}
        by_file: dict[str, dict[Target, list[Baseline]]] = {}
        for cited in citations:
            baseline, content = self.comparable(cited), self._resolver.read(cited.baseline.file)
            if isinstance(content, Unreadable):
                sightings[cited] = Sighting(Status.UNREADABLE, reason=content.reason)
            elif not isinstance(content, bytes):
                sightings[cited] = Sighting(Status.MISSING_FILE)
            elif baseline is None:
                sightings[cited] = Sighting(Status.UNREADABLE, reason=_OUTDATED)
            else:
                by_file.setdefault(baseline.file, {}).setdefault(target_of(baseline), []).append(baseline)
        jobs = {file: Check(tuple(map(_probe, targets.values()))) for file, targets in by_file.items()}
        readings = self._resolver.resolve(jobs, "Checking")
        findings = {
            file: dict(zip(by_file[file], reading.findings, strict=True))
            for file, reading in readings.items()
            if not isinstance(reading, Unreadable)
        }
        for cited in citations:
            if cited not in sightings and (baseline := self.comparable(cited)):
                reading = readings[baseline.file]
                if isinstance(reading, Unreadable):
                    sightings[cited] = sight(baseline, reading, 0)
                else:
                    found = findings[baseline.file][target_of(baseline)]
                    sightings[cited] = sight(baseline, found, reading.errors)
        return sightings

    def elsewhere(self, sightings: dict[Cited, Sighting]) -> dict[Cited, Sighting]:
        """Better sightings for those of these that are broken."""
        broken = {
            cited: each
            for cited, sighting in sightings.items()
            if sighting.status in BROKEN and (each := self.comparable(cited)) and not each.directory
        }
        if not broken:
            return {}
        try:
            lost = {
                cited: Lost(e.file, target_of(e), e.fingerprint, e.body, self.past.base(cited), e.copies, e.text)
                for cited, e in broken.items()
            }
            found = Relocator(self._repository, self._resolver, self._budget).relocate(dict.fromkeys(lost.values()))
        except GitError as error:
            return {
                cited: sightings[cited]._replace(reason=f"the search for moved code failed: {error}")
                for cited in broken
            }
        followed = {cited: _followed(sightings[cited], found[each]) for cited, each in lost.items() if each in found}
        return followed | self._in_renamed_files(followed, broken) | self._with_constants(followed, broken)

    def _in_renamed_files(
        self, followed: dict[Cited, Sighting], baselines: dict[Cited, Baseline]
    ) -> dict[Cited, Sighting]:
        """A renamed file that seems to lack the code may only be half typed, and a quote in it may be commented out."""
        asked: dict[str, list[Cited]] = {}
        for cited, sighting in followed.items():
            if file := sighting.last_file or (
                cited.baseline.quote and sighting.span and sighting.moved_to and sighting.moved_to.file
            ):
                asked.setdefault(file, []).append(cited)
        versions = self._resolver.versions(asked)
        jobs = [Check(tuple(Probe(target_of(each.baseline)) for each in asked[file])) for file, _ in versions]
        readings = self._resolver.search([(*version, job) for version, job in zip(versions, jobs, strict=True)])
        corrected = {}
        for (file, _), reading in zip(versions, readings, strict=True):
            for at, cited in enumerate(asked[file]):
                found, errors = (
                    (reading, 0) if isinstance(reading, Unreadable) else (reading.findings[at], reading.errors)
                )
                seen = sight(baselines[cited], found, errors)
                if seen.status is Status.UNREADABLE or (seen.status in BROKEN and followed[cited].span):
                    corrected[cited] = seen._replace(reason=f"in {file}, {seen.reason}")
        return corrected

    def _with_constants(
        self, followed: dict[Cited, Sighting], baselines: dict[Cited, Baseline]
    ) -> dict[Cited, Sighting]:
        """The constants of moved code: in its new file, or else where it left them."""
        moved = {
            cited: (cited.baseline.file, sighting.moved_to.file)
            for cited, sighting in followed.items()
            if sighting.status is Status.MOVED and sighting.moved_to and baselines[cited].constants
        }
        asked: dict[str, set[Target]] = {}
        for cited, files in moved.items():
            for file in files:
                asked.setdefault(file, set()).update(Target(path) for path, _ in baselines[cited].constants)
        versions = self._resolver.versions(asked)
        answers = self._resolver.spans([(version, asked[version[0]]) for version in versions])
        constants = {
            file: tuple((target.path, span.fingerprint) for target, span in found.items() if isinstance(span, Span))
            for (file, _), found in zip(versions, answers, strict=True)
        }
        return {
            cited: followed[cited]._replace(
                changed_constants=changed_constants(
                    baselines[cited], constants.get(old, ()) + constants.get(new, ()), lenient=True
                )
            )
            for cited, (old, new) in moved.items()
        }

    def _upgrade(self, citations: Collection[Cited]) -> None:
        verdicts: dict[tuple[int, str, str, bool], bool] = {}
        outdated = []
        for cited in citations:
            baseline = cited.baseline
            key = (baseline.scheme, baseline.grammar, baseline.file, baseline.quote is None)
            if key not in verdicts:
                data = content if isinstance(content := self._resolver.read(baseline.file), bytes) else None
                verdicts[key] = is_current(baseline.scheme, baseline.grammar, baseline.file, data, target_of(baseline))
            # A quote is its own baseline, whatever the scheme.
            if not verdicts[key] and baseline.quote is None:
                outdated.append(cited)
        if outdated:
            self._upgraded |= dict.fromkeys(outdated) | self.past.rederive(outdated)


def _probe(baselines: list[Baseline]) -> Probe:
    constants = dict.fromkeys(path for baseline in baselines for path, _ in baseline.constants)
    raws = {baseline.raw for baseline in baselines}
    # The fingerprint may be skipped only if the raw hash settles every baseline of this target.
    return Probe(target_of(baselines[0]), raws.pop() if len(raws) == 1 else None, tuple(constants))


def _followed(sighting: Sighting, found: Found) -> Sighting:
    if found.span is None:
        return sighting._replace(reason=found.reason, last_file=found.file or None)
    path = found.span.target.path
    place = Place(found.file, display(path) if path else None)
    if found.fate in (Fate.MOVED, Fate.EDITED):
        return Sighting(Status.MOVED if found.fate is Fate.MOVED else Status.CHANGED, found.span, place)
    status = Status.AMBIGUOUS_SYMBOL if found.fate is Fate.AMBIGUOUS and path else sighting.status
    return Sighting(status, moved_to=place, reason=found.reason)
