"""The rules that tell a move from a copy or a coincidence. They are pure: `arrivals.py` gathers what they need."""

import re
from collections.abc import Collection, Mapping
from enum import Enum
from typing import NamedTuple

_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\x00-\x7f]")
_SIDELINE = re.compile(
    r"(?:^|[/._-])(?:tests?|conftest|specs?|mocks?|fixtures?|examples?|samples?|docs?)(?:$|[/._-])", re.IGNORECASE
)
# `DEBUG = False` has two, and `MAX_RETRIES = 3` three.
_FEWEST_PARTS = 3
_FEWEST_PARTS_INTO_A_SIDELINE = 12


class Fate(Enum):
    MOVED = "moved"
    EDITED = "edited"
    # Several places might be it.
    AMBIGUOUS = "ambiguous"
    # There is a likely place, but nothing to prove it by.
    SUGGESTED = "suggested"


class Namesakes(NamedTuple):
    """Other files that define the lost target's path, each with its fingerprint there."""

    fingerprint: str
    now: Mapping[str, str]
    # Before the step. None for a file that was uncommitted at the baseline, of which only the name was kept.
    before: Mapping[str, str | None]
    # Where those files are now, if they were renamed.
    renames: Mapping[str, str]
    # Where the anchor's own file is now, if it was renamed.
    renamed: str | None
    # Those that were byte for byte the anchor's file, which git's pairing of renames cannot tell from it.
    twins: Collection[str] = ()
    # Those that now hold what could be the code after an edit, so that an exact copy elsewhere proves nothing.
    lookalikes: Collection[str] = ()

    def successor(self, file: str) -> str:
        return self.renames.get(file, file)

    def arrivals(self) -> list[str]:
        """The files that define it now, and did not before under any name."""
        old_places = {*self.before, *map(self.successor, self.before)}
        return [file for file in self.now if file not in old_places]

    def exact_arrivals(self) -> list[str]:
        return [file for file in self.arrivals() if self.now[file] == self.fingerprint]

    def strays(self) -> list[str]:
        """The files that have lost a namesake, which may be what turned up elsewhere."""
        return [file for file in self.before if self.successor(file) not in self.now]

    def stray_copies(self) -> list[str]:
        return [file for file in self.strays() if self.before[file] in (self.fingerprint, None)]


def decide(namesakes: Namesakes) -> tuple[Fate, str] | None:
    """What became of the code, and the file that has it or is likeliest to. None if it is simply gone."""
    arrivals, exact = namesakes.arrivals(), namesakes.exact_arrivals()
    if namesakes.renamed is not None and namesakes.renamed in arrivals:
        return _fate_in_renamed_file(namesakes, namesakes.renamed), namesakes.renamed
    if exact:
        has_lookalike = not set(arrivals).isdisjoint(namesakes.lookalikes)
        has_rival = len(exact) > 1 or namesakes.stray_copies() or has_lookalike
        return Fate.AMBIGUOUS if has_rival else Fate.MOVED, exact[0]
    if len(arrivals) == 1 and not namesakes.strays():
        return Fate.EDITED, arrivals[0]
    if arrivals:
        return Fate.AMBIGUOUS, arrivals[0]
    return None


def _fate_in_renamed_file(namesakes: Namesakes, renamed: str) -> Fate:
    exact = namesakes.exact_arrivals()
    if renamed not in exact:
        return Fate.EDITED
    if len(exact) > 1 + len(namesakes.stray_copies()):
        return Fate.AMBIGUOUS
    if any(_may_be_mistaken(namesakes, twin) for twin in namesakes.twins):
        return Fate.AMBIGUOUS
    return Fate.MOVED


def _may_be_mistaken(namesakes: Namesakes, twin: str) -> bool:
    """Git may have paired the twins the wrong way round, which matters if the other one's code is gone or changed."""
    successor = namesakes.successor(twin)
    if successor not in namesakes.now:
        return True
    return successor != twin and namesakes.now[successor] != namesakes.fingerprint


def is_distinctive(words: Collection[str], source: str, destination: str, *, is_still_named: bool) -> bool:
    """Whether code with these words, its own and those that travelled with it, is unlikely to recur by chance.

    Tests and examples repeat what production says, so it takes more to believe that code moved into one. If the file
    that it left still names it, that file imports it.
    """
    parts = {part.lower() for word in words for part in _WORD_PART.findall(word)}
    if _SIDELINE.search(destination) and not _SIDELINE.search(source):
        return len(parts) >= _FEWEST_PARTS_INTO_A_SIDELINE
    return is_still_named or len(parts) >= _FEWEST_PARTS
