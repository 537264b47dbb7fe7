"""The code as a baseline saw it: fetched from git, and fingerprinted again after an upgrade."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from moorline.anchors.parse.jobs import Capture, Splice
from moorline.anchors.resolver import Resolver
from moorline.anchors.span import SCHEME, Span, digest, grammar_of
from moorline.base.errors import GitError
from moorline.freshness.sighting import Cited, target_of
from moorline.git.history import History
from moorline.git.repository import Repository
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline

_MOST_COMMITS = 500


class Past:
    def __init__(self, repository: Repository, resolver: Resolver) -> None:
        self._repository = repository
        self._resolver = resolver
        self._files: dict[tuple[str, str], tuple[str, bytes] | None] = {}
        self._commits: dict[str, list[str]] = {}

    def file(self, cited: Cited) -> bytes | None:
        """The very bytes that the baseline was taken from, if git has them."""
        found = self._find(cited)
        return found[1] if found else None

    def rederive(self, outdated: list[Cited]) -> dict[Cited, Baseline]:
        """The baselines in today's scheme, for those whose code can still be had. Today's code is never the source."""
        by_version: dict[tuple[str, bytes], list[Cited]] = {}
        spliced = set()
        for cited in outdated:
            data = self.file(cited)
            if data is None and (data := self._from_text(cited.baseline)) is not None:
                spliced.add(cited)
            if data is not None:
                by_version.setdefault((cited.baseline.file, data), []).append(cited)
        tasks = [
            (*key, Capture(tuple(target_of(each.baseline) for each in group))) for key, group in by_version.items()
        ]
        derived = {}
        for (version, group), reading in zip(by_version.items(), self._resolver.search(tasks), strict=True):
            for cited, span in () if isinstance(reading, Unreadable) else zip(group, reading.findings, strict=True):
                old = cited.baseline
                if not isinstance(span, Span) or (cited in spliced and not _is_just(span, old)):
                    continue
                assert not isinstance(reading, Unreadable)
                derived[cited] = replace(
                    old,
                    scheme=SCHEME,
                    grammar=grammar_of(*version, span.target),
                    fingerprint=span.fingerprint,
                    raw=span.raw,
                    body=span.body,
                    # Round a spliced text stands today's code, which proves nothing about constants or errors.
                    constants=() if cited in spliced else span.constants,
                    errors=old.errors if cited in spliced else reading.errors,
                )
        return derived

    def base(self, cited: Cited) -> str | None:
        """The baseline's commit. If a squash or rebase left that behind, the last of ours with the baseline's file."""
        history = self._repository.history()
        if history is None or cited.commit is None or history.commit(cited.commit):
            return cited.commit
        found = self._find(cited)
        return found[0] if found else None

    def _find(self, cited: Cited) -> tuple[str, bytes] | None:
        key = (cited.baseline.file, cited.baseline.file_hash)
        if key not in self._files:
            try:
                self._files[key] = self._search(*key, cited.commit) if cited.commit else None
            except GitError:
                self._files[key] = None
        return self._files[key]

    def _search(self, file: str, file_hash: str, commit: str) -> tuple[str, bytes] | None:
        history = self._repository.history()
        seen: set[str | None] = {None}
        for candidate in self._likely_commits(history, commit) if history else ():
            if history is None or (blob := history.blob_id(candidate, file)) in seen:
                continue
            seen.add(blob)
            if isinstance(data := self._repository.tree_at(candidate).read(file), bytes):
                # A checkout may have CRLF where the blob has LF.
                for spelling in (data, data.replace(b"\n", b"\r\n")):
                    if digest(spelling) == file_hash:
                        return candidate, spelling
        return None

    def _likely_commits(self, history: History, commit: str) -> Iterator[str]:
        """That one, then the first after it, as edits are often committed next. If it is unknown, the newest."""
        tip, known = self._resolver.tree.commit, history.commit(commit) is not None
        if known:
            yield commit
        key = commit if known else ""
        if key not in self._commits and tip:
            later = reversed(list(history.walk(tip, commit))) if known else history.walk(tip, first_parent=True)
            self._commits[key] = [each.id for each in islice(later, _MOST_COMMITS)]
        yield from self._commits.get(key, ())

    def _from_text(self, baseline: Baseline) -> bytes | None:
        if not baseline.whole:
            return None
        if not baseline.path:
            return baseline.text[0].encode()
        # A method or a key parses only inside its container, so the stored text takes the place of today's.
        today = self._resolver.read(baseline.file)
        if isinstance(today, bytes):
            [data] = self._resolver.search([(baseline.file, today, Splice(baseline.path, baseline.text))])
            if isinstance(data, bytes):
                return data
        return "\n".join(baseline.text).encode() + b"\n"


def _is_just(span: Span, baseline: Baseline) -> bool:
    """Whether the span holds the stored text and takes nothing from the code round it that the baseline did not."""
    return span.context == baseline.context and tuple(text for _, text in span.texts) == baseline.text
