"""Finds the step at which code left its file. A bisection over the text finds it, and one parse confirms it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moorline.anchors.moves.clues import Clues, telling_words
from moorline.anchors.moves.places import text_of
from moorline.anchors.moves.steps import State, Step, Timeline
from moorline.anchors.resolver import Budget, Version
from moorline.anchors.span import Span, Target
from moorline.git.tree import Content, NoFile, Unreadable

# How many commits after a baseline may be the first to have its code.
_MOST_LATER_COMMITS = 500


class Lost(NamedTuple):
    file: str
    target: Target
    fingerprint: str
    body: str
    commit: str | None
    copies: tuple[str, ...] | None
    # Its source, if that is known.
    texts: tuple[str, ...] = ()


@dataclass(eq=False)
class Trail:
    """Lost code as far as it has been followed: `file` has it at the state `held`, and lacks it at `gone`."""

    lost: Lost
    states: list[State]
    file: str
    held: int
    gone: int
    # Its source as last seen.
    texts: tuple[str, ...]

    def step(self, timeline: Timeline) -> Step:
        return timeline.step(self.states[self.held], self.states[self.gone])

    def seen(self, position: int, span: Span) -> None:
        self.held, self.texts = position, tuple(text for _, text in span.texts)


def clues_of(trails: Iterable[Trail], part: float) -> Clues:
    """For the trails' targets, with that part of their telling words."""
    telling: dict[Target, frozenset[str]] = {}
    for trail in trails:
        target = trail.lost.target
        words = telling_words(trail.texts if target.quote is None else (), target)
        # Namesakes from different files may have few words in common.
        telling[target] = telling.get(target, words) & words
    return Clues(telling, telling, part)


class Departures:
    def __init__(self, timeline: Timeline, budget: Budget) -> None:
        self._timeline = timeline
        self._budget = budget
        self._contents: dict[tuple[State, str], Content] = {}
        self._blobs: dict[str | None, Content] = {None: NoFile.MISSING}
        self._texts: dict[Content, str] = {}

    def start(self, trails: Sequence[Trail]) -> None:
        """Code that was uncommitted at its baseline, or on another branch, came onto the line at a later commit."""
        waiting = [trail for trail in trails if self._may_come_later(trail)]
        for position in range(1, _MOST_LATER_COMMITS):
            waiting = [trail for trail in waiting if not trail.held and position < trail.gone]
            for trail, span in zip(waiting, self.spans([(trail, position) for trail in waiting]), strict=True):
                if span:
                    trail.seen(position, span)

    def narrow(self, trails: Sequence[Trail]) -> None:
        """Until `held` and `gone` are one step apart."""
        while trails := [trail for trail in trails if trail.gone - trail.held > 1]:
            guesses = [self._guess(trail) for trail in trails]
            probes = [
                (trail, guess or (trail.held + trail.gone) // 2) for trail, guess in zip(trails, guesses, strict=True)
            ]
            for (trail, position), guess, span in zip(
                probes, guesses, self.spans(probes, unless_gone=True), strict=True
            ):
                if span:
                    trail.seen(position, span)
                else:
                    trail.held, trail.gone = position - 1 if guess else trail.held, position

    def spans(self, probes: Sequence[tuple[Trail, int]], *, unless_gone: bool = False) -> list[Span | None]:
        """What each trail's file has of its code at a state. With `unless_gone`, what it has at `gone` is not asked."""
        versions = [self._version(trail, position, unless_gone) for trail, position in probes]
        asked: dict[Version, list[Target]] = {}
        for (trail, _), version in zip(probes, versions, strict=True):
            if version:
                asked.setdefault(version, []).append(trail.lost.target)
        answers: dict[Version | None, dict[Target, Span | Unreadable]] = {None: {}}
        for batch in self._budget.batches(asked):
            spans = self._timeline.resolver.spans([(version, asked[version]) for version in batch])
            answers.update(zip(batch, spans, strict=True))
        findings = (
            answers[version].get(trail.lost.target) for (trail, _), version in zip(probes, versions, strict=True)
        )
        return [_unless_left(found, trail) for (trail, _), found in zip(probes, findings, strict=True)]

    def _may_come_later(self, trail: Trail) -> bool:
        assert trail.lost.commit
        return not self._timeline.is_on_the_line(trail.lost.commit) or not self._version(trail, 0)

    def _guess(self, trail: Trail) -> int | None:
        """A state at which the file lost the line that best stands for the code, if it has lost it."""
        line = _signature(trail)
        count = self._count(trail, trail.held, line)
        if self._count(trail, trail.gone, line) >= count:
            return None
        has, lacks = trail.held, trail.gone
        while lacks - has > 1:
            middle = (has + lacks) // 2
            if self._count(trail, middle, line) < count:
                lacks = middle
            else:
                has = middle
        return lacks

    def _count(self, trail: Trail, position: int, line: str) -> int:
        """Without a line to go by, all that counts is that the file is there."""
        content = self._read(trail.states[position], trail.file)
        if isinstance(content, NoFile):
            return -1
        return self._text(content).count(line) if line else 0

    def _version(self, trail: Trail, position: int, unless_gone: bool = False) -> Version | None:
        """The file at a state, unless it plainly lacks the code."""
        data = self._read(trail.states[position], trail.file)
        if not isinstance(data, bytes) or (unless_gone and data == self._read(trail.states[trail.gone], trail.file)):
            return None
        return None if Clues([trail.lost.target]).rule_out(self._text(data)) else (trail.file, data)

    def _text(self, content: Content) -> str:
        if content not in self._texts:
            self._texts[content] = text_of(content)
        return self._texts[content]

    def _read(self, state: State, file: str) -> Content:
        """Most commits leave a file as it was, so each blob is read once."""
        if state is None:
            return self._timeline.reader(state)(file)
        if (state, file) not in self._contents:
            blob = self._timeline.repository.backend().blob_id(state, file)
            if blob not in self._blobs:
                self._blobs[blob] = self._timeline.reader(state)(file)
            self._contents[state, file] = self._blobs[blob]
        return self._contents[state, file]


def _unless_left(found: Span | Unreadable | None, trail: Trail) -> Span | None:
    """A faint trace of a range in its own file is what the search set out from."""
    return found if isinstance(found, Span) and not (found.is_faint and trail.file == trail.lost.file) else None


def _signature(trail: Trail) -> str:
    """The line that names a symbol, or else the longest. A whole file has none."""
    target = trail.lost.target
    if target == Target():
        return ""
    lines = [line.strip() for text in trail.texts or (target.quote or "",) for line in text.split("\n")]
    naming = (line for line in lines if target.path and target.path[-1] in line)
    return next(naming, None) or max(lines, key=len)
