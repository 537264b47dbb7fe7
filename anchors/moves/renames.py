"""Git sees no rename until both names are staged, so uncommitted files are paired by the lines that they share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from moorline.anchors.moves.places import suffix_of
from moorline.git.tree import Content

_LEAST_SHARE = 0.5


class _Pair(NamedTuple):
    """A deleted file and an added one that may be the same."""

    old: str
    new: str
    share_of_lines: float


def pair_renames(deleted: dict[str, Content], added: dict[str, Content]) -> dict[str, str]:
    lines = {file: _lines(data) for file, data in added.items() if isinstance(data, bytes)}
    return _best_pairs(_similar_pairs(deleted, lines))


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
