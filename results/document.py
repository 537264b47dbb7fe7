"""What every answer has in common."""

from typing import Any

import msgspec
from msgspec import Struct


class Document(Struct, frozen=True):
    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        document: dict[str, Any] = _listed(msgspec.to_builtins(self))
        return document


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(member) for key, member in value.items()}
    return [_listed(member) for member in value] if isinstance(value, (list, tuple)) else value
