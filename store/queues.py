"""What maintenance has put aside for an agent to judge. It is derived, so a missing or damaged file is just empty."""

from pathlib import Path

import msgspec

from moorline.base.files import write_atomically

_FILE = "queues.json"


class Queues(msgspec.Struct, frozen=True):
    # Groups of claims that might be said as one.
    consolidate: tuple[tuple[str, ...], ...] = ()
    # Claims that nothing checks, each with when it was last reviewed.
    review: tuple[tuple[str, str], ...] = ()


def read_queues(store_dir: Path) -> Queues:
    try:
        return msgspec.json.decode((store_dir / _FILE).read_bytes(), type=Queues)
    except (OSError, msgspec.DecodeError):
        return Queues()


def write_queues(store_dir: Path, queues: Queues) -> None:
    write_atomically(store_dir / _FILE, msgspec.json.encode(queues))


def clear_queues(store_dir: Path) -> None:
    (store_dir / _FILE).unlink(missing_ok=True)
