"""One request's view of the code. It reads a file once and parses each version of it once."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from moorline.anchors.references.model import Frame
from moorline.anchors.span import Span, Target, digest
from moorline.base import limits
from moorline.base.cache import Cache, key_for
from moorline.base.report import SILENT, Reporter
from moorline.git.tree import Content, Tree, Unreadable
from moorline.grammars.detect import detect

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from moorline.anchors.parse.jobs import Answer, FileFindings, Job

# A file's path and bytes, from any tree.
Version = tuple[str, bytes]
# What one version of a file has answered so far. None is a target that it lacks.
_KnownSpans = dict[Target, Span | Unreadable | None]
# Versions, each with the targets that it was just asked about and its memory.
_Learned = list[tuple[Version, list[Target], _KnownSpans]]
_File = TypeVar("_File")
# About what one core parses in a second.
_BYTES_A_SECOND = 2 * limits.MB
_KEPT_BYTES = 256 * limits.MB
_FILES_WORTH_A_BAR = 200
_FILES_AT_ONCE = 2000


@dataclass
class Counts:
    """Work done for verdicts and, apart from it, for finding moved code and evidence."""

    reads: int = 0
    parses: int = 0
    hashes: int = 0
    search_parses: int = 0
    # What the parsers were given for those, which is how a search's work is measured.
    search_bytes: int = 0


class OutOfBudget(Exception):
    pass


class Budget:
    """Time for work that no verdict depends on, counted from the first question. None is unlimited."""

    _files_between_checks = 16

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        self._ends: float | None = None
        self.was_short = False

    @property
    def is_limited(self) -> bool:
        return self.seconds is not None

    def is_spent(self) -> bool:
        if self.seconds is None:
            return False
        if self._ends is None:
            self._ends = time.monotonic() + self.seconds
        return time.monotonic() >= self._ends

    def check(self) -> None:
        if self.is_spent():
            self.was_short = True
            raise OutOfBudget

    def batches(self, files: Iterable[_File]) -> Iterator[list[_File]]:
        """Small enough that the clock is looked at in time. Raises OutOfBudget."""
        remaining = iter(files)
        while batch := list(islice(remaining, self._files_between_checks if self.is_limited else _FILES_AT_ONCE)):
            self.check()
            yield batch


class WorkBudget(Budget):
    """As much parsing as would usually take that long, so that a busy machine changes no answer."""

    # Each batch waits for its slowest file, and no clock is running.
    _files_between_checks = 64

    def __init__(self, seconds: float, counts: Counts) -> None:
        super().__init__(seconds)
        self._counts = counts
        self._most_bytes = counts.search_bytes + seconds * _BYTES_A_SECOND

    def is_spent(self) -> bool:
        return self._counts.search_bytes >= self._most_bytes


class Resolver:
    def __init__(
        self, tree: Tree, executor: "Executor | None" = None, reporter: Reporter = SILENT, kept: Cache | None = None
    ) -> None:
        """With `kept`, what searches learn from a file's content outlasts the request."""
        self._kept = kept
        self.tree = tree
        self.counts = Counts()
        self._executor = executor
        self._reporter = reporter
        self._contents: dict[str, Content] = {}
        self._bytes_held = 0
        self._hashes: dict[str, str | None] = {}
        self._recalled: dict[str, str] = {}
        self._spans: dict[tuple[str, str], _KnownSpans] = {}
        self._frames: dict[str, Frame | None] = {}

    def read(self, file: str) -> Content:
        if (content := self._contents.get(file)) is None:
            self.counts.reads += 1
            content = self.tree.read(file)
            self._bytes_held += len(content) if isinstance(content, bytes) else 0
            if self._bytes_held <= _KEPT_BYTES or not isinstance(content, bytes):
                self._contents[file] = content
        return content

    def file_hash(self, file: str) -> str | None:
        if file not in self._hashes:
            content = self.read(file)
            self._hashes[file] = digest(content) if isinstance(content, bytes) else None
        return self._hashes[file]

    def has_hash(self, file: str, expected: str) -> bool:
        """For a file that is not cited itself, and so need not be read again while its change time stands."""
        if file not in self._hashes and file not in self._recalled:
            self._recalled[file] = self.tree.digest(file)
        return self._hashes.get(file, self._recalled.get(file)) == expected

    def versions(self, files: Iterable[str]) -> list[Version]:
        return [(file, data) for file in files if isinstance(data := self.read(file), bytes)]

    def expect(self, files: Iterable[str]) -> None:
        """Say that these files will soon be asked about."""
        if self._executor is None and (versions := self.versions(filter(detect, dict.fromkeys(files)))):
            from moorline.anchors.parse.pool import parsers

            parsers.start_early(sum(len(data) for _, data in versions), detect(*versions[0]) or "")

    def resolve(self, jobs: "Mapping[str, Job[FileFindings]]", label: str) -> "dict[str, FileFindings | Unreadable]":
        """Ask one question of each file, for a verdict or a baseline."""
        from moorline.anchors.parse.pool import run_all

        tasks = [(file, data, jobs[file]) for file, data in self.versions(jobs)]
        readings = run_all(tasks, self._executor, self._progress(label, len(tasks)))
        self.counts.parses += sum(job.parses for _, _, job in tasks)
        self.counts.hashes += sum(reading.hashes for reading in readings if not isinstance(reading, Unreadable))
        answers = dict(zip((task[0] for task in tasks), readings, strict=True))
        self._frames |= {
            file: each.frame for file, each in answers.items() if not isinstance(each, Unreadable) and each.frame
        }
        return {file: answers.get(file) or Unreadable("it changed while it was being read") for file in jobs}

    def frames(self, files: Collection[str]) -> dict[str, Frame]:
        """Of those that have one."""
        from moorline.anchors.parse.jobs import Framing

        tasks = [(*version, Framing()) for version in self.versions(set(files) - self._frames.keys())]
        for (file, _, _), answer in zip(tasks, self.search_once(tasks, list[Frame]), strict=True):
            self._frames[file] = answer[0] if isinstance(answer, list) and answer else None
        return {file: frame for file in files if (frame := self._frames.get(file))}

    def search(self, tasks: "Sequence[tuple[str, bytes, Job[Answer]]]") -> "list[Answer | Unreadable]":
        """Ask questions that are counted apart from verdicts."""
        from moorline.anchors.parse.pool import run_all

        self.counts.search_parses += sum(job.parses for _, _, job in tasks)
        self.counts.search_bytes += sum(len(data) for _, data, job in tasks if job.parses)
        return run_all(tasks, self._executor, self._progress("Searching", len(tasks)))

    def search_once(
        self, tasks: "Sequence[tuple[str, bytes, Job[Answer]]]", shape: "type[Answer]"
    ) -> "list[Answer | Unreadable]":
        """As `search`, for jobs whose answers may be kept, since any source text in them is redacted."""
        if self._kept is None:
            return self.search(tasks)
        keys = [key_for(file, data, type(job).__name__, job) for file, data, job in tasks]
        answers: dict[bytes, Answer | Unreadable] = {**self._kept.get(keys, shape)}
        unknown = {key: task for key, task in zip(keys, tasks, strict=True) if key not in answers}
        answers |= zip(unknown, self.search(list(unknown.values())), strict=True)
        self._kept.put({key: answers[key] for key in unknown if not isinstance(answers[key], Unreadable)})
        return [answers[key] for key in keys]

    def spans(self, asked: Sequence[tuple[Version, Iterable[Target]]]) -> list[dict[Target, Span | Unreadable]]:
        """For each version of a file, those of the targets that it has, or that it cannot be told to lack."""
        questions = [(version, list(targets)) for version, targets in asked]
        memories = [self._spans.setdefault((file, digest(data)), {}) for (file, data), _ in questions]
        self._recall(questions, memories)
        self._keep(self._learn(questions, memories))
        return [
            {target: span for target in targets if (span := known[target])}
            for (_, targets), known in zip(questions, memories, strict=True)
        ]

    def _recall(self, questions: list[tuple[Version, list[Target]]], memories: list[_KnownSpans]) -> None:
        """Add to each version's memory what earlier requests learned. So a search that was cut short goes on."""
        if self._kept is None:
            return
        asked = {
            key: (known, target)
            for (version, targets), known in zip(questions, memories, strict=True)
            for key, target in _span_keys(version, [target for target in targets if target not in known])
        }
        for key, spans in self._kept.get(asked, list[Span]).items():
            known, target = asked[key]
            known[target] = spans[0] if spans else None

    def _learn(self, questions: list[tuple[Version, list[Target]]], memories: list[_KnownSpans]) -> _Learned:
        """Add to each version's memory the targets that it has not been asked about."""
        from moorline.anchors.parse.jobs import Check, Probe

        tasks, learned = [], []
        for (version, targets), known in zip(questions, memories, strict=True):
            unknown = [target for target in dict.fromkeys(targets) if target not in known]
            if unknown:
                tasks.append((*version, Check(tuple(map(Probe, unknown)))))
                learned.append((version, unknown, known))
        for (_, unknown, known), reading in zip(learned, self.search(tasks), strict=True):
            findings = [reading] * len(unknown) if isinstance(reading, Unreadable) else reading.findings
            for target, found in zip(unknown, findings, strict=True):
                known[target] = found if isinstance(found, (Span, Unreadable)) else None
        return learned

    def _keep(self, learned: _Learned) -> None:
        if self._kept is None:
            return
        answers: dict[bytes, list[Span]] = {}
        for version, targets, known in learned:
            for key, target in _span_keys(version, targets):
                found = known[target]
                if found is None:
                    answers[key] = []
                elif isinstance(found, Span) and self._may_be_kept(version[0], found):
                    answers[key] = [found]
        self._kept.put(answers)

    def _may_be_kept(self, file: str, span: Span) -> bool:
        from moorline.base.redact import secrets_in

        return not any(secrets_in(text) for _, text in span.texts) and not self.tree.is_ignored(file)

    def _progress(self, label: str, total: int) -> Callable[[int], None] | None:
        return (lambda done: self._reporter.progress(label, done, total)) if total >= _FILES_WORTH_A_BAR else None


def _span_keys(version: Version, targets: Sequence[Target]) -> list[tuple[bytes, Target]]:
    content = digest(version[1]) if targets else ""
    return [(key_for("span", version[0], content, target), target) for target in targets]
