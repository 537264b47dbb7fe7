"""Rebuilds the read snapshot if it is damaged, and fills in vectors that it lacks."""

from moorline.store.snapshot.publish import fill_vectors
from moorline.upkeep.maintenance.report import Detail
from moorline.upkeep.maintenance.run import Run


def tend(run: Run) -> tuple[int, list[Detail]]:
    ledger, fault = run.workspace.ledger, run.view.fault
    if run.vectors is None:
        return 0, []
    if not run.dry_run:
        if fault:
            ledger.rebuild()
        if run.embedder:
            with ledger.writing("maintain") as snapshot:
                fill_vectors(snapshot.folder, snapshot, run.embedder, vectors=run.vectors)
    run.snapshot_repaired = True
    return 1, [Detail(None, f"rebuilt, since {fault}" if fault else "added missing vectors")]
