"""Every failure that Moorline reports on purpose."""

from collections.abc import Iterable
from typing import NamedTuple


class Remedy(NamedTuple):
    """The operation that would get past a problem, so that each front end can offer it in its own terms."""

    operation: str
    # In the command line's terms.
    advice: str


class Problem(NamedTuple):
    """One fault in the caller's input. `path` is its place in their JSON or their arguments, and may be empty."""

    path: str
    message: str
    remedy: Remedy | None = None

    def __str__(self) -> str:
        text = f"{self.path}: {self.message}" if self.path else self.message
        return f"{text} {self.remedy.advice}" if self.remedy else text


class MoorlineError(Exception):
    """The root of Moorline's exceptions."""


class InputError(MoorlineError):
    """The caller's input is wrong, and nothing was stored. `problems` holds every fault found, in words."""

    def __init__(self, *problems: str | Problem) -> None:
        self.problems = tuple(str(problem) for problem in problems)
        self._found = tuple(found if isinstance(found, Problem) else Problem("", found) for found in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


def problems_of(error: InputError) -> tuple[Problem, ...]:
    """The values behind `error.problems`. This is a function because the class is public and `Problem` is not."""
    return error._found


class StoreError(MoorlineError):
    """The store is locked, damaged, unwritable or from a newer release."""


class GitError(MoorlineError):
    """The repository cannot be read."""


class ModelError(MoorlineError):
    """The embedding model cannot be fetched or loaded."""


class Refused(MoorlineError):
    """A query was refused, as `staleness.refuse_after_intersecting` asks when the journal is too far behind."""


def did_you_mean(word: str, known: Iterable[str], most: int = 1, likeness: float = 0.5) -> str:
    """A sentence that names the nearest known words, with a leading space; empty when none is near."""
    import difflib

    near = difflib.get_close_matches(word[:200], list(known), n=most, cutoff=likeness)
    return " Did you mean " + " or ".join(f'"{name}"' for name in near) + "?" if near else ""
