"""The working tree without the files that were never added, which a commit would leave behind."""

from functools import cached_property

from moorline.git.tree import Content, NoFile, digest_of
from moorline.git.working import WorkingTree


class TrackedTree(WorkingTree):
    def read(self, path: str) -> Content:
        return NoFile.MISSING if path in self._untracked else super().read(path)

    def digest(self, path: str) -> str:
        return digest_of(self.read(path))

    def paths(self) -> list[str]:
        return [path for path in super().paths() if path not in self._untracked]

    @cached_property
    def _untracked(self) -> set[str]:
        return self._status.keys() - self._index.entries.keys()
