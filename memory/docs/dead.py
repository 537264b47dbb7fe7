"""Which of a document's references are dead.

One that the tree lacks is dead if it was there when its line was written. Failing that, it must be plainly meant for
this repository, in words that leave no doubt.
"""

import re
from collections.abc import Callable, Iterator

from moorline.memory.docs import stance
from moorline.memory.docs.documents import Page
from moorline.memory.docs.links import missing_link
from moorline.memory.docs.listing import extension
from moorline.memory.docs.missing import Missing
from moorline.memory.docs.past import Past
from moorline.memory.docs.paths import PathFinder
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.memory.docs.symbols import SymbolFinder
from moorline.results.docs import ReferenceKind

Concerns = Callable[[Reference], bool]
_FOR_CONTRIBUTORS = re.compile(r"architecture|internals|contribut|develop(?:ment|ing)|hacking", re.IGNORECASE)
_SOURCE_PATHS_OF_AN_INWARD_PAGE = 3


def dead_references(
    page: Page, references: list[Reference], concerns: Concerns, present: Present, past: Past | None
) -> list[Missing]:
    dead: dict[tuple[int, int], Missing] = {}
    for missing in _missing(page, references, concerns, present):
        reference = missing.reference
        if (reference.line, reference.column) not in dead and _is_dead(missing, page, past):
            dead[reference.line, reference.column] = missing
    return [dead[place] for place in sorted(dead)]


def _is_dead(missing: Missing, page: Page, past: Past | None) -> bool:
    reference = missing.reference
    if reference.kind is ReferenceKind.LINK and missing.expected:
        # Whatever the sentence says, a reader will follow it.
        return not stance.is_placeholder(reference) or bool(past and past.home(missing, page))
    if stance.is_called_gone(reference):
        return False
    if missing.expected and stance.is_asserted(reference):
        return True
    return bool(past and past.home(missing, page))


def _missing(page: Page, references: list[Reference], concerns: Concerns, present: Present) -> Iterator[Missing]:
    paths = [reference for reference in references if reference.kind is ReferenceKind.PATH]
    is_inward = _is_inward(page, paths, present)
    path_finder = PathFinder(present, page.folder, paths, is_inward)
    symbol_finder = SymbolFinder(present, path_finder.find, is_inward)
    yield from (missing for missing in path_finder.missing() if concerns(missing.reference))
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
            yield missing


def _is_inward(page: Page, paths: list[Reference], present: Present) -> bool:
    """Whether it is about this repository's own code. A guide for users names their files and other tools' settings."""
    if page.instructs or _FOR_CONTRIBUTORS.search(page.file):
        return True
    named = {reference.name for reference in paths if "/" in reference.name and extension(reference.name)}
    found = [path for path in named if present.listing.ending_in(path) and not path.startswith(".")]
    return len(found) >= _SOURCE_PATHS_OF_AN_INWARD_PAGE and len(found) * 2 >= len(named)
