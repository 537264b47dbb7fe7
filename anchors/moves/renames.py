"""Which files differ between a baseline's commit and the tree being judged, and which were renamed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from moorline.anchors.moves.places import suffix_of
from moorline.anchors.resolver import Resolver
from moorline.git.history import Change
from moorline.git.repository import Repository
from moorline.git.tree import Content, NoFile

_MOST_UNCOMMITTED = 5000
_LEAST_SHARE = 0.5


class Delta:
    """From `commit`, which this clone has, to the resolver's tree."""

    def __init__(self, repository: Repository, commit: str, uncommitted: "Uncommitted") -> None:
        changes = _committed_changes(repository, commit, uncommitted.resolver.tree.commit)
        self.before = repository.tree_at(commit)
        self.old_files = sorted({old for old, _ in changes if old} | uncommitted.files)
        self.new_files = sorted({new for _, new in changes if new} | uncommitted.files)
        self._committed = _renames_among(changes)
        self._uncommitted = uncommitted

    @cached_property
    def renames(self) -> dict[str, str]:
        later = self._uncommitted.renames
        passed_through = set(self._committed.values())
        direct = {old: new for old, new in later.items() if old not in passed_through}
        return direct | {old: later.get(new, new) for old, new in self._committed.items()}

    @cached_property
    def origins(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}


class Uncommitted:
    """Git sees no rename until both names are staged, so these are paired by the share of lines they have in common."""

    def __init__(self, repository: Repository, resolver: Resolver) -> None:
        self.resolver = resolver
        self._repository = repository

    @cached_property
    def files(self) -> set[str]:
        return self.resolver.tree.uncommitted()

    @cached_property
    def renames(self) -> dict[str, str]:
        commit = self.resolver.tree.commit
        deleted = [file for file in sorted(self.files) if self.resolver.read(file) is NoFile.MISSING]
        if commit is None or not deleted or len(self.files) > _MOST_UNCOMMITTED:
            return {}
        head = self._repository.tree_at(commit)
        added = {
            file: _lines(data)
            for file, data in self.resolver.versions(sorted(self.files))
            if head.read(file) is NoFile.MISSING
        }
        return _best_pairs(_similar_pairs({file: head.read(file) for file in deleted}, added))


class _Pair(NamedTuple):
    """A deleted file and an added one that may be the same."""

    old: str
    new: str
    share_of_lines: float


def _committed_changes(repository: Repository, commit: str, tip: str | None) -> list[Change]:
    history = repository.history()
    assert history
    return history.changes(commit, tip, renames=True) if tip and tip != commit else []


def _renames_among(changes: list[Change]) -> dict[str, str]:
    return {old: new for old, new in changes if old and new and old != new}


def _similar_pairs(deleted: dict[str, Content], added: dict[str, set[int]]) -> Iterator[_Pair]:
    holders: dict[int, list[str]] = {}
    for file, lines in added.items():
        for line in lines:
            holders.setdefault(line, []).append(file)
    for old, data in deleted.items():
        lines = _lines(data) if isinstance(data, bytes) else set()
        shared_lines = Counter(file for line in lines for file in holders.get(line, ()))
        for new, count in shared_lines.items():
            share = count / max(len(lines), len(added[new]))
            if share >= _LEAST_SHARE:
                yield _Pair(old, new, share)


def _lines(data: bytes) -> set[int]:
    return {hash(stripped) for line in data.splitlines() if (stripped := line.strip())} or {hash(b"")}


def _likeness(old: str, new: str) -> int:
    """How many of the last parts of two paths agree."""
    pairs = zip(reversed(old.split("/")), reversed(new.split("/")), strict=False)
    same = next((at for at, (one, other) in enumerate(pairs) if one != other), min(old.count("/"), new.count("/")) + 1)
    return 2 * same + (suffix_of(old) == suffix_of(new))


def _best_pairs(pairs: Iterable[_Pair]) -> dict[str, str]:
    renames: dict[str, str] = {}
    taken: set[str] = set()
    for old, new, _ in sorted(pairs, key=lambda pair: (-pair.share_of_lines, -_likeness(pair.old, pair.new), pair)):
        if old not in renames and new not in taken:
            renames[old] = new
            taken.add(new)
    return renames
