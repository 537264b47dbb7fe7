"""After an edit, and before a stop: the claims and instruction lines that the conversation broke."""

from typing import TYPE_CHECKING

from moorline.agents.hooks.conversation import Beginning, Conversation, Instructed
from moorline.agents.hooks.exposure import exposed
from moorline.agents.hooks.payload import Event
from moorline.graph.model import Entry
from moorline.memory.workspace import Workspace
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from moorline.agents.hooks.blame import Blame
    from moorline.agents.hooks.texts import Fault
    from moorline.results.claims import Result


def on_edit(workspace: Workspace, snapshot: Snapshot, conversation: Conversation, event: Event) -> str:
    claims = _claims_broken(workspace, snapshot, conversation, event)
    lines = _lines_broken(workspace, conversation, event)
    if not claims and not lines:
        return ""
    from moorline.agents.hooks.texts import broken_by_edit

    return broken_by_edit(claims, lines)


def _claims_broken(
    workspace: Workspace, snapshot: Snapshot, conversation: Conversation, event: Event
) -> "list[Result]":
    entries = exposed(snapshot, workspace.repository.working_tree(), event.edited)
    if not entries:
        return []
    from moorline.agents.hooks.blame import Blame, severity, take_stock

    beginning = conversation.noted(Beginning) or conversation.note(take_stock(workspace, snapshot, event.edited))
    blame = Blame(workspace, snapshot, beginning)
    broken = blame.broken(blame.within_reach(entries, event.edited))
    severities = {result.id: severity(result) for result in broken}
    news = {entry.id for entry in entries if _has_worsened(conversation, entry, severities.get(entry.id, 0))}
    return [result for result in broken if result.id in news]


def _has_worsened(conversation: Conversation, entry: Entry, severity: int) -> bool:
    """Since the agent was last told of it. Further edits to code that is known to be broken are no news."""
    subject = _as_last_verified(entry)
    if not severity:
        conversation.forget("broken", subject)
        conversation.forget("false", subject)
        return False
    is_newly_broken = conversation.is_news("broken", subject)
    return conversation.is_news("false", subject) if severity > 1 else is_newly_broken


def _lines_broken(workspace: Workspace, conversation: Conversation, event: Event) -> "list[Fault]":
    instructed = conversation.noted(Instructed)
    if instructed and instructed.cited_files.isdisjoint(event.edited):
        return []
    from moorline.agents.hooks.lines import broken_by, survey

    instructed = instructed or conversation.note(survey(workspace.repository, event.agent, event.edited)[0])
    new = [fault for fault in broken_by(workspace.repository, event.edited) if fault.key not in instructed.faults]
    return [fault for fault in new if conversation.is_news("broken", fault.key)]


def on_stop(workspace: Workspace, snapshot: Snapshot, conversation: Conversation, event: Event) -> str:
    from moorline.agents.hooks.blame import Blame, take_stock

    beginning = conversation.noted(Beginning) or conversation.note(take_stock(workspace, snapshot))
    blame = Blame(workspace, snapshot, beginning)
    files = blame.changed_files()
    # All that there is to say of the files as they are now was said at the end of an earlier turn.
    tree = workspace.repository.working_tree()
    if not files or not conversation.is_news("stopped", [(file, tree.stamp(file)) for file in sorted(files)]):
        return ""
    from moorline.agents.hooks.texts import left_unsettled

    claims = _claims_unsettled(conversation, blame, exposed(snapshot, tree, files))
    lines = _lines_unsettled(workspace, conversation, blame.base, files)
    return left_unsettled(claims, lines) if claims or lines else ""


def _claims_unsettled(conversation: Conversation, blame: "Blame", entries: list[Entry]) -> "list[Result]":
    subjects = {entry.id: _as_last_verified(entry) for entry in entries}
    broken = blame.broken([entry for entry in entries if not conversation.was_said("unsettled", subjects[entry.id])])
    return [result for result in broken if conversation.is_news("unsettled", subjects[result.id])]


def _lines_unsettled(
    workspace: Workspace, conversation: Conversation, base: str | None, files: set[str]
) -> "list[Fault]":
    instructed = conversation.noted(Instructed)
    if instructed is None or base is None or instructed.cited_files.isdisjoint(files):
        return []
    from moorline.agents.hooks.lines import broken_since

    new = [fault for fault in broken_since(workspace.repository, base) if fault.key not in instructed.faults]
    return [fault for fault in new if conversation.is_news("unsettled", fault.key)]


def _as_last_verified(entry: Entry) -> str:
    """A claim that was confirmed can be broken anew."""
    return f"{entry.id} {len(entry.verifications)}"
