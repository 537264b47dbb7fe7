"""Which commit removed what a dead reference names, and where it went."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from moorline.git import log
from moorline.memory.docs.code import words_in
from moorline.memory.docs.homes import Deletions, Home, may_be_home
from moorline.memory.docs.missing import Missing, MissingFile, MissingText
from moorline.memory.docs.past import Past, Version
from moorline.memory.docs.present import Present
from moorline.results.docs import ReferenceKind

# How far back to look for what was already gone when its line was written. Counts, so that every run says the same.
_MOST_COMMITS = 3000
_MOST_VERSIONS = 300
_MOST_RENAMES = 20
_SHORTEST_CONTEXT = 4


class Removal(NamedTuple):
    commit: str | None = None
    # The file or folder that it was, or was in.
    home: str | None = None
    # What took its place: a path that git saw it renamed to, or a name.
    successor: str | None = None
    # Failing that, what it may have become.
    guess: str | None = None


class Removals:
    def __init__(self, past: Past, present: Present) -> None:
        self._past = past
        self._present = present
        self.is_cut_short = False

    def of(self, missing: Missing, home: Home | None) -> Removal:
        return self._of_file(missing, home) if isinstance(missing, MissingFile) else self._of_text(missing, home)

    def _of_file(self, missing: MissingFile, home: Home | None) -> Removal:
        home = home or self._deletions.home(missing)
        if home is None:
            self.is_cut_short |= self._past.reach(_MOST_COMMITS)
            return Removal(guess=missing.guess)
        # A namesake that stood beside it is not where it went.
        is_newer = any(
            not edit.old and age <= home.age for age, edit in self._past.versions.get(missing.guess or "", ())
        )
        guess = missing.guess if is_newer or missing.guess in self._present.listing.folders else None
        return Removal(self._past.steps[home.age].commit, home.path, self._followed(home), guess)

    def _of_text(self, missing: MissingText, home: Home | None) -> Removal:
        for age, edit in self._versions_since(home) if home else self._recent_versions(missing):
            if edit.old and missing.was_in(edit.path, self._past.blob(edit.old)):
                return Removal(self._past.steps[age].commit, edit.path, self._new_name(missing, edit), missing.guess)
        return Removal(guess=missing.guess)

    def _versions_since(self, home: Home) -> list[Version]:
        """Newest first, under each name that the file has had since."""
        versions: list[Version] = []
        path: str | None = home.path
        oldest = home.age
        for _ in range(_MOST_RENAMES):
            later = [version for version in self._past.versions.get(path or "", ()) if version.age <= oldest]
            versions = later + versions
            if not later or later[0].edit.new:
                break
            oldest = later[0].age
            path = self._renamed(Home(later[0].edit.path, oldest))
        return versions

    def _recent_versions(self, missing: MissingText) -> list[Version]:
        if missing.files is None:
            return self._recent_by_word.get(missing.word, [])
        self.is_cut_short |= self._past.reach(_MOST_COMMITS)
        versions = sorted(version for file in missing.files for version in self._past.versions.get(file, ()))
        return versions[:_MOST_VERSIONS]

    def _followed(self, home: Home) -> str | None:
        """Where a chain of renames has taken a file or a folder, if it is still there."""
        for _ in range(_MOST_RENAMES):
            moved = self._renamed(home)
            if moved is None or moved in self._present.listing:
                return moved
            if (age := self._deletion_since(moved, home.age)) is None:
                return None
            home = Home(moved, age)
        return None

    def _deletion_since(self, path: str, oldest: int) -> int | None:
        for age, step in enumerate(self._past.steps[:oldest]):
            if any(not edit.new and f"{edit.path}/".startswith(path + "/") for edit in step.edits):
                return age
        return None

    def _renamed(self, home: Home) -> str | None:
        """A folder was renamed if most of its files went to one place, and kept their paths inside it."""
        step = self._past.steps[home.age]
        if all(edit.old for edit in step.edits):
            return None
        renames = self._past.renames(step.commit)
        inside = [edit.path for edit in step.edits if edit.path.startswith(home.path + "/") and not edit.new]
        if not inside:
            return renames.get(home.path)
        moves = [(renames.get(file, ""), file.removeprefix(home.path)) for file in inside]
        folders = Counter(new.removesuffix(rest) for new, rest in moves if new.endswith(rest))
        return next((folder for folder, count in folders.items() if count * 2 > len(inside)), None)

    def _new_name(self, missing: MissingText, edit: log.Edit) -> str | None:
        """The new word that stands in its place, on a line that the edit otherwise kept."""
        if missing.reference.kind not in (ReferenceKind.SYMBOL, ReferenceKind.SETTING) or not edit.new:
            return None
        old, new = self._past.blob(edit.old), self._past.after(edit)
        for line in old.split(b"\n"):
            before, word, after = line.strip().partition(missing.word)
            if word and len(before + after) >= _SHORTEST_CONTEXT:
                names = {name.decode() for name in _between(before, after, new) if name not in old}
                if len(names) == 1 and self._present.code.is_in_file(edit.path, name := names.pop()):
                    return missing.reference.written.replace(word.decode(), name)
        return None

    @cached_property
    def _deletions(self) -> Deletions:
        return Deletions(self._past, self._present, _MOST_COMMITS)

    @cached_property
    def _recent_by_word(self) -> dict[bytes, list[Version]]:
        self._past.reach(_MOST_VERSIONS)
        edits = (Version(age, edit) for age, step in enumerate(self._past.steps) for edit in step.edits)
        versions = list(
            islice((each for each in edits if each.edit.old and may_be_home(each.edit.path)), _MOST_VERSIONS)
        )
        self.is_cut_short |= len(versions) == _MOST_VERSIONS or len(self._past.steps) > _MOST_VERSIONS
        words = {id: words_in(data) for id, data in self._past.blobs({version.edit.old for version in versions})}
        by_word = defaultdict(list)
        for version in versions:
            for word in words.get(version.edit.old, ()):
                by_word[word].append(version)
        return by_word


def _between(before: bytes, after: bytes, data: bytes) -> list[bytes]:
    lines = (line.strip() for line in data.split(b"\n"))
    middles = (
        line[len(before) : len(line) - len(after)] for line in lines if line.startswith(before) and line.endswith(after)
    )
    return [middle for middle in middles if re.fullmatch(rb"\w+", middle)]
