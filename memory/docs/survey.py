"""Some documents, checked against one tree."""

from functools import cached_property
from typing import NamedTuple

from moorline.anchors.resolver import Resolver
from moorline.base.settings import Settings
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.memory.docs.dead import Concerns, Suspect, dead_references
from moorline.memory.docs.documents import Page
from moorline.memory.docs.fix import rewritten
from moorline.memory.docs.ignoring import kept_references
from moorline.memory.docs.listing import tail_of
from moorline.memory.docs.missing import MissingFile
from moorline.memory.docs.past import Past
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.memory.docs.removal import Removal, Removals
from moorline.memory.docs.review import Reviewer
from moorline.memory.docs.symbols import names_to_index
from moorline.results.docs import Dead, Review

_FEW_FILES = 20


class Found(NamedTuple):
    """A dead reference, with what its callers need beside the finding."""

    dead: Dead
    page: Page
    reference: Reference
    # The file or folder that it was, or was in.
    home: str | None
    # What to write in its place, if git shows that it was renamed.
    fix: str | None


class Survey:
    def __init__(
        self,
        repository: Repository,
        tree: Tree,
        settings: Settings,
        pages: list[Page],
        concerns: Concerns | None = None,
    ) -> None:
        """With `concerns`, only the references that it accepts are judged."""
        self._repository = repository
        self._settings = settings
        self._concerns = concerns or (lambda _: True)
        self._past = Past(repository, tree, tree.commit) if tree.commit else None
        if self._past:
            self._past.expect(page for page in pages if page.instructs)
        self._pages = [(page, kept_references(page, settings.docs.ignore_references)) for page in pages]
        wanted = (reference for _, references in self._pages for reference in filter(self._concerns, references))
        self._present = Present(repository.root, Resolver(tree), names_to_index(wanted))
        self._removals = Removals(self._past, self._present) if self._past else None

    @cached_property
    def dead(self) -> list[Suspect]:
        """Before anything is asked about what became of them."""
        return dead_references(self._pages, self._concerns, self._present, self._past)

    def traced(self, suspect: Suspect) -> Found:
        page, missing, reference = suspect.page, suspect.missing, suspect.missing.reference
        removal = self._removals.of(missing, suspect.home) if self._removals else Removal(guess=missing.guess)
        commit, home, successor, guess = removal
        fix = None
        if isinstance(missing, MissingFile) and home and successor:
            fix = rewritten(reference, page, home, successor)
        dead = Dead(page.file, reference.line, reference.written, reference.kind, commit, successor or guess)
        return Found(dead, page, reference, home, fix)

    def cited_files(self) -> set[str]:
        """Those that the documents name, and those that hold a name which few files hold."""
        listing, files = self._present.listing, set()
        for name in {reference.name for _, references in self._pages for reference in references}:
            files.update(listing.ending_in(tail_of(name.partition("#")[0])))
            if len(holders := self._present.code.files_with(name)) <= _FEW_FILES:
                files.update(holders)
        return files & listing.files

    def reviews(self) -> list[Review]:
        """A statement with a dead reference is left out, since it must be rewritten anyway."""
        if self._past is None:
            return []
        dead = {(suspect.page.file, suspect.missing.reference.statement) for suspect in self.dead}
        pages = []
        for page, references in self._pages:
            wanted = {reference.statement for reference in filter(self._concerns, references)}
            wanted = {statement for statement in wanted if (page.file, statement) not in dead}
            pages.append((page, [reference for reference in references if reference.statement in wanted]))
        return Reviewer(self._repository, self._present, self._past, self._settings.freshness).reviews(pages)

    @property
    def is_cut_short(self) -> bool:
        """Whether the search for a removing commit stopped before history did."""
        return self._removals is not None and self._removals.is_cut_short

    def close(self) -> None:
        if self._past:
            self._past.close()
