"""Where the journal stands against HEAD. It parses nothing and changes nothing."""

from datetime import UTC, datetime

from moorline.base.redact import redact
from moorline.memory.history.drift import drift, unprocessed
from moorline.memory.history.packet_drift import overlap
from moorline.memory.workspace import Workspace
from moorline.results.status import Standing, StatusDrift, Unprocessed


def status(workspace: Workspace, *, verbose: bool = False) -> Standing:
    found = drift(workspace.repository, workspace.journal)
    oldest = None if found.oldest is None else datetime.fromtimestamp(found.oldest, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    commits = None
    if verbose:
        anchored = workspace.read(lambda snapshot: snapshot.files()) if found.behind else set()
        commits = tuple(
            Unprocessed(commit.id, redact(commit.subject), tuple(overlap(anchored, files)))
            for commit, files in unprocessed(workspace.repository, found)
        )
    summary = StatusDrift(found.state, found.pin, found.behind, found.ahead, oldest, found.advice)
    return Standing(str(workspace.root), found.branch, found.head, summary, commits)
