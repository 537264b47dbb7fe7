"""Which references are dead.

One that the tree lacks is dead if it was there when its line was written. Failing that, it must be plainly meant for
this repository, in words that leave no doubt.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from moorline.memory.docs import stance
from moorline.memory.docs.documents import Page
from moorline.memory.docs.homes import Home, homes_when_written
from moorline.memory.docs.links import missing_link
from moorline.memory.docs.listing import extension
from moorline.memory.docs.missing import Aim, Missing, MissingFile
from moorline.memory.docs.past import Past
from moorline.memory.docs.paths import PathFinder
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.memory.docs.symbols import SymbolFinder
from moorline.results.docs import ReferenceKind

Concerns = Callable[[Reference], bool]
_FOR_CONTRIBUTORS = re.compile(r"architecture|internals|contribut|develop(?:ment|ing)|hacking", re.IGNORECASE)
# These are developed in their authors' own repositories.
_ADD_ONS = re.compile(r"plugin|extension|theme", re.IGNORECASE)
_SOURCE_PATHS_OF_AN_INWARD_PAGE = 3
_FEW = 2


class Suspect(NamedTuple):
    page: Page
    missing: Missing
    is_inward: bool
    home: Home | None = None
    # Whether it had that home when its line was written, and not only before.
    was_there: bool = False


def dead_references(
    pages: list[tuple[Page, list[Reference]]], concerns: Concerns, present: Present, past: Past | None
) -> list[Suspect]:
    """In the order of the pages and their lines."""
    suspects = []
    for page, references in pages:
        in_page = [each for each in _suspects(page, references, concerns, present) if not _is_excused(each)]
        suspects += sorted(in_page, key=lambda suspect: suspect.missing.reference.place)
        if past and in_page:
            past.expect([page])
    if past:
        suspects = _with_homes(suspects, present, past)
    strangers = Counter(_block(suspect) for suspect in suspects if not _is_dead(suspect))
    dead: dict[tuple[str, tuple[int, int]], Suspect] = {}
    for suspect in filter(_is_dead, suspects):
        # A user's guide that lists names which were never here is listing another program's.
        if suspect.is_inward or isinstance(suspect.missing, MissingFile) or strangers[_block(suspect)] <= _FEW:
            dead.setdefault((suspect.page.file, suspect.missing.reference.place), suspect)
    return list(dead.values())


def _is_excused(suspect: Suspect) -> bool:
    reference = suspect.missing.reference
    if suspect.missing.aim is Aim.FAINT and not (suspect.is_inward and stance.is_asserted(reference)):
        return True
    # Whatever the sentence says, a reader will follow a link.
    return reference.kind is not ReferenceKind.LINK and stance.is_disowned(reference)


def _is_dead(suspect: Suspect) -> bool:
    reference, aim = suspect.missing.reference, suspect.missing.aim
    if suspect.was_there:
        return True
    if aim is not Aim.PLAIN and not (suspect.home and suspect.is_inward):
        return False
    if reference.kind is ReferenceKind.LINK:
        return not stance.is_example(reference)
    return stance.is_asserted(reference)


def _with_homes(suspects: list[Suspect], present: Present, past: Past) -> list[Suspect]:
    """A file is looked for over the document's whole life, since a line may be edited after it has gone wrong."""
    ages = [past.age_of(past.written_in(each.page, each.missing.reference.line)) for each in suspects]
    lives = {
        file: past.age_of_oldest_line(page) for file, page in {each.page.file: each.page for each in suspects}.items()
    }
    asked = [
        (each.missing, lives[each.page.file] if isinstance(each.missing, MissingFile) else age)
        for each, age in zip(suspects, ages, strict=True)
    ]
    homes = homes_when_written(past, present, asked)
    return [
        suspect._replace(home=home, was_there=home.age < age) if home else suspect
        for suspect, home, age in zip(suspects, homes, ages, strict=True)
    ]


def _block(suspect: Suspect) -> tuple[str, int, ReferenceKind]:
    reference = suspect.missing.reference
    return suspect.page.file, reference.statement.block, reference.kind


def _suspects(page: Page, references: list[Reference], concerns: Concerns, present: Present) -> Iterator[Suspect]:
    paths = [reference for reference in references if reference.kind is ReferenceKind.PATH]
    is_inward = _is_inward(page, paths, present)
    path_finder = PathFinder(present, page, paths, is_inward)
    symbol_finder = SymbolFinder(present, page, references, path_finder.find, is_inward)
    yield from (Suspect(page, each, is_inward) for each in path_finder.missing() if concerns(each.reference))
    for reference in filter(concerns, references):
        missing: Missing | None = None
        match reference.kind:
            case ReferenceKind.LINK:
                missing = missing_link(reference, page, present)
            case ReferenceKind.SYMBOL | ReferenceKind.SETTING:
                missing = symbol_finder.missing(reference)
            case ReferenceKind.SCRIPT | ReferenceKind.TARGET:
                missing = present.tasks.missing(reference, is_inward or page.is_readme)
        if missing:
            yield Suspect(page, missing, is_inward)


def _is_inward(page: Page, paths: list[Reference], present: Present) -> bool:
    """Whether it is about this repository's own code. A guide for users names their files and other tools' settings."""
    if page.instructs or (_FOR_CONTRIBUTORS.search(page.file) and not _ADD_ONS.search(page.file)):
        return True
    named = {reference.name for reference in paths if "/" in reference.name and extension(reference.name)}
    found = [path for path in named if present.listing.ending_in(path) and not path.startswith(".")]
    return len(found) >= _SOURCE_PATHS_OF_AN_INWARD_PAGE and len(found) * 2 >= len(named)
