"""Memory for coding agents that knows when it has gone stale.

The names in `__all__` are the whole public library; docs/library.md describes them. Every submodule is private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from moorline.base.version import VERSION as _VERSION

if _TYPE_CHECKING:
    from moorline._memory import Memory, open
    from moorline._standalone import capture, check
    from moorline.base.errors import InputError, MoorlineError, StoreError
    from moorline.freshness.verdicts import AnchorResult, Basis, Freshness, Status, Verdict
    from moorline.results.audit import Audit
    from moorline.results.claims import Result
    from moorline.results.packet import Packet
    from moorline.results.writes import Applied

__version__ = _VERSION
__all__ = [
    "AnchorResult",
    "Applied",
    "Audit",
    "Basis",
    "Freshness",
    "InputError",
    "Memory",
    "MoorlineError",
    "Packet",
    "Result",
    "Status",
    "StoreError",
    "Verdict",
    "capture",
    "check",
    "open",
]

# Loaded on first use, so that a command or a parser process pays only for what it needs.
_HOMES = {
    "_memory": ("Memory", "open"),
    "results.audit": ("Audit",),
    "results.claims": ("Result",),
    "results.packet": ("Packet",),
    "results.writes": ("Applied",),
    "_standalone": ("capture", "check"),
    "base.errors": ("InputError", "MoorlineError", "StoreError"),
    "freshness.verdicts": ("AnchorResult", "Basis", "Freshness", "Status", "Verdict"),
}

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(_import_module(f"moorline.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'moorline' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
