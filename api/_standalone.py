"""Freshness for a service with its own store and ranking. It imports neither DuckDB nor the model."""

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from moorline.anchors.resolver import Resolver
from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.settings import load_settings
from moorline.base.text import one_line, some
from moorline.freshness.check import check as check_subjects
from moorline.freshness.request import Request
from moorline.freshness.subject import Subject
from moorline.freshness.verdicts import Verdict
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.graph.carried import unknown_fields
from moorline.graph.model import Anchor, Baseline, Verification

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from moorline.results.docs import DocsCheck

_Key = TypeVar("_Key")
FORMAT = "moorline.baseline"
VERSION = 1


class Document(msgspec.Struct, frozen=True):
    """What `capture` returns, as JSON."""

    format: str
    version: int
    commit: str | None
    anchors: tuple[Anchor, ...]
    baselines: tuple[Baseline, ...]


def check(
    root: "str | os.PathLike[str]",
    baselines: Mapping[_Key, Mapping[str, Any] | str | bytes],
    *,
    at: str | None = None,
    executor: "Executor | None" = None,
    texts: Mapping[_Key, str] | None = None,
) -> dict[_Key, Verdict]:
    """A verdict for each captured baseline, under the same key. It has an impact if `texts` has words for that key."""
    texts = {} if texts is None else texts
    if not isinstance(texts, Mapping) or not all(isinstance(text, str) for text in texts.values()):
        raise InputError("the texts must be a mapping from your own keys to text.")
    if not isinstance(baselines, Mapping):
        raise InputError(f"the baselines must be a mapping from your own keys, not {type(baselines).__name__}.")
    subjects, problems = [], []
    unknown: dict[str, None] = {}
    for key, baseline in baselines.items():
        try:
            subjects.append(_subject(baseline, unknown)._replace(text=texts.get(key, "")[: limits.CLAIM_CHARS]))
        except (msgspec.DecodeError, ValueError, TypeError, RecursionError) as error:
            problems.append(f"baselines[{key!r}]: not a baseline from `moorline.capture`: {error}.")
    if problems:
        raise InputError(*problems)
    if unknown:
        names = some([one_line(name)[:100] for name in unknown])
        warnings.warn(f"A baseline holds what only a newer Moorline knows: {names}. That is not used.", stacklevel=2)
    with closing(Repository.find(folder_of(root))) as repository:
        resolver = Resolver(tree_at(repository, at), executor)
        judgements = check_subjects(subjects, Request(repository, resolver, load_settings(repository.root).freshness))
    return {key: judgement.verdict for key, judgement in zip(baselines, judgements, strict=True)}


def check_docs(
    root: "str | os.PathLike[str]",
    paths: "Iterable[str | os.PathLike[str]] | str | os.PathLike[str]" = (),
    *,
    at: str | None = None,
    base: str | None = None,
    fix: bool = False,
    strict: bool = False,
) -> "DocsCheck":
    """What `docs check` finds. Paths are absolute, or from the repository's root."""
    from moorline.memory.docs import check as docs

    given = [paths] if isinstance(paths, (str, os.PathLike)) or not isinstance(paths, Iterable) else list(paths)
    if not all(isinstance(path, (str, os.PathLike)) for path in given):
        raise InputError("the documents must be given as paths.")
    with closing(Repository.find(folder_of(root), one_shot=True)) as repository:
        return docs.check_docs(
            repository, [os.fspath(path) for path in given], at=at, base=base, fix=fix, strict=strict
        )


def _subject(baseline: object, unknown: dict[str, None]) -> Subject:
    """Fields that a later release added are noted in `unknown`."""
    given = msgspec.json.decode(baseline) if isinstance(baseline, (str, bytes)) else baseline
    if not isinstance(given, Mapping) or given.get("format") != FORMAT:
        raise ValueError(f'it lacks "format": "{FORMAT}"')
    if given.get("version") != VERSION:
        raise ValueError(f"its version is {given.get('version')!r}, and this release reads {VERSION}; upgrade Moorline")
    captured = msgspec.convert(given, Document)
    if not 1 <= len(captured.anchors) == len(captured.baselines) <= limits.ANCHORS_PER_CLAIM:
        raise ValueError("its anchors and their baselines do not match")
    if not all(each.directory or (each.file_hash and each.fingerprint) for each in captured.baselines):
        raise ValueError("a fingerprint is missing")
    unknown.update(dict.fromkeys(unknown_fields(given, captured, "baseline")))
    return Subject("", captured.anchors, [Verification("", captured.baselines, captured.commit)])


def folder_of(root: object) -> Path:
    if not isinstance(root, (str, os.PathLike)):
        raise InputError(f"the root must be a path, not {type(root).__name__}.")
    return Path(root)


def tree_at(repository: Repository, at: str | None) -> Tree:
    if at is None:
        return repository.working_tree()
    commit = repository.resolve_when(at)
    if commit is None:
        raise InputError(f"{at} is before the first commit.")
    return repository.tree_at(commit)
