"""Baselines for a service with its own store. Like `check`, they need neither DuckDB nor the model."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from moorline._standalone import FORMAT, VERSION, Document, folder_of, tree_at
from moorline.anchors.resolver import Resolver
from moorline.base import limits
from moorline.base.errors import InputError
from moorline.freshness import capture as baselines
from moorline.git.repository import Repository
from moorline.graph.fields import Fields
from moorline.graph.model import Anchor, Baseline
from moorline.memory.read import symbols as listing
from moorline.results.symbols import Symbols

if TYPE_CHECKING:
    from concurrent.futures import Executor

_Key = TypeVar("_Key")
_Anchors = Iterable[Mapping[str, Any]]


@dataclass(frozen=True)
class Captured(Generic[_Key]):
    """Each key that was given is in one of the two."""

    baselines: dict[_Key, dict[str, Any]]
    problems: dict[_Key, tuple[str, ...]]


def capture(
    root: "str | os.PathLike[str]", anchors: _Anchors, *, at: str | None = None, source: bool = True
) -> dict[str, Any]:
    """A baseline of one to four anchors, as opaque, versioned JSON to keep beside a document."""
    captured = capture_many(root, {None: anchors}, at=at, source=source)
    if captured.problems:
        raise InputError(*captured.problems[None])
    return captured.baselines[None]


def capture_many(
    root: "str | os.PathLike[str]",
    anchors: Mapping[_Key, _Anchors],
    *,
    at: str | None = None,
    source: bool = True,
    executor: "Executor | None" = None,
) -> Captured[_Key]:
    """A baseline for each key's anchors, or what is wrong with them. Each file is read once."""
    if not isinstance(anchors, Mapping):
        raise InputError(f"the anchors must be a mapping from your own keys, not {type(anchors).__name__}.")
    with closing(Repository.find(folder_of(root), one_shot=True)) as repository:
        fields = Fields(repository.root)
        read = {key: _read(given, fields) for key, given in anchors.items()}
        wanted = (baselines.Wanted.of(anchor) for cited, _ in read.values() for anchor in cited if anchor.file)
        taken = baselines.capture(Resolver(tree_at(repository, at), executor), wanted)
    captured: Captured[_Key] = Captured({}, {})
    for key, (cited, problems) in read.items():
        places = [baselines.Wanted.of(anchor) for anchor in cited]
        problems += [
            f"anchors[{at}]: {taken.faults[place]}" for at, place in enumerate(places) if place in taken.faults
        ]
        if problems:
            captured.problems[key] = tuple(problems)
        else:
            own = tuple(
                taken.baselines[place] if source else _without_source(taken.baselines[place]) for place in places
            )
            document = Document(FORMAT, VERSION, taken.commit, cited, own)
            captured.baselines[key] = msgspec.json.decode(msgspec.json.encode(document))
    return captured


def symbols(root: "str | os.PathLike[str]", file: "str | os.PathLike[str]") -> Symbols:
    """What can be anchored in a file, with its lines."""
    with closing(Repository.find(folder_of(root))) as repository:
        return listing.symbols(repository, os.fspath(file) if isinstance(file, os.PathLike) else file)


def _read(given: object, fields: Fields) -> tuple[tuple[Anchor, ...], list[str]]:
    """One key's anchors, and their faults."""
    fields.problems.clear()
    if isinstance(given, Iterable) and not isinstance(given, (Mapping, str)):
        given = list(given)
    try:
        cited = fields.anchors(given, "anchors")
        if not cited:
            fields.fault("anchors", f"give 1 to {limits.ANCHORS_PER_CLAIM} anchors.")
    except InputError as error:
        return (), list(error.problems)
    return cited, list(InputError(*fields.problems).problems) if fields.problems else []


def _without_source(baseline: Baseline) -> Baseline:
    return replace(baseline, text=(), whole=False, support_texts=())
