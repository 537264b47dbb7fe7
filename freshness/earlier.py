"""What a baseline's code leaned on, and how that read: from the baseline where it says, and otherwise from git."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from moorline.anchors.names import display
from moorline.anchors.references.files import TreeFiles
from moorline.anchors.references.matching import is_same
from moorline.anchors.references.model import TRACING, Dependency, DependencyKind, Named, Question, Uses
from moorline.anchors.references.tracer import Tracer
from moorline.anchors.span import is_current
from moorline.base.errors import GitError
from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited, Texts, target_of
from moorline.freshness.supports import stored_dependencies, stored_hash
from moorline.freshness.upgrade import is_nearly_current
from moorline.graph.model import Baseline


class Leaned(NamedTuple):
    dependencies: list[Dependency]
    is_complete: bool = True
    # The tree that they were traced in, if they were not stored.
    files: TreeFiles | None = None


class Earlier:
    def __init__(self, request: Request, tracer: Tracer) -> None:
        self._request = request
        self._tracer = tracer
        self._trees: dict[tuple[str, str], TreeFiles] = {}

    def leaned(self, citations: Iterable[Cited]) -> dict[Cited, Leaned]:
        leaned = {}
        untraced: dict[TreeFiles, list[Cited]] = {}
        for cited in citations:
            baseline = cited.baseline
            is_comparable = self._is_comparable(baseline)
            if baseline.tracing == TRACING and is_comparable:
                leaned[cited] = Leaned(stored_dependencies(baseline))
            elif files := self._tree_of(cited):
                untraced.setdefault(files, []).append(cited)
            else:
                constants = _constants(baseline) if is_comparable or is_nearly_current(baseline) else []
                leaned[cited] = Leaned(constants, is_complete=False)
        for files, group in untraced.items():
            traces = self._tracer.trace(files, [(cited.baseline.file, Uses(cited.baseline.path)) for cited in group])
            for cited, trace in zip(group, traces, strict=True):
                leaned[cited] = Leaned(trace.dependencies, trace.is_complete, files)
        return leaned

    def texts(self, wanted: Sequence[tuple[Cited, Dependency]]) -> list[Texts]:
        """Of stored dependencies. One without a state is whatever had its name."""
        texts = [_kept_text(cited.baseline, dependency) for cited, dependency in wanted]
        # The baseline's commit usually has them, even from a file with other, uncommitted edits.
        for find_tree in (self._committed_tree, self._tree_with_file):
            asked: dict[TreeFiles, dict[int, tuple[str, Question]]] = {}
            for at, (cited, dependency) in enumerate(wanted):
                if not texts[at] and (files := find_tree(cited, dependency.file)):
                    asked.setdefault(files, {})[at] = (dependency.file, _question(cited.baseline, dependency))
            for files, steps in asked.items():
                answers = self._tracer.ask(files, steps.values())
                for at, step in steps.items():
                    old = wanted[at][1]
                    for found in answers[step].found if step in answers else ():
                        if found.kind is old.kind and (is_same(old, found) or not old.state):
                            texts[at] = files.texts(found.file, found.regions)
        return texts

    def _is_comparable(self, baseline: Baseline) -> bool:
        content = self._request.resolver.read(baseline.file)
        data = content if isinstance(content, bytes) else None
        return is_current(baseline.scheme, baseline.grammar, baseline.file, data, target_of(baseline))

    def _tree_of(self, cited: Cited) -> TreeFiles | None:
        """The commit that has the cited file as the baseline saw it."""
        baseline, resolver = cited.baseline, self._request.resolver
        if files := self._tree_with_file(cited, baseline.file):
            return files
        # The file has never been committed so, but is still as it was. The commit has the files round it.
        committed = self._committed_tree(cited, baseline.file)
        if committed is None or resolver.file_hash(baseline.file) != baseline.file_hash:
            return None
        key = (cited.commit or "", baseline.file)
        if key not in self._trees:
            self._trees[key] = committed.with_file(baseline.file, resolver.read(baseline.file))
        return self._trees[key]

    def _committed_tree(self, cited: Cited, file: str) -> TreeFiles | None:
        history = self._request.repository.history()
        with suppress(GitError):
            if history and cited.commit and ((cited.commit, "") in self._trees or history.commit(cited.commit)):
                return self._tree_at(cited.commit)
        return None

    def _tree_with_file(self, cited: Cited, file: str) -> TreeFiles | None:
        file_hash = stored_hash(cited.baseline, file)
        original = file_hash and self._request.past.original(Cited(Baseline(file, file_hash=file_hash), cited.commit))
        return self._tree_at(original.commit) if original else None

    def _tree_at(self, commit: str) -> TreeFiles:
        if (commit, "") not in self._trees:
            self._trees[commit, ""] = TreeFiles(self._request.repository.tree_at(commit))
        return self._trees[commit, ""]


def _constants(baseline: Baseline) -> list[Dependency]:
    """All that a baseline from before tracing says for itself."""
    return [
        Dependency(baseline.file, DependencyKind.CONSTANT, display(path), state) for path, state in baseline.constants
    ]


def _kept_text(baseline: Baseline, dependency: Dependency) -> Texts:
    return tuple((line, text) for state, line, text in baseline.support_texts if state == dependency.state)


def _question(baseline: Baseline, dependency: Dependency) -> Question:
    return Uses(baseline.path) if dependency.kind is DependencyKind.ENCLOSING else Named(dependency.symbol)
