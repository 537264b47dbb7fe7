"""The files as a baseline saw them, fetched from git."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from moorline.anchors.resolver import Resolver
from moorline.anchors.span import Span, digest
from moorline.base.errors import GitError
from moorline.freshness.sighting import Cited, target_of
from moorline.git.history import History
from moorline.git.repository import Repository
from moorline.graph.model import Baseline

_MOST_COMMITS = 500
_MOST_VERSIONS_PARSED = 40


class Original(NamedTuple):
    """A version of a baseline's file, and a commit that has it."""

    commit: str
    data: bytes
    # Where the cited code is, if the file is not the very one that the baseline was taken from.
    span: Span | None = None


class Past:
    def __init__(self, repository: Repository, resolver: Resolver) -> None:
        self._repository = repository
        self._resolver = resolver
        self._originals: dict[tuple[str, str], Original | None] = {}
        self._lookalikes: dict[Cited, Original | None] = {}
        self._changing: dict[str, list[str]] = {}
        self._later_commits: dict[str, list[str]] = {}

    def original(self, cited: Cited) -> Original | None:
        """The very bytes that the baseline was taken from."""
        key = (cited.baseline.file, cited.baseline.file_hash)
        if key not in self._originals:
            try:
                self._originals[key] = self._search(*key, cited.commit) if cited.commit else None
            except GitError:
                self._originals[key] = None
        return self._originals[key]

    def file(self, cited: Cited) -> bytes | None:
        original = self.original(cited)
        return original.data if original else None

    def with_the_code(self, cited: Cited) -> Original | None:
        """The original. For a baseline without text, as shared ones are, any version that has the cited code will do:
        the rest of the file is often edited again before it is committed, and a rebase or a squash changes it too."""
        original, baseline = self.original(cited), cited.baseline
        if original or baseline.text or not (cited.commit and (baseline.path or baseline.quote)):
            return original
        if cited not in self._lookalikes:
            try:
                self._lookalikes[cited] = self._search_by_code(baseline, cited.commit)
            except GitError:
                self._lookalikes[cited] = None
        return self._lookalikes[cited]

    def base(self, cited: Cited) -> str | None:
        """The baseline's commit. If a squash or rebase left that behind, one of ours with the baseline's code."""
        history = self._repository.history()
        if history is None or cited.commit is None or history.commit(cited.commit):
            return cited.commit
        original = self.with_the_code(cited)
        return original.commit if original else None

    def _search(self, file: str, file_hash: str, commit: str) -> Original | None:
        for version in self._versions(file, commit):
            # A checkout may have CRLF where the blob has LF.
            for spelling in (version.data, version.data.replace(b"\n", b"\r\n")):
                if digest(spelling) == file_hash:
                    return Original(version.commit, spelling)
        return None

    def _search_by_code(self, baseline: Baseline, commit: str) -> Original | None:
        target = target_of(baseline)
        for version in islice(self._versions(baseline.file, commit), _MOST_VERSIONS_PARSED):
            [spans] = self._resolver.spans([((baseline.file, version.data), [target])])
            span = spans.get(target)
            if isinstance(span, Span) and span.fingerprint == baseline.fingerprint:
                return version._replace(span=span)
        return None

    def _versions(self, file: str, commit: str) -> Iterator[Original]:
        history = self._repository.history()
        if history is None:
            return
        tried: set[str] = set()
        for candidate in self._likely_commits(history, file, commit):
            blob = history.blob_id(candidate, file)
            if blob is not None and blob not in tried:
                tried.add(blob)
                data = self._repository.tree_at(candidate).read(file)
                if isinstance(data, bytes):
                    yield Original(candidate, data)

    def _likely_commits(self, history: History, file: str, commit: str) -> Iterator[str]:
        """That one, then those after it, as edits are often committed next. If it is gone, the file's own."""
        is_known, tip = history.commit(commit) is not None, self._resolver.tree.commit
        if is_known:
            yield commit
        if tip is None:
            return
        if not is_known:
            from moorline.git.log import commits_changing

            if file not in self._changing:
                self._changing[file] = commits_changing(self._repository.root, file, tip, _MOST_COMMITS)
            yield from self._changing[file]
            return
        if commit not in self._later_commits:
            oldest_first = reversed(list(history.walk(tip, commit)))
            self._later_commits[commit] = [walked.id for walked in islice(oldest_first, _MOST_COMMITS)]
        yield from self._later_commits[commit]
