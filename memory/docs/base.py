"""Tells the findings that a change made from those that were there before it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import closing
from typing import TypeVar

from moorline.base.errors import InputError
from moorline.base.settings import Settings
from moorline.base.text import one_line
from moorline.git import log
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.memory.docs.dead import Suspect
from moorline.memory.docs.documents import Shelf
from moorline.memory.docs.past import renames_between
from moorline.memory.docs.survey import Survey
from moorline.results.docs import Review

_Finding = TypeVar("_Finding")


class Base:
    """The commit where the checked tree's branch left the given one."""

    def __init__(self, repository: Repository, tree: Tree, written: str, settings: Settings) -> None:
        self._repository = repository
        self._tree = tree
        self._settings = settings
        named = repository.resolve_when(written)
        commit = repository.backend().merge_base(named, tree.commit) if named and tree.commit else None
        if commit is None:
            hint = " Run `git fetch --unshallow`." if repository.backend().is_shallow() else ""
            raise InputError(f'"{one_line(written)}" shares no history with what is being checked.{hint}')
        self.commit = commit

    def new_of(self, dead: list[Suspect], reviews: list[Review]) -> tuple[list[Suspect], list[Review]]:
        files = {suspect.page.file for suspect in dead} | {review.file for review in reviews}
        if not files:
            return dead, reviews
        names = {suspect.missing.reference.name for suspect in dead}
        names |= {name for review in reviews for name in review.references}
        renamed = self._renamed()
        formerly = {new: old for old, new in renamed.items()}
        tree = self._repository.tree_at(self.commit)
        earlier = Shelf(self._repository.root, tree, []).only(formerly.get(file, file) for file in files)
        with closing(
            Survey(self._repository, tree, self._settings, earlier, lambda each: each.name in names)
        ) as survey:
            dead_before, reviews_before = survey.dead, survey.reviews() if reviews else []

        def key(finding: Suspect) -> Hashable:
            return renamed.get(finding.page.file, finding.page.file), finding.missing.reference.written

        return (
            _added(dead, dead_before, key, lambda finding: finding.missing.reference.line_text),
            _added(reviews, reviews_before, lambda each: (renamed.get(each.file, each.file), each.statement), str),
        )

    def _renamed(self) -> dict[str, str]:
        staged = log.staged_renames(self._repository.root) if self._tree.is_working else {}
        committed = renames_between(self._repository, self.commit, self._tree.commit or self.commit)
        return staged | {old: staged.get(new, new) for old, new in committed.items()}


def _added(
    now: list[_Finding],
    before: Iterable[_Finding],
    key: Callable[[_Finding], Hashable],
    text: Callable[[_Finding], str],
) -> list[_Finding]:
    """Each earlier finding accounts for one of today's with the same key: the one that reads most like it."""
    unmatched: dict[Hashable, dict[int, str]] = defaultdict(dict)
    for position, finding in enumerate(now):
        unmatched[key(finding)][position] = text(finding)
    for finding in before:
        if rivals := unmatched[key(finding)]:
            words = set(text(finding).split())
            distances = {position: len(words ^ set(rival.split())) for position, rival in rivals.items()}
            del rivals[min(distances, key=distances.__getitem__)]
    return [finding for position, finding in enumerate(now) if position in unmatched[key(finding)]]
