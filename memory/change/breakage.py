"""The claims that a change breaks."""

from collections.abc import Sequence
from contextlib import suppress
from operator import gt

from moorline.base.errors import GitError
from moorline.base.text import some
from moorline.freshness.verdicts import Basis, Level, Status, is_failing, is_stale, other_branch, reaches
from moorline.git.backend import NOT_FETCHED
from moorline.git.repository import Repository
from moorline.graph.model import Entry, Verification
from moorline.memory.judge import Judge
from moorline.results.claims import Result


def broken_since(
    repository: Repository,
    at_base: Judge,
    entries: Sequence[Entry],
    results: Sequence[Result],
    vouched_for: set[str],
    level: Level | None,
) -> tuple[list[Result], list[str]]:
    """Those that are worse than at the base, or at fault though the change says they are true. Then any warning."""

    def faults(result: Result) -> tuple[bool, ...]:
        is_partial = is_stale(result) or result.basis is Basis.PARTIAL
        return is_stale(result), is_partial, is_failing(result), reaches(result, level or Level.HIGH)

    base = at_base.resolver.tree.commit or ""
    pairs = zip(entries, results, strict=True)
    faulty = [(entry, now) for entry, now in pairs if any(faults(now)) and not other_branch(now)]
    broken, unknown = [], []
    for (entry, now), then in zip(faulty, at_base.results([entry for entry, _ in faulty]), strict=True):
        if entry.id in vouched_for:
            broken.append(now)
        elif not _lacks_files(repository, base, then):
            if any(map(gt, faults(now), faults(then))):
                broken.append(now)
        elif any(_is_of_the_same_files(repository, verification, base) for verification in entry.verifications):
            broken.append(now)
        else:
            unknown.append(entry.id)
    return broken, [_not_fetched(unknown, base)] if unknown else []


def _lacks_files(repository: Repository, base: str, then: Result) -> bool:
    """As a partial clone does. That is no sign that the claim held there."""
    unread = [anchor.file for anchor in then.anchors if anchor.status is Status.UNREADABLE]
    backend = repository.backend()
    try:
        blobs = [backend.blob_id(base, file) for file in unread]
    except GitError:
        return True
    return any(backend.blob(blob) == NOT_FETCHED for blob in blobs if blob)


def _is_of_the_same_files(repository: Repository, verification: Verification, base: str) -> bool:
    """By their ids, which a clone has even without their content."""
    if verification.commit and not verification.uncommitted:
        blob_id = repository.backend().blob_id
        files = [baseline.file for baseline in verification.baselines if baseline]
        with suppress(GitError):
            blobs = [(blob_id(base, file), blob_id(verification.commit, file)) for file in files]
            return all(at_base is not None and at_base == verified for at_base, verified in blobs)
    return False


def _not_fetched(ids: list[str], base: str) -> str:
    return (
        f"This partial clone lacks the base's files, so these stale claims are left out, though the change may have "
        f"broken them: {some(ids)}. `git diff --stat {base[:12]}` fetches the files."
    )
