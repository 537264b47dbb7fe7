"""A reference that the tree does not bear out, and the means to recognise what it names in an older tree."""

from collections.abc import Callable
from typing import NamedTuple

from moorline.memory.docs.listing import Listing
from moorline.memory.docs.references import Reference


class MissingFile(NamedTuple):
    """A file or a folder."""

    reference: Reference
    # Whether it is plainly meant to be in this repository. If not, only history can show that it is.
    expected: bool
    # The file or folder that the reference would mean, among the given ones.
    find: Callable[[Listing], str | None]
    guess: str | None = None


class MissingText(NamedTuple):
    """A name, a script or a heading: something that a file would hold."""

    reference: Reference
    expected: bool
    # Whether a file, with the given content, holds it. Only those that pass the two quick tests below are asked.
    is_in: Callable[[str, bytes], bool]
    could_hold: Callable[[str], bool]
    word: bytes = b""
    guess: str | None = None


Missing = MissingFile | MissingText
