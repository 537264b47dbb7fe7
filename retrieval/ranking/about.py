"""The `about` edges, laid out so that following all of them at once is cheap. Most claims have one topic."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from moorline.store.snapshot.vectors import Floats, Rows

_Value = TypeVar("_Value", np.float32, np.bool_)


class About:
    def __init__(self, claims: Rows, topics: Rows, size: int) -> None:
        """Edges to one topic should lie together, though they may do so in several runs."""
        self._claims = claims
        self._run_starts = np.flatnonzero(np.diff(topics, prepend=-1))
        self._run_topics = topics[self._run_starts]
        counts = np.bincount(claims, minlength=size)
        # One of each claim's topics. Any other row stands for itself.
        self._topic_of = np.arange(size)
        self._topic_of[claims] = topics
        several = np.flatnonzero(counts.take(claims) > 1)
        self._with_several, self._which = np.unique(claims[several], return_inverse=True)
        self._their_topics = topics[several]
        self._their_counts = counts[self._with_several].astype(np.float32)

    def across(self, values: Floats) -> Floats:
        """For a claim the mean of its topics, for a topic its best claim, and for any other row its own value."""
        found: Floats = values.take(self._topic_of)
        sums = np.bincount(self._which, values.take(self._their_topics), len(self._with_several))
        found[self._with_several] = sums.astype(np.float32) / self._their_counts
        found[self._run_topics] = 0
        self._raise_topics(found, values)
        return found

    def widened(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The mask, with the claims of its topics and the topics of its claims."""
        found: NDArray[np.bool_] = mask | mask.take(self._topic_of)
        found[self._with_several[self._which.compress(mask.take(self._their_topics))]] = True
        self._raise_topics(found, mask)
        return found

    def _raise_topics(self, found: NDArray[_Value], values: NDArray[_Value]) -> None:
        np.maximum.at(found, self._run_topics, np.maximum.reduceat(values.take(self._claims), self._run_starts))
