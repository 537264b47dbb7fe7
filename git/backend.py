"""History as read from raw objects. A backend supplies the objects, and the searches that git does better."""

import os
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from moorline.base.errors import GitError
from moorline.base.paths import CLAIMS_FOLDER, is_claim_file
from moorline.git.history import Branch, Change, Commit
from moorline.git.layout import OBJECT_ID, Layout
from moorline.git.paths import INSIDE_GIT, LINK_LOOP, OUTSIDE
from moorline.git.tree import Unreadable

FOLDER, LINK, SUBMODULE = 0o040000, 0o120000, 0o160000
NOT_FETCHED = Unreadable("this clone has not fetched the file's content")
_LINK_HOPS = 40
_CACHED_TREES = 512
_TREE_ROWS = {40: re.compile(rb"\d+ [^\0]+\0.{20}", re.DOTALL), 64: re.compile(rb"\d+ [^\0]+\0.{32}", re.DOTALL)}


class Entry(NamedTuple):
    mode: int
    id: str


class Located(NamedTuple):
    """Where a path leads. `rest` is the part of it that lies inside a submodule."""

    entry: Entry
    path: str
    rest: str = ""


class Index(NamedTuple):
    entries: dict[str, Entry]
    # Entries that a sparse checkout leaves out of the working tree.
    skipped: frozenset[str]


