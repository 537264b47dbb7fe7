"""The backend that asks the git command."""

from collections.abc import Iterator

from moorline.git.backend import Backend, Entry, Index
from moorline.git.history import Branch, Commit
from moorline.git.layout import OBJECT_ID, Layout
from moorline.git.process import ObjectReader, output, run
from moorline.git.tree import Unreadable

_FIRST_PAGE = 256


class CommandBackend(Backend):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._root = layout.root
        self._reader = ObjectReader(layout.root)

    def _object(self, id: str) -> tuple[str, bytes] | Unreadable:
        return self._reader.read(id)

    def _name_to_id(self, revision: str) -> str | None:
        # Git dies, rather than answer no, of such names as `@{upstream}` when there is none.
        id = run(self._root, "rev-parse", "--verify", "--quiet", revision, no=(1, 128)).strip()
        if not id:
            run(self._root, "rev-parse", "--git-dir")
        return id if OBJECT_ID.fullmatch(id) else None

    def _renames(self, old: str, new: str) -> dict[str, str]:
        options = ("-r", "-z", "-M", "-l1000", "--name-status", "--diff-filter=R")
        fields = run(self._root, "diff-tree", *options, old, new, "--").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def walk(self, tip: str, exclude: str | None = None, *, first_parent: bool = False) -> Iterator[Commit]:
        ends = [tip, f"^{exclude}"] if exclude else [tip]
        order = "--first-parent" if first_parent else "--date-order"
        # Growing pages keep a walk that stops early cheap, and leave no process behind when it does.
        done, page = 0, _FIRST_PAGE
        with self._lock:
            self._refresh()
        while True:
            options = (order, "--header", "--encoding=none", f"--skip={done}", f"--max-count={page}")
            records = output(self._root, "rev-list", *options, *ends, "--").split(b"\0")[:-1]
            for id, _, data in (record.partition(b"\n") for record in records):
                yield self._parsed_commit(id.decode(), data)
            if len(records) < page:
                return
            done, page = done + page, page * 8

    def merge_base(self, one: str, other: str) -> str | None:
        if not (self.commit(one) and self.commit(other)):
            return None
        return one if one == other else run(self._root, "merge-base", one, other, no=(1,)).strip() or None

    def branches(self) -> list[Branch]:
        columns = "--format=%(refname) %(objectname) %(symref)"
        rows = run(self._root, "for-each-ref", columns, "refs/heads", "refs/remotes").split("\n")[:-1]
        return [Branch.of_ref(ref, tip) for ref, tip, alias_of in (row.split(" ") for row in rows) if not alias_of]

    def index(self) -> Index:
        entries, skipped = {}, set()
        for row in run(self._root, "ls-files", "-z", "-t", "--stage").split("\0")[:-1]:
            facts, _, path = row.partition("\t")
            tag, mode, id, _ = facts.split()
            entries[path] = Entry(int(mode, 8), id)
            if tag == "S":
                skipped.add(path)
        return Index(entries, frozenset(skipped))

    def tracks(self, file: str) -> bool:
        return file in run(self._root, "ls-files", "-z", "--", f":(literal){file}").split("\0")

    def status(self) -> dict[str, bool]:
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all")
        rows = run(self._root, "status", *options).split("\0")[:-1]
        return {row[3:]: row[:2] != "AD" for row in rows if not row.endswith("/")}

    def path_setting(self, name: str) -> str | None:
        return run(self._root, "config", "-z", "--path", "--get", name, no=(1,)).rstrip("\0") or None

    def ignore_settings(self) -> tuple[str | None, bool]:
        options = ("-z", "--type=bool-or-str", "--get-regexp", r"^core\.(excludesfile|ignorecase)$")
        rows = (row.partition("\n") for row in run(self._root, "config", *options, no=(1,)).split("\0"))
        values = {name: value for name, _, value in rows}
        return values.get("core.excludesfile"), values.get("core.ignorecase") == "true"

    def has_attribute(self, path: str, name: str) -> bool:
        return run(self._root, "check-attr", "-z", name, "--", path).endswith("\0set\0")

    def follow(self, name: str) -> tuple[str, str | None]:
        """As `Layout.follow`, for any ref format."""
        target = run(self._root, "symbolic-ref", "--quiet", name, no=(1,)).strip() or name
        return target, run(self._root, "rev-parse", "--verify", "--quiet", target, no=(1,)).strip() or None

    def close(self) -> None:
        with self._lock:
            self._reader.close()
