"""Whether a record that was written elsewhere obeys the rules that our own writes do."""

from collections.abc import Mapping

from moorline.base import limits
from moorline.graph.facts import names_in
from moorline.graph.fields import Fields
from moorline.graph.model import Claim, Edge, Event, Fact, Item, Truth, Unknown, Verification, type_of
from moorline.graph.proposal import ENDS


def check_alone(fact: Fact, where: str, fields: Fields) -> None:
    """The rules that need no other record. Faults are left in `fields`."""
    if isinstance(fact, Unknown):
        return
    for name in names_in(fact):
        if fields.id(name, where) not in (name, ""):
            fields.fault(where, f'the id "{name}" has spaces round it.')
    if isinstance(fact, Claim):
        _check_claim(fact, where, fields)
    elif isinstance(fact, Event) and not 0 <= (fact.trust or 0) <= 1:
        fields.fault(f"{where}.trust", "must be between 0 and 1.")


def _check_claim(claim: Claim, where: str, fields: Fields) -> None:
    fields.text(claim.text, f"{where}.text")
    fields.date(claim.created_at, f"{where}.created_at")
    fields.date(claim.expires_at, f"{where}.expires_at")
    fewest = 1 if claim.truth is Truth.CODE_VERIFIED else 0
    if not fewest <= len(claim.code_anchors) <= limits.ANCHORS_PER_CLAIM:
        fields.fault(where, f"a claim takes at most {limits.ANCHORS_PER_CLAIM} anchors, and needs one to be verified.")
    for anchor in claim.code_anchors:
        if anchor.file.startswith("/") or ".." in anchor.file.split("/"):
            fields.fault(f"{where}.code_anchors", f'"{anchor.file}" leaves the repository.')


def misfit(fact: Fact, items: Mapping[str, Item]) -> str | None:
    """Why the fact cannot be true of the items that it names, which are all there."""
    if isinstance(fact, Edge) and (type_of(items[fact.origin]), type_of(items[fact.target])) not in ENDS[fact.kind]:
        return f'"{fact.kind}" cannot join "{fact.origin}" to "{fact.target}".'
    if isinstance(fact, Verification):
        claim = items[fact.claim]
        if not isinstance(claim, Claim) or len(claim.code_anchors) != len(fact.baselines):
            return f'the baselines do not match the anchors of "{fact.claim}".'
    return None
