"""Where what a reference names used to be. Each old version of a file is read once, for all references together."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from moorline.base.paths import folders_above
from moorline.memory.docs.code import is_code, words_among
from moorline.memory.docs.listing import Listing
from moorline.memory.docs.missing import Missing, MissingFile, MissingText
from moorline.memory.docs.past import Past, Version
from moorline.memory.docs.present import Present

# These are large, change often, and define no name.
_BULK = re.compile(r"(?:^|/)(?:i18n|l10n|_?locales?|translations)/|[.-]lock(?:\.\w+)?$|\.(?:sum|snap|min\.\w+)$")


class Home(NamedTuple):
    """The file or folder that it was, or was in, until at least the step of this age."""

    path: str
    age: int


class Deletions:
    """The files and folders that are gone, each with the age of its last deletion."""

    def __init__(self, past: Past, present: Present, oldest: int) -> None:
        past.reach(oldest)
        self.ages: dict[str, int] = {}
        deleted = [
            (age, edit.path) for age, step in enumerate(past.steps[:oldest]) for edit in step.edits if not edit.new
        ]
        for age, file in reversed(deleted):
            self.ages |= dict.fromkeys([file, *folders_above(file)], age)
        self._gone = Listing(file for _, file in deleted).without(present.listing)
        self._is_ignored = present.is_ignored

    def home(self, missing: MissingFile) -> Home | None:
        """The last to go of those that it may mean. One that git now ignores is made by a build."""
        paths = (path for path in missing.find(self._gone) if not self._is_ignored(path))
        return min((Home(path, self.ages[path]) for path in paths), key=_age, default=None)


def homes_when_written(past: Past, present: Present, asked: Sequence[tuple[Missing, int]]) -> list[Home | None]:
    """For each reference and the age of its line, its home at that time. A file's may be older."""
    deletions = Deletions(past, present, max((age for _, age in asked), default=0))
    texts = {at: (missing, age) for at, (missing, age) in enumerate(asked) if isinstance(missing, MissingText)}
    in_texts = _text_homes(past, texts)
    return [
        deletions.home(missing) if isinstance(missing, MissingFile) else in_texts.get(at)
        for at, (missing, _) in enumerate(asked)
    ]


def _text_homes(past: Past, asked: dict[int, tuple[MissingText, int]]) -> dict[int, Home]:
    search = _Search(asked.items())
    for file, versions in past.versions.items():
        ages = [version.age for version in versions]
        for age in search.ages_for(file):
            # The oldest edit since then began from the file as it was then.
            newer = bisect_right(ages, age - 1)
            if newer and versions[newer - 1].edit.old:
                search.look_in(versions[newer - 1], age)
    return search.run(past)


class _Search:
    def __init__(self, asked: Iterable[tuple[int, tuple[MissingText, int]]]) -> None:
        self._by_word: dict[bytes, list[tuple[int, MissingText, int]]] = defaultdict(list)
        self._ages_anywhere: set[int] = set()
        self._ages_by_file: dict[str, set[int]] = defaultdict(set)
        self._versions: dict[str, dict[Version, set[int]]] = defaultdict(lambda: defaultdict(set))
        for key, (missing, age) in asked:
            self._by_word[missing.word].append((key, missing, age))
            if missing.files is None:
                self._ages_anywhere.add(age)
            for file in missing.files or ():
                self._ages_by_file[file].add(age)

    def ages_for(self, file: str) -> set[int]:
        """The times at which some reference may have been in the file."""
        ages = self._ages_by_file.get(file, set())
        return ages | self._ages_anywhere if self._ages_anywhere and may_be_home(file) else ages

    def look_in(self, version: Version, age: int) -> None:
        self._versions[version.edit.old][version].add(age)

    def run(self, past: Past) -> dict[int, Home]:
        homes: dict[int, Home] = {}
        words = frozenset(self._by_word) - {b""}
        for id, data in past.blobs(self._versions):
            hopeful = [each for word in (b"", *words_among(words, data)) for each in self._by_word.get(word, ())]
            for version, ages in self._versions[id].items():
                for key, missing, age in hopeful:
                    if key not in homes and age in ages and missing.was_in(version.edit.path, data):
                        homes[key] = Home(version.edit.path, version.age)
        return homes


def may_be_home(file: str) -> bool:
    return is_code(file) and not _BULK.search(file)


def _age(home: Home) -> int:
    return home.age
