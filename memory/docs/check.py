"""`docs check`. It needs no store and no model, and writes nothing but what `fix` asks for."""

from collections.abc import Sequence
from contextlib import closing

from moorline.base.errors import InputError
from moorline.base.settings import load_settings
from moorline.base.text import one_line
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.memory.docs import fix as fixing
from moorline.memory.docs.base import Base
from moorline.memory.docs.documents import Shelf
from moorline.memory.docs.ignoring import kept_documents
from moorline.memory.docs.survey import Found, Survey
from moorline.results.docs import Dead, DocsCheck

_NO_HISTORY = (
    "There is no git history here, so only references that are plainly to this folder were checked, "
    "and no statement was reviewed."
)
_SHALLOW = (
    "This clone is shallow, so what was removed or changed before its first commit may be missed, "
    "and has no commit. `git fetch --unshallow` gets the rest."
)


def check_docs(
    repository: Repository,
    paths: Sequence[str] = (),
    *,
    at: str | None = None,
    base: str | None = None,
    fix: bool = False,
    strict: bool = False,
) -> DocsCheck:
    """Paths are absolute or from the root. With `strict`, a statement to review fails the check too."""
    if fix and at is not None:
        raise InputError("a past commit cannot be fixed: give --fix or --at, not both.")
    settings, tree = load_settings(repository.root), _tree(repository, at)
    # Before the first commit, which a hook may be checking, everything is new.
    is_first = base == "HEAD" and tree.commit is None and repository.git_dir is not None
    before = None if base is None or is_first else Base(repository, tree, base, settings)
    warnings = _limits_of_history(repository, tree)
    shelf = Shelf(repository.root, tree, warnings)
    pages = kept_documents(shelf.named(paths) if paths else shelf.usual(), settings.docs.ignore_documents)
    with closing(Survey(repository, tree, settings, pages)) as survey:
        suspects, reviews = survey.dead, survey.reviews()
        if before:
            suspects, reviews = before.new_of(suspects, reviews)
        found = list(map(survey.traced, suspects))
    fixed, dead = _parted([each.dead for each in found], _fix(repository, found, warnings) if fix else set())
    return DocsCheck(
        root=str(repository.root),
        as_of=None if tree.is_working else tree.commit,
        base=before.commit if before else None,
        documents=tuple(page.file for page in pages),
        dead=dead,
        review=tuple(reviews),
        fixed=fixed,
        searched_all_history=not survey.is_cut_short,
        passed=not dead and not (strict and reviews),
        warnings=tuple(warnings),
    )


def _parted(dead: list[Dead], fixed: set[int]) -> tuple[tuple[Dead, ...], tuple[Dead, ...]]:
    """Those that were fixed, given by position, and the rest."""
    return tuple(dead[at] for at in sorted(fixed)), tuple(each for at, each in enumerate(dead) if at not in fixed)


def _tree(repository: Repository, at: str | None) -> Tree:
    if at is None:
        return repository.working_tree()
    commit = repository.resolve_when(at)
    if commit is None:
        raise InputError(f"{one_line(at)} is before the first commit.")
    return repository.tree_at(commit)


def _limits_of_history(repository: Repository, tree: Tree) -> list[str]:
    if tree.commit is None:
        return [_NO_HISTORY]
    return [_SHALLOW] if repository.backend().is_shallow() else []


def _fix(repository: Repository, found: list[Found], warnings: list[str]) -> set[int]:
    """The positions of the findings that were mended."""
    by_file: dict[str, list[int]] = {}
    for at, each in enumerate(found):
        if each.fix:
            by_file.setdefault(each.page.file, []).append(at)
    fixed: set[int] = set()
    for file, positions in by_file.items():
        changes = [(found[at].reference, found[at].fix or "") for at in positions]
        if fixing.apply(repository.root, found[positions[0]].page, changes):
            fixed.update(positions)
        else:
            warnings.append(f"{one_line(file)} was not fixed: it has just changed, or its encoding lacks a character.")
    return fixed
