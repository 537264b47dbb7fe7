"""Every failure that Moorline reports on purpose."""

from collections.abc import Iterable


class MoorlineError(Exception):
    """The root of Moorline's exceptions. Raised itself for a git or model failure."""


class InputError(MoorlineError):
    """The caller's input is wrong, and nothing was stored. `problems` holds every fault found."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class StoreError(MoorlineError):
    """The store is locked, damaged, unwritable or from a newer release."""


class GitError(MoorlineError):
    """The repository cannot be read."""


class ModelError(MoorlineError):
    """The embedding model cannot be fetched or loaded."""


def did_you_mean(word: str, known: Iterable[str], most: int = 1) -> str:
    """A sentence that names the nearest known words, with a leading space; empty when none is near."""
    import difflib

    near = difflib.get_close_matches(word[:200], list(known), n=most, cutoff=0.5)
    return " Did you mean " + " or ".join(f'"{name}"' for name in near) + "?" if near else ""


class Refused(MoorlineError):
    """By `staleness.refuse_after_intersecting`."""
