"""Impact on a manual's sentence. It names code in passing, so a rewrite of that code says little against it."""

from moorline.freshness.impact.assess import Assessment
from moorline.freshness.impact.facts import Fact, Finding
from moorline.freshness.verdicts import Level

_TURNED = (Finding.BECAME, Finding.INSERTED, Finding.DROPPED)
_MEDIUM = 0.5


def for_loose_words(assessment: Assessment, text: str) -> Assessment:
    """Only a changed value, a turned test or the loss of a quoted name leaves it high."""
    if assessment.level is not Level.HIGH:
        return assessment
    plain = [fact for fact in assessment.facts if _is_plain(fact, text)]
    return assessment._replace(facts=plain) if plain else assessment._replace(score=_MEDIUM)


def _is_plain(fact: Fact, text: str) -> bool:
    if fact.finding is Finding.GONE:
        return f"`{fact.what}`" in text or f"`{fact.what}(" in text
    return fact.finding in _TURNED
