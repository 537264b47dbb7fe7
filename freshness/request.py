"""What the passes of one check share."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from moorline.anchors.resolver import Budget, Resolver, WorkBudget
from moorline.base.settings import FreshnessSettings
from moorline.git.repository import Repository

if TYPE_CHECKING:
    from moorline.freshness.cause import Trail
    from moorline.freshness.past import Past

# For each trail, a commit and a file in which the code is known to be as it is now, if any.
Shortcuts = Callable[[Sequence["Trail"]], Sequence[tuple[str, str] | None]]


class Effort(NamedTuple):
    """How far to go beyond the verdict. A query searches within the settings' budget, an audit completely."""

    budgeted: bool = False
    evidence: bool = True
    shortcuts: Shortcuts | None = None


class Request:
    """One check against one tree, which is the resolver's."""

    def __init__(
        self, repository: Repository, resolver: Resolver, settings: FreshnessSettings, effort: Effort | None = None
    ) -> None:
        self.repository = repository
        self.resolver = resolver
        self.settings = settings
        self.effort = effort or Effort()

    @cached_property
    def past(self) -> "Past":
        from moorline.freshness.past import Past

        return Past(self.repository, self.resolver)

    def new_budget(self) -> Budget:
        """Each pass has its own, so that a slow one does not starve the next."""
        return (
            WorkBudget(self.settings.search_budget_ms / 1000, self.resolver.counts)
            if self.effort.budgeted
            else Budget()
        )
