"""The way from a baseline's commit to the tree being judged: each first-parent commit, then the uncommitted edits."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from moorline.anchors.moves.clues import Clues, Lines
from moorline.anchors.moves.places import Read, may_hold, text_of
from moorline.anchors.moves.renames import pair_renames
from moorline.anchors.resolver import Resolver
from moorline.anchors.span import Target, digest
from moorline.git.repository import Repository
from moorline.git.tree import Content, NoFile

# A commit, or None for the working tree.
State = str | None
_MOST_UNCOMMITTED = 5000
# Of each commit. What one step reads as its end, the next reads as its start.
_KEPT_FILES = 1024


class Edit(NamedTuple):
    """The lines that a step added to a file, and those that it took away."""

    gained: Lines
    lost: Lines


class Timeline:
    """Asks git once for all baselines, as long as the oldest is asked about first."""

    def __init__(self, repository: Repository, resolver: Resolver) -> None:
        self.repository = repository
        self.resolver = resolver
        self.present: State = None if resolver.tree.is_working else resolver.tree.commit
        self._line: list[str] = []
        self._positions: dict[str, int] = {}
        self._readers: dict[State, Read] = {self.present: resolver.read}
        self._steps: dict[tuple[str, State], Step] = {}

    def since(self, commit: str) -> list[State]:
        """From that commit, which this clone has, to the present."""
        tip = self.resolver.tree.commit
        assert tip
        if commit == tip:
            line = [tip]
        elif commit in self._positions:
            line = self._line[self._positions[commit] :]
        else:
            line = self._ask_git(commit, tip)
        return [*line, None] if self.present is None else [*line]

    def is_on_the_line(self, commit: str) -> bool:
        """False for a commit of another branch, merged or not. Ask after `since`."""
        return commit in self._positions or commit == self.resolver.tree.commit

    def reader(self, state: State) -> Read:
        if state not in self._readers:
            assert state
            self._readers[state] = lru_cache(_KEPT_FILES)(self.repository.tree_at(state).read)
        return self._readers[state]

    def step(self, before: State, after: State) -> "Step":
        assert before
        if (before, after) not in self._steps:
            self._steps[before, after] = Step(self, before, after)
        return self._steps[before, after]

    def _ask_git(self, commit: str, tip: str) -> list[str]:
        later = list(self.repository.backend().walk(tip, commit, first_parent=True))[::-1]
        if not later:
            return [commit, tip]
        ours = [*later[0].parents[:1], *(found.id for found in later)]
        if len(ours) > len(self._line):
            self._line, self._positions = ours, {id: position for position, id in enumerate(ours)}
        return ours if ours[0] == commit else [commit, *ours]


class Step:
    """What differs between two states. Nothing is read until it is asked for."""

    def __init__(self, timeline: Timeline, before: str, after: State) -> None:
        self._timeline = timeline
        self._before, self._after = before, after
        self.read_before, self.read_after = timeline.reader(before), timeline.reader(after)
        self._edits: dict[str, Edit] = {}

    @cached_property
    def files(self) -> list[str]:
        """Changed, added or deleted."""
        uncommitted = self._timeline.resolver.tree.uncommitted() if self._after is None else ()
        return sorted({*self._committed, *uncommitted})

    def was_ignored(self, file: str) -> bool:
        return self._timeline.repository.tree_at(self._before).is_ignored(file)

    def is_added(self, file: str) -> bool:
        return self._contents[file][0] is None and self._contents[file][1] is not None

    def is_deleted(self, file: str) -> bool:
        return file in self._contents and self._contents[file][0] is not None and self._contents[file][1] is None

    def plain_rename(self, file: str) -> str | None:
        """Where a file went, if its content is the same and no other file of the step had or has it."""
        if not self.is_deleted(file):
            return None
        before, after = self._by_content[self._contents[file][0]]
        return after[0] if len(before) == len(after) == 1 and self.is_added(after[0]) else None

    @cached_property
    def renames(self) -> dict[str, str]:
        if self._after is not None:
            changes = self._timeline.repository.backend().changes(self._before, self._after, renames=True)
            return {old: new for old, new in changes if old and new and old != new}
        deleted = {file: self.read_before(file) for file in self.files if self.is_deleted(file)}
        if not deleted or len(self.files) > _MOST_UNCOMMITTED:
            return {}
        return pair_renames(deleted, {file: self.read_after(file) for file in self.files if self.is_added(file)})

    def edit(self, file: str) -> Edit:
        if file not in self._edits:
            before = Counter(text_of(self.read_before(file)).split("\n"))
            after = Counter(text_of(self.read_after(file)).split("\n"))
            differing = {line for line, _ in before.items() ^ after.items()}
            gained = {line for line in differing if after[line] > before[line]}
            self._edits[file] = Edit(Lines("\n".join(gained)), Lines("\n".join(differing - gained)))
        return self._edits[file]

    def gainers(self, clues: Clues) -> dict[str, list[Target]]:
        """For each file, the targets that may have come into it."""
        return self._likely(clues, self.read_after, lambda edit: edit.gained)

    def losers(self, clues: Clues) -> dict[str, list[Target]]:
        """For each file, the targets that may have left it."""
        return self._likely(clues, self.read_before, lambda edit: edit.lost)

    def _likely(self, clues: Clues, read: Read, side: Callable[[Edit], Lines]) -> dict[str, list[Target]]:
        likely = {}
        for file in self.files if clues else ():
            text = text_of(read(file)) if may_hold(file, clues) else ""
            if text and not clues.rule_out(text) and (targets := clues.likely(text, side(self.edit(file)))):
                likely[file] = targets
        return likely

    @cached_property
    def _committed(self) -> dict[str, tuple[str | None, str | None]]:
        """Each file's blob before and after, up to the last commit."""
        backend, last = self._timeline.repository.backend(), self._after or self._timeline.resolver.tree.commit
        if last is None or last == self._before:
            return {}
        differences = backend.differences(backend.root_tree(self._before), backend.root_tree(last))
        return {file: (old.id if old else None, new.id if new else None) for file, old, new in differences}

    @cached_property
    def _contents(self) -> dict[str, tuple[str | None, str | None]]:
        """A name for each file's content before and after. None where there is no such file."""
        if self._after is not None:
            return self._committed
        return {file: (_name_of(self.read_before(file)), _name_of(self.read_after(file))) for file in self.files}

    @cached_property
    def _by_content(self) -> dict[str | None, tuple[list[str], list[str]]]:
        """The files that had it, and those that have it."""
        files: dict[str | None, tuple[list[str], list[str]]] = {}
        for file, (before, after) in self._contents.items():
            files.setdefault(before, ([], []))[0].append(file)
            files.setdefault(after, ([], []))[1].append(file)
        return files


def _name_of(content: Content) -> str | None:
    if content is NoFile.MISSING:
        return None
    return digest(content) if isinstance(content, bytes) else ""
