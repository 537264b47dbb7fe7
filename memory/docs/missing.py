"""A reference that the tree does not bear out, and the means to recognise what it names in an older tree."""

from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import NamedTuple

from moorline.memory.docs.listing import Listing
from moorline.memory.docs.references import Reference


class Aim(Enum):
    """How plainly a reference's shape and place say that it is meant for this repository."""

    # So plainly that it need never have existed.
    PLAIN = auto()
    # Only history can show that it is.
    POSSIBLE = auto()
    # It may have been here by chance, so its words must say so too.
    FAINT = auto()

    @classmethod
    def plain_if(cls, condition: bool) -> "Aim":
        return cls.PLAIN if condition else cls.POSSIBLE


class MissingFile(NamedTuple):
    """A file or a folder."""

    reference: Reference
    aim: Aim
    # The files or folders that the reference would mean, among the given ones.
    find: Callable[[Listing], list[str]]
    guess: str | None = None


class MissingText(NamedTuple):
    """A name, a script or a heading: something that a file would hold."""

    reference: Reference
    aim: Aim
    # Whether a file with the given content holds it.
    is_in: Callable[[str, bytes], bool]
    # The only files that could, if they are known, and a word that such a file must have, if there is one.
    files: Collection[str] | None = None
    word: bytes = b""
    guess: str | None = None

    def was_in(self, file: str, data: bytes) -> bool:
        return (self.files is None or file in self.files) and self.word in data and self.is_in(file, data)


Missing = MissingFile | MissingText
