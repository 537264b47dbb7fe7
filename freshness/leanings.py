"""Compares what each baseline's code leaned on with what it leans on now."""

import re
from collections.abc import Iterable, Iterator
from posixpath import dirname, join
from typing import NamedTuple

from moorline.anchors.references.files import TreeFiles, modules_of
from moorline.anchors.references.matching import is_same, match
from moorline.anchors.references.model import Dependency, DependencyKind, Followed, Named, Uses
from moorline.anchors.references.tracer import Step, Trace, Tracer
from moorline.base import limits
from moorline.freshness.dependencies import Leaner
from moorline.freshness.earlier import Earlier, Leaned
from moorline.freshness.request import Request
from moorline.freshness.sighting import GONE, ChangedDependency, Texts
from moorline.grammars.detect import detect


class Outcome(NamedTuple):
    changed: tuple[ChangedDependency, ...]
    is_known: bool

    @property
    def holds(self) -> bool:
        return self.is_known and not self.changed


class _Comparison:
    """Of one baseline, as it is worked out."""

    def __init__(self, leaner: Leaner, then: Leaned, now: Trace) -> None:
        self.leaner = leaner
        self.then = then
        self.is_known = then.is_complete and now.is_complete and len(now.dependencies) < limits.DEPENDENCIES
        # Each as it was and as it is. An old one without a state is new, and None is gone.
        self.changes: list[tuple[Dependency, Dependency | None]] = []
        # Those that the span no longer reaches, which may have gone, or only gone out of sight.
        self.lost: list[Dependency] = []
        # Definitions in the span's own file that it has come to use.
        self.neighbours: list[Dependency] = []

        changed, lost, gained = match(then.dependencies, now.dependencies)
        rerouted, lost, _ = match(lost, now.passed)
        self.changes += [*changed, *rerouted]
        if then.is_complete:
            self._weigh_gained(gained)
        if now.is_complete:
            self._weigh_lost(lost, now.names)

    def settle_lost(self, old: Dependency, replies: list[Followed]) -> None:
        """Given what has its name now, starting with the file that it was in."""
        found = [new for reply in replies for new in reply.found if new.is_definition == old.is_definition]
        if any(is_same(old, new) for new in found):
            return
        if found:
            self.changes.append((old, found[0]))
        elif replies[0].has_errors:
            # A syntax error may hide it.
            self.is_known = False
        else:
            self.changes.append((old, None))

    def add_new(self, dependencies: Iterable[Dependency]) -> None:
        for new in dependencies:
            file = self.leaner.cited.baseline.file if new.file == self.leaner.file else new.file
            self.changes.append((Dependency(file, new.kind, new.symbol, state=""), new))

    def _weigh_gained(self, gained: list[Dependency]) -> None:
        self.add_new(filter(self._is_news, gained))
        self.neighbours = [new for new in gained if new.is_definition and new.file == self.leaner.file]

    def _weigh_lost(self, lost: list[Dependency], names: frozenset[str]) -> None:
        """What changed code no longer names, it no longer leans on."""
        for old in lost:
            if old.kind is DependencyKind.ENCLOSING:
                self.changes.append((old, None))
            elif old.name in names or not self.leaner.is_changed:
                self.lost.append(old)

    def _is_news(self, gained: Dependency) -> bool:
        """Changed code brings in new names, which its own diff shows."""
        if gained.kind is DependencyKind.IMPORT:
            return not gained.is_local and not self.leaner.is_changed
        return gained.kind is DependencyKind.ENCLOSING


class Examination:
    def __init__(self, request: Request) -> None:
        self.outcomes: dict[Leaner, Outcome] = {}
        self._past = request.past
        self._files = TreeFiles(request.resolver.tree, request.resolver.read)
        self._tracer = Tracer(request.resolver, request.new_budget())
        self._earlier = Earlier(request, self._tracer)

    def examine(self, leaners: Iterable[Leaner]) -> None:
        wanted = []
        for leaner in dict.fromkeys(leaners):
            if self._files.is_code(leaner.file):
                wanted.append(leaner)
            else:
                self.outcomes[leaner] = Outcome((), True)
        # Today's code first, as the parser may still have the cited files.
        traces = self._tracer.trace(self._files, [(leaner.file, Uses(leaner.cited.baseline.path)) for leaner in wanted])
        leaned = self._earlier.leaned(leaner.cited for leaner in wanted)
        comparisons = [
            _Comparison(leaner, leaned[leaner.cited], trace) for leaner, trace in zip(wanted, traces, strict=True)
        ]
        self._look_for_lost(comparisons)
        self._look_for_new(comparisons)
        self._conclude(comparisons)

    def _look_for_lost(self, comparisons: list[_Comparison]) -> None:
        searches = [
            (comparison, old, list(self._where_to_look(comparison.leaner, old)))
            for comparison in comparisons
            for old in comparison.lost
        ]
        answers = self._tracer.ask(self._files, (step for _, _, steps in searches for step in steps))
        for comparison, old, steps in searches:
            comparison.settle_lost(old, [answers.get(step, Followed(has_errors=True)) for step in steps])

    def _where_to_look(self, leaner: Leaner, lost: Dependency) -> Iterator[Step]:
        """Where it was and, in a language whose imports are not followed, in the files beside that."""
        yield lost.file, Named(lost.symbol)
        if self._files.once(modules_of, leaner.file):
            return
        for folder in dict.fromkeys((dirname(lost.file), dirname(leaner.file))):
            for file in (join(folder, name) for name in self._files.names(folder)):
                if file != lost.file and detect(file) == detect(lost.file) and lost.name in self._files.text(file):
                    yield file, Named(lost.symbol)

    def _look_for_new(self, comparisons: list[_Comparison]) -> None:
        """Lines that leave a function have often gone into a new one beside it."""
        for comparison in comparisons:
            earlier = self._past.file(comparison.leaner.cited) if comparison.neighbours else None
            if earlier is not None:
                comparison.add_new(new for new in comparison.neighbours if not _has_word(earlier, new.name))

    def _conclude(self, comparisons: list[_Comparison]) -> None:
        stored = [
            (comparison.leaner.cited, old)
            for comparison in comparisons
            for old, _ in comparison.changes
            if _may_have_had_text(old) and not old.regions
        ]
        fetched = dict(zip(stored, self._earlier.texts(stored), strict=True))
        for comparison in comparisons:
            cited, files = comparison.leaner.cited, comparison.then.files
            changed = []
            for old, new in comparison.changes:
                before = files.texts(old.file, old.regions) if files and old.regions else fetched.get((cited, old), ())
                changed.append(self._changed(old, before, new))
            self.outcomes[comparison.leaner] = Outcome(tuple(changed), comparison.is_known)

    def _changed(self, old: Dependency, before: Texts, new: Dependency | None) -> ChangedDependency:
        if new is None:
            return ChangedDependency(old.file, old.symbol, old.kind, before, (), GONE)
        after = self._files.texts(new.file, new.regions)
        return ChangedDependency(
            new.file, new.symbol, new.kind, before, after, new.state, is_new=not (old.state or before)
        )


def _may_have_had_text(old: Dependency) -> bool:
    """An import that led to a definition was no dependency itself, but was there."""
    return bool(old.state) or old.kind is DependencyKind.IMPORT


def _has_word(source: bytes, word: str) -> bool:
    name = word.encode()
    return name in source and re.search(rb"(?<!\w)" + re.escape(name) + rb"(?!\w)", source) is not None
