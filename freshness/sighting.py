"""What a check sees of one baseline."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from moorline.anchors.reasons import Reason, Why
from moorline.anchors.references.model import DependencyKind as DependencyKind
from moorline.anchors.resolver import Resolver
from moorline.anchors.span import Span, Target
from moorline.freshness.verdicts import BROKEN, Place, Status
from moorline.git.tree import NoFile, Unreadable
from moorline.graph.model import Baseline

if TYPE_CHECKING:
    from moorline.anchors.diffs.change import Change

# The first line and the text of each definition.
Texts = tuple[tuple[int, str], ...]
GONE = "gone"


class ChangedDependency(NamedTuple):
    """Something that the cited code leans on, and that is no longer as the baseline knew it."""

    file: str
    symbol: str
    kind: DependencyKind
    # Redacted. Empty when it is new or gone, or its text is not to be had.
    before: Texts
    after: Texts
    # A hash of it as it is now, for the review token, or GONE.
    state: str
    # There was no such thing at the baseline.
    is_new: bool = False


class Evidence(NamedTuple):
    diff: str | None = None
    commit: str | None = None
    commit_subject: str | None = None
    commits: int = 0


class Sighting(NamedTuple):
    status: Status
    # None when the file's bytes are the baseline's, or the code is gone.
    span: Span | None = None
    moved_to: Place | None = None
    why: Why | None = None
    dependencies: tuple[ChangedDependency, ...] = ()
    # False when a spent budget or missing history left some of them unexamined.
    dependencies_known: bool = True
    evidence: Evidence = Evidence()
    # For code that is gone from a file that was itself renamed, the file's name now.
    last_file: str | None = None
    # The unmerged branch that has the code, which this tree's history never had.
    branch: str | None = None
    # Stale code, laid over what it was.
    change: "Change | None" = None

    @property
    def is_stale(self) -> bool:
        return self.status is Status.CHANGED or self.status in BROKEN

    @property
    def is_touched_itself(self) -> bool:
        return self.is_stale or self.status is Status.UNREADABLE

    @property
    def is_touched(self) -> bool:
        return self.is_touched_itself or bool(self.dependencies)

    @property
    def is_gone(self) -> bool:
        """As opposed to missing from its place, but perhaps in another under the same name."""
        is_renamed = self.why is not None and self.why.reason is Reason.RENAMED
        return self.status in (Status.MISSING_FILE, Status.MISSING_SYMBOL) and (self.moved_to is None or is_renamed)

    def file_now(self, baseline: Baseline) -> str:
        return self.moved_to.file if self.span and self.moved_to else self.last_file or baseline.file

    @property
    def changed_constants(self) -> tuple[str, ...]:
        """Of code that is the same itself."""
        if not self.dependencies or self.status is Status.CHANGED:
            return ()
        return tuple(
            sorted({changed.symbol for changed in self.dependencies if changed.kind is DependencyKind.CONSTANT})
        )


class Cited(NamedTuple):
    """A baseline with the commit at which it was taken."""

    baseline: Baseline
    commit: str | None


UNCHANGED = Sighting(Status.UNCHANGED)
NO_BASELINE = Sighting(Status.NO_BASELINE)
_HOLDS = frozenset({Status.UNCHANGED, Status.MOVED, Status.EXISTS, Status.NO_BASELINE})


def target_of(baseline: Baseline) -> Target:
    return Target(baseline.path, baseline.quote, marks=baseline.marks)


def unreadable(content: Unreadable) -> Sighting:
    return Sighting(Status.UNREADABLE, why=Why(Reason.UNREADABLE, content.reason))


def without_parsing(resolver: Resolver, baseline: Baseline | None) -> Sighting | None:
    """What the file's hash settles, which is all that most verdicts need. None if it takes a parser."""
    if baseline is None:
        return NO_BASELINE
    if not baseline.directory:
        return UNCHANGED if resolver.file_hash(baseline.file) == baseline.file_hash else None
    content = resolver.read(baseline.file)
    if isinstance(content, Unreadable):
        return unreadable(content)
    return Sighting(Status.EXISTS if content is NoFile.DIRECTORY else Status.MISSING_FILE)


def changed_supports(resolver: Resolver, baseline: Baseline) -> Iterator[str]:
    """The other files that it leans on and whose bytes differ. Each is hashed only when it is reached."""
    return (file for file, stored, _ in baseline.supports if file and not resolver.has_hash(file, stored))


def holds(sightings: Iterable[Sighting]) -> bool:
    """Whether a verification matches whole."""
    return all(sighting.status in _HOLDS for sighting in sightings)
