"""What a baseline keeps to find a range by. It holds hashes and counts, and none of the text."""

from base64 import b64decode, b64encode
from functools import lru_cache
from typing import NamedTuple

import msgspec

from moorline.anchors.ranges.sketch import Outline


class Agreement(NamedTuple):
    """How far, in levels, the surroundings of a place are those that the range had."""

    above: int = 0
    below: int = 0


class Surroundings(NamedTuple):
    """For each side, hashes of ever more of the tokens beside it."""

    above: bytes
    below: bytes

    def agreement(self, other: "Surroundings") -> Agreement:
        return Agreement(_levels_shared(self.above, other.above), _levels_shared(self.below, other.below))


class Marks(NamedTuple):
    raw: str
    fingerprint: str
    outline: Outline
    surroundings: Surroundings
    lines_of_code: int
    # How many tokens it has, and a hash of the first. With none, it is compared as text.
    tokens: int = 0
    head: int = 0
    # Its lines before its first token and after its last. Negative where a token runs past its end.
    margins: tuple[int, int] = (0, 0)
    # How often the file repeated it, and the most that any repetition shared of its surroundings.
    twins: int = 0
    twin_agreement: Agreement = Agreement()
    # Whether no repetition had its outline's lines above, and none those below.
    own_neighbours: tuple[bool, bool] = (False, False)

    def written(self) -> str:
        outline = [sketch.encode("utf-16-be") for sketch in self.outline]
        return b64encode(msgspec.msgpack.encode([*self[:2], outline, *self[3:]])).decode()


@lru_cache(maxsize=4096)
def read_marks(written: str) -> Marks:
    raw, fingerprint, outline, *rest = msgspec.msgpack.decode(b64decode(written))
    sketches = [sketch.decode("utf-16-be") for sketch in outline]
    return msgspec.convert([raw, fingerprint, sketches, *rest], Marks)


def are_sound(written: str) -> bool:
    try:
        return bool(read_marks(written).outline.lines)
    except (msgspec.DecodeError, ValueError, TypeError, AttributeError):
        return False


def _levels_shared(ours: bytes, theirs: bytes) -> int:
    levels = len(ours) // 2
    return next(
        (level for level in range(levels) if ours[2 * level : 2 * level + 2] != theirs[2 * level : 2 * level + 2]),
        levels,
    )
