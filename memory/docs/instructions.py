"""What an agent should hear about its own instruction files, at the start of a session and after an edit."""

from collections.abc import Collection
from contextlib import closing
from typing import NamedTuple

from moorline.base.settings import load_settings
from moorline.freshness.verdicts import UNCOMMITTED
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.memory.docs.code import as_text, words_of
from moorline.memory.docs.documents import Shelf
from moorline.memory.docs.ignoring import kept_documents
from moorline.memory.docs.references import Reference
from moorline.memory.docs.survey import Found, Survey
from moorline.results.docs import Dead, Review


class Checked(NamedTuple):
    dead: list[Dead]
    # An edit to any other file is most unlikely to break a line.
    cited_files: set[str]


class Broken(NamedTuple):
    dead: list[Dead]
    review: list[Review]


def check_instructions(repository: Repository, files: Collection[str]) -> Checked:
    """These files and their imports. Paths are from the root, or absolute if outside it; absent ones are skipped."""
    settings, tree = load_settings(repository.root), repository.working_tree()
    pages = kept_documents(Shelf(repository.root, tree, []).pages(files), settings.docs.ignore_documents)
    if not pages:
        return Checked([], set())
    with closing(Survey(repository, tree, settings, pages)) as survey:
        return Checked([survey.traced(suspect).dead for suspect in survey.dead], survey.cited_files())


def broken_by_edits(repository: Repository, files: Collection[str]) -> Broken:
    """The lines of instruction files that name something in these files, and that their uncommitted changes broke."""
    settings, tree = load_settings(repository.root), repository.working_tree()
    words = {word for file in files for word in _words_at_head(repository, tree, file)}
    pages = Shelf(repository.root, tree, []).instructions() if words else []
    pages = kept_documents(pages, settings.docs.ignore_documents)
    if not pages:
        return Broken([], [])

    def concerns(reference: Reference) -> bool:
        return words.issuperset(words_of(reference.name)[-1:])

    with closing(Survey(repository, tree, settings, pages, concerns)) as survey:
        found = [survey.traced(suspect) for suspect in survey.dead]
        reviews = survey.reviews()
    return Broken(
        [each.dead for each in found if _is_removed_from(each, files)],
        [review for review in reviews if any(anchor.commit == UNCOMMITTED for anchor in review.anchors)],
    )


def _words_at_head(repository: Repository, tree: Tree, file: str) -> list[str]:
    """Of its path and its content, since a line that names none of them cannot have been about it."""
    blob = repository.backend().blob_id(tree.commit, file) if tree.commit else None
    data = repository.backend().blob(blob) if blob else None
    return words_of(f"{file} {as_text(data).decode(errors='replace')}") if isinstance(data, bytes) else []


def _is_removed_from(found: Found, files: Collection[str]) -> bool:
    return found.dead.commit == UNCOMMITTED and any(f"{file}/".startswith(f"{found.home}/") for file in files)
