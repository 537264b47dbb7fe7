"""The rule that tells a move from a copy or a coincidence. It is pure: `relocate.py` gathers what it needs."""

from collections.abc import Collection, Mapping
from enum import Enum
from typing import NamedTuple


class Fate(Enum):
    MOVED = "moved"
    EDITED = "edited"
    # Several places might be it.
    AMBIGUOUS = "ambiguous"
    # There is a likely place, but nothing to prove it by.
    SUGGESTED = "suggested"


class Sightings(NamedTuple):
    """Other files that define the lost target's path, each with its fingerprint there."""

    fingerprint: str
    now: Mapping[str, str]
    # At the baseline. None for an uncommitted file, of which only the name was kept.
    before: Mapping[str, str | None]
    # Where those files are now, if they were renamed.
    renames: Mapping[str, str]
    # Where the anchor's own file is now, if it was renamed.
    renamed: str | None
    # Those that were byte for byte the anchor's file, which git's pairing of renames cannot tell from it.
    twins: Collection[str] = ()
    # Those that now hold what could be the code after an edit, so that an exact copy elsewhere proves nothing.
    lookalikes: Collection[str] = ()


def decide(seen: Sightings) -> tuple[Fate, str] | None:
    successors = {file: seen.renames.get(file, file) for file in seen.before}
    old_places = {*successors, *successors.values()}
    new = [file for file in seen.now if file not in old_places]
    exact = [file for file in new if seen.now[file] == seen.fingerprint]
    # A namesake that left its place may be what turned up elsewhere.
    strays = [file for file, successor in successors.items() if successor not in seen.now]
    stray_copies = [file for file in strays if seen.before[file] in (seen.fingerprint, None)]

    if seen.renamed in new:
        assert seen.renamed
        if seen.renamed not in exact:
            return Fate.EDITED, seen.renamed
        twins_differ = any(
            successors[twin] != twin and seen.now.get(successors[twin]) != seen.fingerprint for twin in seen.twins
        )
        unsure = twins_differ or any(twin in strays for twin in seen.twins) or len(exact) > 1 + len(stray_copies)
        return Fate.AMBIGUOUS if unsure else Fate.MOVED, seen.renamed
    if exact:
        rivals = len(exact) > 1 or stray_copies or any(file in seen.lookalikes for file in new)
        return Fate.AMBIGUOUS if rivals else Fate.MOVED, exact[0]
    if new:
        return Fate.EDITED if len(new) == 1 and not strays else Fate.AMBIGUOUS, new[0]
    return None
