"""What a check is asked about, and what its passes hand on."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from moorline.freshness.sighting import Cited, Sighting
from moorline.freshness.verdicts import Dependency
from moorline.graph.model import Anchor, Claim, Truth, Verification

if TYPE_CHECKING:
    from moorline.freshness.impact.assess import Assessment
    from moorline.freshness.impact.reading import Reading


class Subject(NamedTuple):
    """Anything that cites code: a claim, a retrieval service's document, or a line of a manual."""

    # Goes into the review token, so that one subject's token confirms no other.
    key: str
    anchors: tuple[Anchor, ...]
    # Oldest first.
    verifications: Sequence[Verification]
    # What it says of the code, if that is known.
    text: str = ""
    code_verified: bool = True
    # It is kept once for all branches, so its code may be on another.
    spans_branches: bool = False
    # Its text is a sentence of a manual, which was not written to be checked.
    is_loose: bool = False

    @classmethod
    def of(cls, claim: Claim, verifications: Sequence[Verification]) -> "Subject":
        return cls(claim.id, claim.code_anchors, verifications, claim.text, claim.truth is Truth.CODE_VERIFIED)


class Study(NamedTuple):
    """A change, read against a subject's words."""

    # One for each anchor with a baseline, and then one for each changed dependency.
    readings: "list[Reading]"
    # None if the subject has no words.
    assessment: "Assessment | None"


class Case(NamedTuple):
    """A subject with all that has been found out about it so far."""

    subject: Subject
    # The one that gives the verdict. None if there is nothing to compare with.
    verification: Verification | None
    # One for each anchor.
    sightings: Sequence[Sighting]
    # None if nothing that it rests on has changed.
    study: Study | None = None
    dependencies: tuple[Dependency, ...] = ()

    def cited(self) -> Iterator[tuple[Cited, Sighting]]:
        """The anchors that have a baseline."""
        if self.verification is None:
            return
        for baseline, sighting in zip(self.verification.baselines, self.sightings, strict=True):
            if baseline:
                yield Cited(baseline, self.verification.commit), sighting

    def updated(self, better: dict[Cited, Sighting]) -> "Case":
        """With these sightings in place of its own, where they concern it."""
        if self.verification is None or not better:
            return self
        commit = self.verification.commit
        sightings = [
            better.get(Cited(baseline, commit), sighting) if baseline else sighting
            for baseline, sighting in zip(self.verification.baselines, self.sightings, strict=True)
        ]
        return self._replace(sightings=sightings)
