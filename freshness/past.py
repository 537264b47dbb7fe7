"""The files as a baseline saw them, fetched from git."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from moorline.anchors.resolver import Resolver
from moorline.anchors.span import digest
from moorline.base.errors import GitError
from moorline.freshness.sighting import Cited
from moorline.git.history import History
from moorline.git.repository import Repository

_MOST_COMMITS = 500


class Original(NamedTuple):
    """The very bytes that a baseline was taken from, and a commit that has them."""

    commit: str
    data: bytes


class Past:
    def __init__(self, repository: Repository, resolver: Resolver) -> None:
        self._repository = repository
        self._resolver = resolver
        self._originals: dict[tuple[str, str], Original | None] = {}
        self._commits: dict[str | None, list[str]] = {}

    def original(self, cited: Cited) -> Original | None:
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

    def base(self, cited: Cited) -> str | None:
        """The baseline's commit. If a squash or rebase left that behind, the last of ours with the baseline's file."""
        history = self._repository.history()
        if history is None or cited.commit is None or history.commit(cited.commit):
            return cited.commit
        original = self.original(cited)
        return original.commit if original else None

    def _search(self, file: str, file_hash: str, commit: str) -> Original | None:
        history = self._repository.history()
        if history is None:
            return None
        tried: set[str] = set()
        for candidate in self._likely_commits(history, commit):
            blob = history.blob_id(candidate, file)
            if blob is None or blob in tried:
                continue
            tried.add(blob)
            data = self._repository.tree_at(candidate).read(file)
            if isinstance(data, bytes):
                # A checkout may have CRLF where the blob has LF.
                for spelling in (data, data.replace(b"\n", b"\r\n")):
                    if digest(spelling) == file_hash:
                        return Original(candidate, spelling)
        return None

    def _likely_commits(self, history: History, commit: str) -> Iterator[str]:
        """That one, then those after it, as edits are often committed next. If git lacks it, the newest."""
        known = commit if history.commit(commit) else None
        if known:
            yield known
        tip = self._resolver.tree.commit
        if tip is None:
            return
        if known not in self._commits:
            later = reversed(list(history.walk(tip, known))) if known else history.walk(tip, first_parent=True)
            self._commits[known] = [walked.id for walked in islice(later, _MOST_COMMITS)]
        yield from self._commits[known]
