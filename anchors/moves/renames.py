"""Which files differ between a baseline's commit and the tree being judged, and which were renamed."""

from collections import Counter
from functools import cached_property

from moorline.anchors.moves.places import suffix_of
from moorline.anchors.resolver import Resolver
from moorline.git.repository import Repository
from moorline.git.tree import NoFile

_MOST_UNCOMMITTED = 5000


class Delta:
    """From `commit`, which this clone has, to the resolver's tree."""

    def __init__(self, repository: Repository, commit: str, uncommitted: "Uncommitted") -> None:
        history, tip = repository.history(), uncommitted.resolver.tree.commit
        assert history
        self.before = repository.tree_at(commit)
        changes = history.changes(commit, tip, renames=True) if tip and tip != commit else []
        self.old_files = sorted({change.old for change in changes if change.old} | uncommitted.files)
        self.new_files = sorted({change.new for change in changes if change.new} | uncommitted.files)
        self._committed = {old: new for old, new in changes if old and new and old != new}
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
        holders: dict[int, list[str]] = {}
        for file, lines in added.items():
            for line in lines:
                holders.setdefault(line, []).append(file)
        pairs = []
        for old in deleted:
            lines = _lines(data) if isinstance(data := head.read(old), bytes) else set()
            for new, shared in Counter(file for line in lines for file in holders.get(line, ())).items():
                share = shared / max(len(lines), len(added[new]))
                if share >= 0.5:
                    pairs.append((-share, -_likeness(old, new), old, new))
        return _best_pairs(pairs)


def _lines(data: bytes) -> set[int]:
    return {hash(stripped) for line in data.splitlines() if (stripped := line.strip())} or {hash(b"")}


def _likeness(old: str, new: str) -> int:
    """How many of the last parts of two paths agree."""
    pairs = zip(reversed(old.split("/")), reversed(new.split("/")), strict=False)
    same = next((at for at, (one, other) in enumerate(pairs) if one != other), min(old.count("/"), new.count("/")) + 1)
    return 2 * same + (suffix_of(old) == suffix_of(new))


def _best_pairs(pairs: list[tuple[float, int, str, str]]) -> dict[str, str]:
    renames: dict[str, str] = {}
    taken: set[str] = set()
    for *_, old, new in sorted(pairs):
        if old not in renames and new not in taken:
            renames[old] = new
            taken.add(new)
    return renames
