"""Finding and reading the files that the index lacks, whether in a worktree or in a commit."""

from collections.abc import Callable, Mapping
from hashlib import sha1
from pathlib import Path

from moorline.base.errors import InputError
from moorline.base.paths import CLAIMS_FOLDER
from moorline.base.redact import redact
from moorline.base.text import one_line, some
from moorline.graph.claim_files import read_file
from moorline.graph.fields import Fields
from moorline.store.shared.index import PRIVATE, File, FileIndex

# A file's content by its path within the folder. It raises `InputError` with the reason why there is none.
Read = Callable[[str], bytes]
Changes = dict[str, File | None]
_MOST_FAULTS_NAMED = 5
_FAULT_CHARS = 200


def changes_in_worktree(
    index: FileIndex, stamps: Mapping[str, str], read: Read, root: Path, written: Mapping[str, File]
) -> Changes:
    """A file that we have just `written`, or that git has only written again, is not parsed again."""
    known = index.files()
    changes: Changes = dict.fromkeys(known.keys() - stamps.keys() - {PRIVATE})
    for name, stamp in stamps.items():
        before = known.get(name)
        if before and before.stamp == stamp:
            continue
        file = _read(name, stamp, read, root, before or written.get(name))
        if file is before:
            index.restamp(name, stamp)
        else:
            changes[name] = file._replace(stamp=stamp)
    return changes


def changes_in_commit(index: FileIndex, blobs: Mapping[str, str], read: Read, root: Path) -> Changes:
    known = index.files()
    changes: Changes = dict.fromkeys(known.keys() - blobs.keys() - {PRIVATE})
    differing = (name for name, blob in blobs.items() if name not in known or known[name].blob != blob)
    return changes | {name: _read(name, "", read, root, None) for name in differing}


def _read(name: str, stamp: str, read: Read, root: Path, before: File | None) -> File:
    blob = ""
    try:
        data = read(name)
        blob = blob_id(data)
        if before and before.blob == blob:
            return before
        return File(stamp, blob, list(filter(None, read_file(data, Fields(root)))))
    except InputError as error:
        return File(stamp, blob, (), one_line(redact(error.problems[0][:_FAULT_CHARS])))


def blob_id(data: bytes) -> str:
    """Git's, if it hashes with SHA-1. If not, a commit's files are merely all read."""
    data = data.replace(b"\r\n", b"\n")
    return sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def warnings_about(index: FileIndex) -> list[str]:
    faults = list(index.faults().items())
    warnings = [f"Skipped {_shown(name)}: {fault}" for name, fault in faults[:_MOST_FAULTS_NAMED]]
    if more := faults[_MOST_FAULTS_NAMED:]:
        warnings.append(f"Also skipped {some([_shown(name) for name, _ in more])}.")
    if lingering := [_shown(name) for name in index.lingering()]:
        warnings.append(f"A purged claim is still in {some(lingering)}. `moorline share` removes it.")
    return warnings


def _shown(name: str) -> str:
    return "this clone's private store" if name == PRIVATE else one_line(f"{CLAIMS_FOLDER}/{name}")
