"""Memory for coding agents that knows when it has gone stale.

The names in `__all__` are the whole public library; docs/library.md describes them. Every submodule but
`langchain` is private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from moorline.base.version import VERSION as _VERSION

if _TYPE_CHECKING:
    from moorline._capture import Captured, capture, capture_many, symbols
    from moorline._memory import Memory, open
    from moorline._standalone import check, check_docs
    from moorline.base.errors import GitError, InputError, ModelError, MoorlineError, Refused, StoreError
    from moorline.freshness.verdicts import AnchorResult, Basis, Dependency, Freshness, Impact, Level, Status, Verdict
    from moorline.results.audit import Audit
    from moorline.results.claims import Result, Shown
    from moorline.results.docs import DocsCheck
    from moorline.results.packet import Packet
    from moorline.results.settled import Settled
    from moorline.results.triage import Triage
    from moorline.results.writes import Applied, Changed, Exported, Imported

__version__ = _VERSION
__all__ = [
    "AnchorResult",
    "Applied",
    "Audit",
    "Basis",
    "Captured",
    "Changed",
    "Dependency",
    "DocsCheck",
    "Exported",
    "Freshness",
    "GitError",
    "Impact",
    "Imported",
    "InputError",
    "Level",
    "Memory",
    "ModelError",
    "MoorlineError",
    "Packet",
    "Refused",
    "Result",
    "Settled",
    "Shown",
    "Status",
    "StoreError",
    "Triage",
    "Verdict",
    "capture",
    "capture_many",
    "check",
    "check_docs",
    "open",
    "symbols",
]

# Loaded on first use, so that a command or a parser process pays only for what it needs.
_HOMES = {
    "_memory": ("Memory", "open"),
    "results.audit": ("Audit",),
    "results.claims": ("Result", "Shown"),
    "results.docs": ("DocsCheck",),
    "results.packet": ("Packet",),
    "results.settled": ("Settled",),
    "results.triage": ("Triage",),
    "results.writes": ("Applied", "Changed", "Exported", "Imported"),
    "_capture": ("Captured", "capture", "capture_many", "symbols"),
    "_standalone": ("check", "check_docs"),
    "base.errors": ("GitError", "InputError", "ModelError", "MoorlineError", "Refused", "StoreError"),
    "freshness.verdicts": ("AnchorResult", "Basis", "Dependency", "Freshness", "Impact", "Level", "Status", "Verdict"),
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
