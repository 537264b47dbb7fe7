"""Shares tasks among parser processes, so that a file goes back to the one that has its tree and none stands idle."""

from collections import deque
from collections.abc import Container, Sequence
from contextlib import suppress


class Backlog:
    """Tasks and lanes are known by their positions. Threads may share it, since they only pop from its queues."""

    def __init__(self, sized_files: Sequence[tuple[str, int]], parsed: Sequence[Container[str]]) -> None:
        """`parsed` has, for each lane, the files that it has been asked about."""
        self._own: list[deque[int]] = [deque() for _ in parsed]
        self._free: deque[int] = deque()
        # The largest go first, so that the lanes end together.
        for task, (file, _) in sorted(enumerate(sized_files), key=lambda each: -each[1][1]):
            homes = (queue for queue, files in zip(self._own, parsed, strict=True) if file in files)
            next(homes, self._free).append(task)

    def lanes_with_work(self) -> list[int]:
        owners = [lane for lane, queue in enumerate(self._own) if queue]
        others = [lane for lane, queue in enumerate(self._own) if not queue]
        spare_tasks = len(self._free) + sum(len(queue) - 1 for queue in self._own if queue)
        return owners + others[:spare_tasks]

    def next_for(self, lane: int) -> int | None:
        """Its own, or a new file's, or else the smallest that a lane with several has yet to begin."""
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