class Backend(ABC):
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._lock = threading.RLock()
        self._trees: dict[str, dict[str, Entry]] = {}
        self._stamp: list[tuple[int, int] | None] = []
        self._edge: frozenset[str] = frozenset()

    @abstractmethod
    def _object(self, id: str) -> tuple[str, bytes] | Unreadable:
        """An object's type and content. Called with the lock held, after `_refresh`."""

    @abstractmethod
    def _name_to_id(self, revision: str) -> str | None: ...

    @abstractmethod
    def _renames(self, old: str, new: str) -> dict[str, str]: ...

    @abstractmethod
    def walk(self, tip: str, exclude: str | None = None, *, first_parent: bool = False) -> Iterator[Commit]: ...

    @abstractmethod
    def merge_base(self, one: str, other: str) -> str | None: ...

    @abstractmethod
    def branches(self) -> list[Branch]: ...

    @abstractmethod
    def index(self) -> Index: ...

    @abstractmethod
    def tracks(self, file: str) -> bool:
        """Whether the index has this file. Far cheaper than `index`, in a large repository."""

    @abstractmethod
    def status(self) -> dict[str, bool]:
        """Paths that are staged, modified or untracked, leaving out submodules and nested repositories.

        Each says whether it differs from HEAD, which a file that was added and then deleted does not.
        """

    @abstractmethod
    def path_setting(self, name: str) -> str | None: ...

    @abstractmethod
    def ignore_settings(self) -> tuple[str | None, bool]:
        """`core.excludesFile` and `core.ignoreCase`."""

    @abstractmethod
    def has_attribute(self, path: str, name: str) -> bool: ...

    @abstractmethod
    def close(self) -> None:
        """Release processes and files. The next question opens them again."""

    def _refresh(self) -> None:
        """Start afresh after a gc or a fetch: an open reader still sees pruned packs and the old shallow edge."""
        stamp = [_stamp(f"{self.layout.common_dir}/{name}") for name in ("shallow", "objects/pack")]
        if stamp != self._stamp:
            self.close()
            self._edge = self.layout.shallow_edge()
            self._stamp = stamp

    def object(self, id: str) -> tuple[str, bytes] | Unreadable:
        if not OBJECT_ID.fullmatch(id):
            return NOT_FETCHED
        with self._lock:
            self._refresh()
            return self._object(id)

    def blob(self, id: str) -> bytes | Unreadable:
        found = self.object(id)
        return found if isinstance(found, Unreadable) else found[1]

    def checked_out(self, path: str, id: str) -> bytes | Unreadable:
        """The blob as git writes it at this path, with `$Id$` filled in if the `ident` attribute asks for that."""
        data = self.blob(id)
        if isinstance(data, bytes) and b"$Id$" in data and self.has_attribute(path, "ident"):
            return data.replace(b"$Id$", f"$Id: {id} $".encode())
        return data

    def resolve(self, revision: str) -> str | None:
        if not revision or revision.startswith("-") or not revision.isprintable():
            return None
        id = self._name_to_id(revision)
        while id and not isinstance(found := self.object(id), Unreadable):
            if found[0] != "tag":
                return id if found[0] == "commit" else None
            id = found[1].split(None, 2)[1].decode()
        return None

    def commit(self, commit: str) -> Commit | None:
        found = self.object(commit)
        if isinstance(found, Unreadable) or found[0] != "commit":
            return None
        return self._parsed_commit(commit, found[1])

    def _parsed_commit(self, commit: str, data: bytes) -> Commit:
        header, _, message = data.partition(b"\n\n")
        parents = () if commit in self._edge else re.findall(rb"\nparent (\w+)", header)
        time = re.search(rb"\ncommitter .*> +(\d+)", header)
        return Commit(commit, tuple(map(bytes.decode, parents)), int(time[1]) if time else 0, _subject(header, message))

    def is_ancestor(self, ancestor: str, descendant: str) -> bool:
        return self.merge_base(ancestor, descendant) == ancestor

    def is_shallow(self) -> bool:
        return bool(self.layout.shallow_edge())

    def root_tree(self, commit: str) -> str:
        found = self.object(commit)
        if isinstance(found, Unreadable) or found[0] != "commit":
            raise GitError(f"this clone lacks commit {commit}")
        return found[1].split(None, 2)[1].decode()

    def _rows(self, tree: str | None) -> list[bytes]:
        if tree is None:
            return []
        data = self.blob(tree)
        if isinstance(data, Unreadable):
            raise GitError(f"this clone lacks tree {tree}")
        return _TREE_ROWS[len(tree)].findall(data)

    def listing(self, tree: str) -> dict[str, Entry]:
        listing = self._trees.get(tree)
        if listing is None:
            if len(self._trees) >= _CACHED_TREES:
                self._trees.clear()
            listing = self._trees[tree] = dict(map(_parse_row, self._rows(tree)))
        return listing

    def locate(self, root_tree: str, path: str) -> Located | Unreadable | None:
        """Follow a path through folders and symbolic links. None if nothing is there."""
        trail = [("", Entry(FOLDER, root_tree))]
        ahead = path.split("/")[::-1]
        hops = 0
        while ahead and trail[-1][1].mode != SUBMODULE:
            name, here = ahead.pop(), trail[-1][1]
            if name in ("", "."):
                continue
            if name == "..":
                trail.pop()
                if not trail:
                    return OUTSIDE
            elif name.lower() == ".git":
                return INSIDE_GIT
            elif here.mode != FOLDER or (entry := self.listing(here.id).get(name)) is None:
                return None
            elif entry.mode != LINK:
                trail.append((name, entry))
            elif (hops := hops + 1) > _LINK_HOPS:
                return LINK_LOOP
            else:
                target = self._link_target(entry)
                if isinstance(target, Unreadable):
                    return target
                if target.startswith("/"):
                    del trail[1:]
                ahead += target.split("/")[::-1]
        return Located(trail[-1][1], "/".join(name for name, _ in trail[1:]), "/".join(ahead[::-1]))

    def _link_target(self, link: Entry) -> str | Unreadable:
        """Where a symbolic link points. A target that starts with a slash starts at the repository's root."""
        data = self.blob(link.id)
        if isinstance(data, Unreadable):
            return data
        target = os.fsdecode(data)
        if not target.startswith("/"):
            return target
        root = str(self.layout.root)
        return target.removeprefix(root) if target.startswith(f"{root}/") else OUTSIDE

    def blob_id(self, commit: str, path: str) -> str | None:
        """Links are followed, as in `Tree.read`. A path inside a submodule has the submodule's commit."""
        found = self.locate(self.root_tree(commit), path)
        return found.entry.id if isinstance(found, Located) else None

    def differences(self, old: str | None, new: str | None) -> Iterator[tuple[str, Entry | None, Entry | None]]:
        """Each path that differs between two trees. Unlike libgit2's diff, it never enters a shared subtree."""
        pending, is_listing = [("", old, new)], old is None
        while pending:
            prefix, old, new = pending.pop()
            if prefix == f"{CLAIMS_FOLDER}/" and not is_listing:
                # It holds no code, and may have thousands of files.
                continue
            old_rows, new_rows = set(self._rows(old)), set(self._rows(new))
            before, after = dict(map(_parse_row, old_rows - new_rows)), dict(map(_parse_row, new_rows - old_rows))
            for name in before.keys() | after.keys():
                (old_folder, old_file), (new_folder, new_file) = _sort(before.get(name)), _sort(after.get(name))
                if old_folder != new_folder:
                    pending.append((f"{prefix}{name}/", old_folder, new_folder))
                if old_file != new_file and not is_claim_file(prefix + name):
                    yield prefix + name, old_file, new_file

    def changes(self, old: str | None, new: str, *, renames: bool = False) -> list[Change]:
        found = sorted(self.differences(self.root_tree(old) if old else None, self.root_tree(new)))
        moves: dict[str, str] = {}
        if renames and old:
            deleted = {path: before.id for path, before, after in found if before and not after}
            added = {path: after.id for path, before, after in found if after and not before}
            moves = self._moves(old, new, deleted, added)
        targets = set(moves.values())
        return [
            Change(path if before else None, path if after else moves.get(path))
            for path, before, after in found
            if path not in targets
        ]

    def _moves(self, old: str, new: str, deleted: dict[str, str], added: dict[str, str]) -> dict[str, str]:
        if not deleted or not added:
            return {}
        sources = {id: path for path, id in deleted.items()}
        targets = {id: path for path, id in added.items()}
        exact = {path: targets[id] for id, path in sources.items() if id in targets}
        if len(exact) == len(deleted) == len(added):
            return exact
        try:
            return {source: to for source, to in self._renames(old, new).items() if source in deleted and to in added}
        except GitError:
            # Similarity needs content, which a partial clone may lack.
            return exact


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _parse_row(row: bytes) -> tuple[str, Entry]:
    label, _, id = row.partition(b"\0")
    mode, _, name = label.partition(b" ")
    return os.fsdecode(name), Entry(int(mode, 8), id.hex())


def _sort(entry: Entry | None) -> tuple[str | None, Entry | None]:
    """An entry as a folder's id or as a file."""
    return (entry.id, None) if entry and entry.mode == FOLDER else (None, entry)


def _subject(header: bytes, message: bytes) -> str:
    encoding = re.search(rb"\nencoding ([\w-]+)", header)
    try:
        text = message.decode(encoding[1].decode() if encoding else "utf-8", "replace")
    except (LookupError, UnicodeError):
        text = message.decode("utf-8", "replace")
    return text.strip().partition("\n")[0].rstrip()
