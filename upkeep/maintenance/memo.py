"""What a pass over a large store leaves for the next, which then looks only at what has changed since."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec
import numpy as np

from moorline.base.files import write_atomically
from moorline.base.keys import key_of
from moorline.base.version import VERSION
from moorline.git.tree import Tree
from moorline.retrieval.similar.likeness import Scored
from moorline.store.folder import StoreFolder
from moorline.store.snapshot.marks import Marks, marks
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.segment import SnapshotDamaged, seal, unseal

# A pass over fewer takes about a second.
FEWEST_CLAIMS = 5000


class Memo(msgspec.Struct, frozen=True):
    """Claims are given by the keys of their ids, so that it holds nothing which a purge would have to remove."""

    # Of the snapshot that the pass left.
    row_marks: bytes
    model_id: str | None
    # Of the code that was judged.
    tree_key: int
    timed: list[int]
    unsettled: list[int]
    restatements: list[tuple[int, int, float]]

    @classmethod
    def of(
        cls, left: Snapshot, tree_key: int, *, timed: list[str], unsettled: list[str], restatements: list[Scored]
    ) -> "Memo":
        return cls(
            row_marks=marks(left).tobytes(),
            model_id=left.model_id,
            tree_key=tree_key,
            timed=sorted(map(key_of, timed)),
            unsettled=sorted(map(key_of, unsettled)),
            restatements=sorted((key_of(one), key_of(other), score) for one, other, score in restatements),
        )

    @property
    def marks(self) -> Marks:
        return np.frombuffer(self.row_marks, np.uint64)

    def restatements_in(self, snapshot: Snapshot) -> list[Scored]:
        """Those whose claims it still has."""
        rows = rows_with(snapshot, (key for one, other, _ in self.restatements for key in (one, other)))
        ids = {key_of(entry.id): entry.id for entry in snapshot.at(sorted(rows))}
        return [(ids[one], ids[other], score) for one, other, score in self.restatements if one in ids and other in ids]


def read_memo(folder: StoreFolder) -> Memo | None:
    with suppress(OSError, SnapshotDamaged, msgspec.DecodeError):
        body = unseal(folder.maintained.read_bytes(), folder.maintained)
        setting, memo = msgspec.msgpack.decode(body, type=tuple[int, Memo])
        return memo if setting == _setting(folder) else None
    return None


def write_memo(folder: StoreFolder, memo: Memo) -> None:
    with suppress(OSError):
        write_atomically(folder.maintained, seal(msgspec.msgpack.encode((_setting(folder), memo))))


def _setting(folder: StoreFolder) -> int:
    """A memo holds for the release that wrote it, and for the clusters that its pass queued."""
    return key_of(VERSION + (folder.queues.read_text("utf-8", "replace") if folder.queues.exists() else ""))


def tree_key(tree: Tree, settings: object) -> int:
    edits = [(file, tree.stamp(file)) for file in sorted(tree.uncommitted())]
    return key_of(repr((tree.commit, tree.branch, edits, settings)))


def rows_with(snapshot: Snapshot, keys: Iterable[int]) -> set[int]:
    return {row for key in keys for row in snapshot.find("ids", key)}
