"""The tree that documents are checked against."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from moorline.anchors.resolver import Resolver
from moorline.memory.docs.code import Code
from moorline.memory.docs.listing import Listing
from moorline.memory.docs.tasks import Tasks


class Present:
    def __init__(self, root: Path, resolver: Resolver, names: Iterable[str]) -> None:
        """`names` are all that `code` will be asked about."""
        self.root = root
        self.resolver = resolver
        self.tree = resolver.tree
        self.listing = Listing(self.tree.paths())
        self.code = Code(resolver, sorted(self.listing.files), names)

    @cached_property
    def tasks(self) -> Tasks:
        return Tasks(self.code, self.listing)

    @cached_property
    def labels(self) -> set[str]:
        """In MyST, a link to `#label` leads to `(label)=` in any document."""
        texts = (self.code.read(file) for file in self.listing.files if file.endswith(".md"))
        return {label.decode() for text in texts if b")=" in text for label in re.findall(rb"(?m)^\(([\w-]+)\)=", text)}

    def is_ignored(self, path: str) -> bool:
        """As a file or as a folder."""
        return self.tree.is_ignored(path) or self.tree.is_ignored(path + "/_")

    def is_left_over(self, path: str) -> bool:
        """Whether it is a folder that only this checkout has, such as one that still holds a cache after a move."""
        place = self.root / path
        is_plain_folder = self.tree.is_working and place.is_dir() and os.path.realpath(place) == str(place)
        return is_plain_folder and path not in self.listing and path not in self._submodules

    @cached_property
    def _submodules(self) -> list[str]:
        return self.code.read(".gitmodules").decode(errors="replace").split()
