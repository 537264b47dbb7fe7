"""What the passes of one check share."""

from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from moorline.anchors.resolver import Budget, Resolver, WorkBudget
from moorline.base.settings import FreshnessSettings
from moorline.git.repository import Repository

if TYPE_CHECKING:
    from moorline.freshness.past import Past


class Detail(IntEnum):
    """Each includes those before it."""

    VERDICT = 0
    IMPACT = 1
    # The few hunks that bear most on the subject, and their commits: for a reader who came for something else.
    GIST = 2
    # Enough hunks to settle it by.
    EVIDENCE = 3
    # Every hunk.
    FULL = 4


class Effort(NamedTuple):
    """How far to go beyond the verdict. A query searches within the settings' budget, an audit completely."""

    budgeted: bool = False
    detail: Detail = Detail.EVIDENCE


class Request:
    """One check against one tree, which is the resolver's."""

    def __init__(
        self, repository: Repository, resolver: Resolver, settings: FreshnessSettings, effort: Effort | None = None
    ) -> None:
        self.repository = repository
        self.resolver = resolver
        self.settings = settings
        self.effort = effort or Effort()
        self._budgets: list[Budget] = []

    @cached_property
    def past(self) -> "Past":
        from moorline.freshness.past import Past

        return Past(self.repository, self.resolver)

    def new_budget(self) -> Budget:
        """Each pass has its own, so that a slow one does not starve the next."""
        if not self.effort.budgeted:
            return Budget()
        self._budgets.append(WorkBudget(self.settings.search_budget_ms / 1000, self.resolver.counts))
        return self._budgets[-1]

    @property
    def ran_out(self) -> bool:
        """Whether any pass left work undone."""
        return any(budget.was_short for budget in self._budgets)
