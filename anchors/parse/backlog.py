"""Shares tasks among parser processes, so that a file goes back to the one that has its tree and none stands idle."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress


class Backlog:
    """Tasks and lanes are known by their positions. Threads may share it, since they only pop from its queues."""

    def __init__(self, sized_files: Sequence[tuple[str, int]], parsed: Sequence[Mapping[str, int]]) -> None:
        """`parsed` has, for each lane, the files that it has been asked about, and when that last was."""
        own: list[list[tuple[int, int]]] = [[] for _ in parsed]
        free = []
        for task, (file, size) in enumerate(sized_files):
            known = [(times[file], lane) for lane, times in enumerate(parsed) if file in times]
            if known:
                time, lane = max(known)
                own[lane].append((time, task))
            else:
                free.append((size, task))
        # A process drops its oldest trees, so the latest go first. Of new files the largest do, to end together.
        self._own = [_highest_first(tasks) for tasks in own]
        self._free = _highest_first(free)

    def lanes_with_work(self) -> list[int]:
        owners = [lane for lane, queue in enumerate(self._own) if queue]
        others = [lane for lane, queue in enumerate(self._own) if not queue]
        spare_tasks = len(self._free) + sum(len(queue) - 1 for queue in self._own if queue)
        return owners + others[:spare_tasks]

    def next_for(self, lane: int) -> int | None:
        """Its own, or a new file's, or else the last of a lane that has several waiting."""
        for queue in (self._own[lane], self._free):
            with suppress(IndexError):
                return queue.popleft()
        longest = max(self._own, key=len)
        with suppress(IndexError):
            return longest.pop() if len(longest) > 1 else None
        return None

    def clear(self) -> None:
        for queue in (*self._own, self._free):
            queue.clear()


def _highest_first(ranked: list[tuple[int, int]]) -> deque[int]:
    return deque(task for _, task in sorted(ranked, reverse=True))
