"""The lines of instruction files that are wrong, and those of them that a conversation made so."""

from collections.abc import Collection, Iterable

from moorline.agents.hooks.conversation import Instructed
from moorline.agents.hooks.texts import Fault
from moorline.agents.setup.loading import loaded_at_start
from moorline.git.repository import Repository
from moorline.memory.docs.check import check_docs
from moorline.memory.docs.documents import Shelf
from moorline.memory.docs.instructions import broken_by_edits, check_instructions
from moorline.results.docs import Dead, Review


def survey(repository: Repository, agent: str, but_for: Collection[str] = ()) -> tuple[Instructed, list[Fault]]:
    """With the dead references in the files that the agent has loaded. `but_for` are files that it has edited."""
    tree = repository.working_tree()
    shelf = Shelf(repository.root, tree, [])
    loaded = {page.file for page in shelf.pages(loaded_at_start(repository, agent))}
    dead, cited = check_instructions(repository, loaded | {page.file for page in shelf.instructions()})
    # Whatever was wrong at the commit is left out when it is compared with, so only uncommitted faults are noted.
    is_clean = tree.uncommitted().issubset(but_for)
    known = {fault.key for fault in broken_since(repository, tree.commit)} if tree.commit and not is_clean else set()
    known -= {fault.key for fault in broken_by(repository, but_for)}
    instructed = Instructed(frozenset({*cited, *but_for}), frozenset(known))
    return instructed, _faults([reference for reference in dead if reference.file in loaded], ())


def broken_by(repository: Repository, files: Collection[str]) -> list[Fault]:
    """By the uncommitted changes to these files."""
    return _faults(*broken_by_edits(repository, files))


def broken_since(repository: Repository, commit: str) -> list[Fault]:
    pages = Shelf(repository.root, repository.working_tree(), []).instructions()
    if not pages:
        return []
    checked = check_docs(repository, [page.file for page in pages], base=commit)
    return _faults(checked.dead, checked.review)


def _faults(dead: Iterable[Dead], reviews: Iterable[Review]) -> list[Fault]:
    return [*map(Fault.of_dead, dead), *map(Fault.of_review, reviews)]
