"""A store that is not shared serves every branch, so a claim that is retired on one is retired on all."""

from collections.abc import Sequence

from moorline.freshness.request import Detail
from moorline.freshness.verdicts import is_proven
from moorline.memory.judge import Judge
from moorline.memory.workspace import Workspace


def retirement_warnings(workspace: Workspace, ids: Sequence[str], batch: str) -> list[str]:
    repository = workspace.repository
    default, history = repository.default_branch(), repository.history()
    if not ids or default is None or history is None or default == repository.head().branch:
        return []
    tip = history.resolve(f"refs/heads/{default}") or history.resolve(f"refs/remotes/origin/{default}")
    snapshot, is_local = workspace.ledger.snapshot(), not workspace.is_shared()
    retired = [entry for entry in map(snapshot.get, ids) if entry and (is_local or entry.private)]
    if tip is None or not retired:
        return []
    judgements = Judge(workspace, snapshot, workspace.settings(), tip, detail=Detail.VERDICT).judgements(retired)
    return [
        f'"{entry.id}" still holds on {default}, and is now retired there too. If it should last until this branch is '
        f"merged, undo this with `moorline batch revoke {batch}`."
        for entry, judgement in zip(retired, judgements, strict=True)
        if is_proven(judgement.verdict)
    ]
