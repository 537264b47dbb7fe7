"""At the start: how much memory there is and what needs a look. It also notes how things stand, to blame nobody."""

import time

from moorline.agents.hooks.blame import judged, take_stock
from moorline.agents.hooks.conversation import Beginning, Conversation, forget_old_conversations
from moorline.agents.hooks.lines import survey
from moorline.agents.hooks.payload import Event
from moorline.agents.hooks.texts import at_start
from moorline.memory.workspace import Workspace
from moorline.results.claims import Result
from moorline.store.snapshot.reader import Snapshot

_COUNTING_SECONDS = 1.5
_FIRST_ROUND = 25


def on_start(workspace: Workspace, snapshot: Snapshot, conversation: Conversation, event: Event) -> str:
    # Others may have worked while a resumed conversation lay still, but a compacted one has not paused.
    if event.source == "compact" and conversation.noted(Beginning):
        return ""
    conversation.note(take_stock(workspace, snapshot))
    instructed, dead = survey(workspace.repository, event.agent)
    conversation.note(instructed)
    if not conversation.is_news("started", event.source):
        return ""
    forget_old_conversations(workspace)
    return at_start(snapshot.live_claims, _judged_in_time(workspace, snapshot), dead)


def _judged_in_time(workspace: Workspace, snapshot: Snapshot) -> list[Result]:
    """The oldest claims, as many as there is time for."""
    deadline = time.monotonic() + _COUNTING_SECONDS
    claims = snapshot.claims()
    results = judged(workspace, snapshot, claims[:_FIRST_ROUND])
    while len(results) < len(claims) and time.monotonic() < deadline:
        results += judged(workspace, snapshot, claims[len(results) : 2 * len(results)])
    return results
