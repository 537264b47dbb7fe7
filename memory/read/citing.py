"""The claims that `--file` asks for."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from moorline.base.errors import InputError
from moorline.base.paths import Paths
from moorline.graph.citations import split_anchor
from moorline.graph.model import Entry
from moorline.memory.workspace import Workspace
from moorline.store.journal import JournalError
from moorline.store.snapshot.reader import Snapshot


class Place(NamedTuple):
    path: str
    symbol: str | None


def places_of(workspace: Workspace, files: Sequence[str]) -> list[Place]:
    """Each is a path, or an anchor as a packet prints it."""
    paths, places = Paths(workspace.root), []
    for file in [files] if isinstance(files, str) else files:
        try:
            path = paths.inside(str(file))
        except ValueError as error:
            raise InputError(f'"{file}" {error}.') from None
        anchor = split_anchor(workspace.root, path)
        is_in_a_file = os.path.isfile(workspace.root / str(anchor["file"]))
        places.append(Place(str(anchor["file"]), anchor["symbol"]) if is_in_a_file else Place(path, None))
    return places


def citing(workspace: Workspace, snapshot: Snapshot, places: list[Place]) -> set[str]:
    """Claims that cite these places, or code that the journal saw move into their files."""
    ids = {entry.id for place in places for entry in _narrowed(snapshot.citing(place.path), place)}
    paths = {place.path for place in places}
    try:
        arrivals = {(move.file, move.path) for move in workspace.journal.moves() if move.to_file in paths}
    except JournalError:
        return ids
    for file in {file for file, _ in arrivals}:
        ids.update(entry.id for entry in snapshot.citing(file) if _baselined_at(entry) & arrivals)
    return ids


def _narrowed(entries: list[Entry], place: Place) -> list[Entry]:
    """Those that cite the symbol, something that holds it, or something in it."""
    if place.symbol is None:
        return entries
    cited = {entry.id: _symbols(entry, place.path) for entry in entries}
    *outer, name = _names(place.symbol)
    holders = {"", *outer}
    holders.update(part for symbols in cited.values() for names in symbols if names[-1] == name for part in names)
    return [entry for entry in entries if any(name in names or names[-1] in holders for names in cited[entry.id])]


def _symbols(entry: Entry, file: str) -> list[list[str]]:
    """The names in each symbol that it cites there. The whole file, or a folder above it, has the empty name."""
    symbols = [".".join(path) for baselined, path in _baselined_at(entry) if baselined == file]
    symbols += [anchor.symbol or "" for anchor in entry.claim.code_anchors if anchor.file == file]
    return [_names(symbol) for symbol in symbols or [""]]


def _names(symbol: str) -> list[str]:
    return re.split(r"\.|::|#", symbol.removesuffix("()"))


def _baselined_at(entry: Entry) -> set[tuple[str, tuple[str, ...]]]:
    baselines = (baseline for verification in entry.verifications for baseline in verification.baselines)
    return {(baseline.file, baseline.path) for baseline in baselines if baseline}
