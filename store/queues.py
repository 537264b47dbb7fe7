"""What maintenance has put aside for an agent to judge. It is derived, so a missing or damaged file is just empty."""

from pathlib import Path

import msgspec

from moorline.base.files import write_atomically
from moorline.store.folder import StoreFolder


class Queues(msgspec.Struct, frozen=True):
    # Groups of claims that might be said as one.
    consolidate: tuple[tuple[str, ...], ...] = ()
    # Claims that nothing checks, each with when it was last reviewed.
    review: tuple[tuple[str, str], ...] = ()


def read_queues(store_dir: Path) -> Queues:
    try:
        return msgspec.json.decode(StoreFolder(store_dir).queues.read_bytes(), type=Queues)
    except (OSError, msgspec.DecodeError):
        return Queues()


def write_queues(store_dir: Path, queues: Queues) -> None:
    write_atomically(StoreFolder(store_dir).queues, msgspec.json.encode(queues))
