"""The library's front door. Each method delegates, and imports its work when first called."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from moorline.memory.workspace import Workspace
from moorline.results.audit import Audit
from moorline.results.claims import Shown
from moorline.results.packet import Packet
from moorline.results.writes import Applied, Changed

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from moorline.results.settled import Settled
    from moorline.results.triage import Triage
    from moorline.results.writes import Exported, Imported


def open(path: "str | os.PathLike[str]" = ".") -> "Memory":
    """The memory of the repository that holds `path`. Nothing is created before the first write."""
    return Memory(Workspace(Path(path)))


class Memory:
    """Made by `moorline.open`. Safe to share between threads, sees other processes' writes, and holds no lock."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.close()

    @property
    def root(self) -> Path:
        return self._workspace.root

    def apply(
        self,
        proposal: "Mapping[str, Any] | str | os.PathLike[str]",
        *,
        allow_unresolved: bool = False,
        skip_duplicates: bool = False,
        at: str | None = None,
        batch: str | None = None,
        dry_run: bool = False,
        private: bool = False,
    ) -> Applied:
        """Store all of a proposal or none of it. A dry run only validates."""
        from moorline.memory.write.apply import Options, apply, load_proposal

        options = Options(allow_unresolved, skip_duplicates, at, batch, dry_run, private)
        return apply(self._workspace, load_proposal(proposal), options)

    def context(
        self,
        query: str = "",
        *,
        limit: int | None = None,
        budget: int | None = None,
        files: Sequence[str] = (),
        at: str | None = None,
    ) -> Packet:
        from moorline.memory.read.context import context

        return context(self._workspace, query, limit=limit, budget=budget, files=files, at=at)

    def audit(
        self,
        *,
        at: str | None = None,
        base: str | None = None,
        impact: str | None = None,
        executor: "Executor | None" = None,
    ) -> Audit:
        from moorline.memory.read.audit import audit

        return audit(self._workspace, at=at, base=base, impact=impact, executor=executor)

    def triage(self, *, at: str | None = None) -> "Triage":
        from moorline.memory.read.triage import triage

        return triage(self._workspace, at=at)

    def show(self, id: str, *, full: bool = False) -> Shown:
        from moorline.memory.read.show import show

        return show(self._workspace, id, full=full)

    def confirm(self, id: str, seen: str) -> Changed:
        """Verify a claim against today's code. `seen` is the review token of the change that was read."""
        from moorline.memory.write.settle import confirm

        return confirm(self._workspace, id, seen)

    def revise(
        self,
        id: str,
        text: str | None = None,
        *,
        anchors: Sequence[Mapping[str, Any]] | None = None,
        seen: str | None = None,
    ) -> Applied:
        """To keep the wording and an anchor whose code has changed takes the review token, as `seen`."""
        from moorline.memory.write.revise import revise

        return revise(self._workspace, id, text, anchors, seen=seen)

    def retire(self, id: str, reason: str) -> Changed:
        from moorline.memory.write.settle import retire

        return retire(self._workspace, id, reason)

    def settle(self, decisions: Sequence[Mapping[str, Any]]) -> "Settled":
        """Confirm, revise and retire in one batch. A decision that cannot stand is refused alone."""
        from moorline.memory.write.decisions import settle

        return settle(self._workspace, decisions)

    def export(self, file: "str | os.PathLike[str]") -> "Exported":
        from moorline.memory.write.exchange import export

        return export(self._workspace, file)

    def import_(self, file: "str | os.PathLike[str]") -> "Imported":
        from moorline.memory.write.exchange import import_

        return import_(self._workspace, file)
