"""What a new process can do for a check before it knows just which subjects it will be asked about."""

from collections.abc import Sequence
from importlib import import_module

from moorline.anchors.resolver import Resolver
from moorline.freshness.sighting import changed_supports, without_parsing
from moorline.freshness.subject import Subject

# Each pass imports these once something has changed.
_MODULES = ("elsewhere", "in_place", "secrets", "upgrade", "seals", "leanings", "impact.study", "evidence.collect")


def warm_up(likeliest_first: Sequence[Subject], resolver: Resolver) -> None:
    """Start the parsers on the changed files that these cite, and import the passes meanwhile."""
    baselines = (baseline for subject in likeliest_first for baseline in subject.verifications[-1].baselines)
    changed = [baseline for baseline in baselines if baseline and without_parsing(resolver, baseline) is None]
    # What they lean on decides, as much as they do, how many parsers there is work for.
    supports = [file for baseline in changed for file in changed_supports(resolver, baseline)]
    resolver.expect([*(baseline.file for baseline in changed), *supports])
    for module in _MODULES:
        import_module(f"moorline.freshness.{module}")
