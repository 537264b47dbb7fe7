"""Which commit removed what a dead reference names, and where it went."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from moorline.git import log
from moorline.memory.docs.documents import Page
from moorline.memory.docs.listing import Listing
from moorline.memory.docs.missing import Missing, MissingFile, MissingText
from moorline.memory.docs.past import Past
from moorline.memory.docs.present import Present
from moorline.results.docs import ReferenceKind

# How far back to look for what was already gone when its line was written. Counts, so that every run says the same.
_MOST_COMMITS = 2000
_MOST_VERSIONS = 300
_MOST_RENAMES = 20


class Removal(NamedTuple):
    commit: str | None = None
    # The file or folder that it was, or was in.
    home: str | None = None
    # What took its place: a path that git saw it renamed to, or a name.
    successor: str | None = None


class Removals:
    def __init__(self, past: Past, present: Present) -> None:
        self._past = past
        self._present = present
        self.is_cut_short = False

    def of(self, missing: Missing, page: Page) -> Removal:
        home = self._past.home(missing, page)
        if isinstance(missing, MissingFile):
            return self._of_file(home or missing.find(self._deleted))
        for step, edit in self._edits_to(home) if home else self._recent_edits:
            if edit.old and self._past.held(missing, edit.path, edit.old):
                return Removal(step.commit, edit.path, self._new_name(missing, edit))
        self.is_cut_short |= len(self._recent_edits) == _MOST_VERSIONS
        return Removal()

    def _of_file(self, home: str | None) -> Removal:
        step = self._deletion(home) if home else None
        if home is None or step is None:
            self.is_cut_short |= len(self._recent_steps) == _MOST_COMMITS
            return Removal()
        return Removal(step.commit, home, self._followed(home))

    def _followed(self, path: str) -> str | None:
        """Where a chain of renames has taken a file or a folder, if it is still there."""
        for _ in range(_MOST_RENAMES):
            step = self._deletion(path)
            moved = self._renamed(path, step) if step else None
            if moved is None or moved in self._present.listing:
                return moved
            path = moved
        return None

    def _renamed(self, path: str, step: log.Step) -> str | None:
        """A folder was renamed if most of its files went to one place, and kept their paths inside it."""
        if all(edit.old for edit in step.edits):
            return None
        renames = self._past.renames(step.commit)
        inside = [edit.path for edit in step.edits if edit.path.startswith(path + "/") and not edit.new]
        if not inside:
            return renames.get(path)
        moves = [(renames.get(file, ""), file.removeprefix(path)) for file in inside]
        folders = Counter(new.removesuffix(rest) for new, rest in moves if new.endswith(rest))
        return next((folder for folder, count in folders.items() if count * 2 > len(inside)), None)

    def _deletion(self, path: str) -> log.Step | None:
        prefix = path + "/"
        for step in self._past.steps():
            if any(file == path or file.startswith(prefix) for file in step.deleted):
                return step
        return None

    def _edits_to(self, file: str) -> Iterator[tuple[log.Step, log.Edit]]:
        """Newest first. If the file was renamed, the name may have gone from it later."""
        is_gone = file not in self._present.listing
        names = {file, self._followed(file)} if is_gone else {file}
        return ((step, edit) for step in self._past.steps() for edit in step.edits if edit.path in names)

    def _new_name(self, missing: MissingText, edit: log.Edit) -> str | None:
        """The word that stands in its place, on a line that the edit otherwise kept."""
        if missing.reference.kind not in (ReferenceKind.SYMBOL, ReferenceKind.SETTING) or not (edit.old and edit.new):
            return None
        old, new = self._past.blob(edit.old), self._past.after(edit)
        old_words = set(re.findall(rb"[\w-]+", old))
        for line in old.split(b"\n"):
            before, word, after = line.strip().partition(missing.word)
            if word and len(before + after) > 3:
                in_place = re.findall(re.escape(before) + rb"([\w-]+)" + re.escape(after), new)
                names = {name.decode() for name in in_place if name not in old_words}
                if len(names) == 1 and self._present.code.has(name := names.pop()):
                    return missing.reference.written.replace(word.decode(), name)
        return None

    @cached_property
    def _recent_steps(self) -> list[log.Step]:
        return list(islice(self._past.steps(), _MOST_COMMITS))

    @cached_property
    def _recent_edits(self) -> list[tuple[log.Step, log.Edit]]:
        edits = ((step, edit) for step in self._past.steps() for edit in step.edits if edit.old)
        return list(islice(edits, _MOST_VERSIONS))

    @cached_property
    def _deleted(self) -> Listing:
        return Listing(file for step in self._recent_steps for file in step.deleted).without(self._present.listing)
