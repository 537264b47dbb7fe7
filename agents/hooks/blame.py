"""Tells what a conversation broke from what was broken before it, or came in broken with a pull."""

from collections.abc import Collection, Sequence
from functools import cached_property

from moorline.agents.hooks.conversation import Beginning
from moorline.agents.hooks.exposure import exposed
from moorline.freshness.request import Detail
from moorline.freshness.verdicts import Level, reaches, urgency
from moorline.git.reflog import last_arrival
from moorline.graph.facts import now
from moorline.graph.model import Entry
from moorline.memory.judge import Judge
from moorline.memory.workspace import Workspace
from moorline.results.claims import Result
from moorline.store.snapshot.reader import Snapshot


def judged(workspace: Workspace, snapshot: Snapshot, entries: Sequence[Entry], at: str | None = None) -> list[Result]:
    if not entries:
        return []
    return Judge(workspace, snapshot, workspace.settings(), at, detail=Detail.IMPACT).results(entries)


def severity(result: Result) -> int:
    """0 for a claim that probably still holds, 1 for one in doubt, and 2 for one that is probably false."""
    return reaches(result, Level.MEDIUM) + reaches(result, Level.HIGH)


def take_stock(workspace: Workspace, snapshot: Snapshot, but_for: Collection[str] = ()) -> Beginning:
    """`but_for` are files that the agent has already edited, which are taken to have been as committed."""
    at, tree = now(), workspace.repository.working_tree()
    uncommitted = {file: tree.stamp(file) for file in tree.uncommitted() if file not in but_for}
    edited = {entry.id for entry in exposed(snapshot, tree, but_for)}
    entries = [entry for entry in exposed(snapshot, tree, uncommitted) if entry.id not in edited]
    severities = {result.id: severity(result) for result in judged(workspace, snapshot, entries)}
    return Beginning(at, tree.commit, uncommitted, severities)


class Blame:
    def __init__(self, workspace: Workspace, snapshot: Snapshot, beginning: Beginning) -> None:
        self._workspace = workspace
        self._snapshot = snapshot
        self._beginning = beginning
        self._tree = workspace.repository.working_tree()

    @cached_property
    def base(self) -> str | None:
        """The commit that the conversation's own work rests on."""
        began = self._beginning.commit
        return last_arrival(self._workspace.root, began) if began and began != self._tree.commit else began

    def changed_files(self) -> set[str]:
        """By any means, committed since or not."""
        tree, history, before = self._tree, self._workspace.repository.history(), self._beginning.uncommitted
        files = tree.uncommitted() | before.keys()
        if history and tree.commit and self.base != tree.commit:
            files |= {file for change in history.changes(self.base, tree.commit) for file in change if file}
        return {file for file in files if before.get(file) != tree.stamp(file)}

    def within_reach(self, entries: list[Entry], files: Sequence[str]) -> list[Entry]:
        """Less those that the conversation's edits to these files cannot have made worse."""
        from moorline.agents.hooks.narrowing import edited_symbols, rests_on

        if self.base is None or not self._beginning.uncommitted.keys().isdisjoint(files):
            return entries
        before = self._workspace.repository.tree_at(self.base)
        edits = [(file, edited_symbols(file, before.read(file), self._tree.read(file))) for file in files]
        return [
            entry
            for entry in entries
            if not self._is_older(entry)
            or any(symbols is None or rests_on(entry, file, symbols, self._tree) for file, symbols in edits)
        ]

    def _is_older(self, entry: Entry) -> bool:
        """One that was written or confirmed during the conversation held then, whatever it was before."""
        return entry.reviewed_at < self._beginning.at

    def broken(self, entries: Sequence[Entry]) -> list[Result]:
        """Those that are worse than they were, the worst first."""
        results = {result.id: result for result in judged(self._workspace, self._snapshot, entries) if severity(result)}
        older = [entry for entry in entries if entry.id in results and self._is_older(entry)]
        for claim_id, before in self._severities_before(older):
            if claim_id in results and severity(results[claim_id]) <= before:
                del results[claim_id]
        return sorted(results.values(), key=urgency)

    def _severities_before(self, entries: list[Entry]) -> list[tuple[str, int]]:
        noted, began = self._beginning.severities, self._beginning.commit
        unnoted = [entry for entry in entries if entry.id not in noted]
        earlier = judged(self._workspace, self._snapshot, unnoted, began) if began else []
        if entries and self.base != began:
            earlier += judged(self._workspace, self._snapshot, entries, self.base)
        at_commits = [(result.id, severity(result)) for result in earlier]
        return [*at_commits, *((entry.id, noted[entry.id]) for entry in entries if entry.id in noted)]
