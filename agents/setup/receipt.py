"""What removal could not tell from the files alone, such as that one was there, but empty, before setup.

It is local to the checkout, usually not needed, and never holds a copy of a file.
"""

from contextlib import suppress
from pathlib import Path

import msgspec
from xxhash import xxh3_64_hexdigest

from moorline.base.files import write_atomically


class _Patch(msgspec.Struct, frozen=True):
    """Turns what removal leaves, if its hash is `of`, into what was there."""

    of: str
    start: int
    end: int
    data: bytes


class Receipt(msgspec.Struct):
    patches: dict[str, _Patch] = {}
    empty_folders: list[str] = []

    @classmethod
    def load(cls, path: Path) -> "Receipt":
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(path.read_bytes(), type=cls)
        return cls()

    def save(self, path: Path) -> None:
        if self.patches or self.empty_folders:
            write_atomically(path, msgspec.json.encode(self))
        elif path.exists():
            path.unlink()

    def note(self, file: str, original: bytes | None, left: bytes | None) -> None:
        """`left` is what removal would leave. None is no file."""
        self.patches.pop(file, None)
        if original is not None and original != left:
            left = left or b""
            start = _shared(original, left)
            tail = _shared(original[start:][::-1], left[start:][::-1])
            kept = original[start : len(original) - tail]
            self.patches[file] = _Patch(xxh3_64_hexdigest(left), start, len(left) - tail, kept)

    def restored(self, file: str, left: bytes | None) -> bytes | None:
        patch, data = self.patches.pop(file, None), left or b""
        if patch is None or patch.of != xxh3_64_hexdigest(data):
            return left
        return data[: patch.start] + patch.data + data[patch.end :]


def _shared(one: bytes, other: bytes) -> int:
    """How many bytes at the start are the same."""
    differences = (at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(differences, min(len(one), len(other)))
