"""Work in another thread, which is abandoned when the process ends. Our writes are safe against that."""

import threading
import time
from collections.abc import Callable
from contextvars import copy_context
from typing import Generic, TypeVar

_Outcome = TypeVar("_Outcome")


class Background(Generic[_Outcome]):
    def __init__(self, work: Callable[[], _Outcome]) -> None:
        self._began = time.monotonic()
        self._error: Exception | None = None
        self._thread = threading.Thread(target=copy_context().run, args=(self._run, work), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], _Outcome]) -> None:
        try:
            self._outcome = work()
        except Exception as error:
            self._error = error

    def outcome_within(self, seconds: float) -> _Outcome | None:
        """None if it takes longer than that from its start."""
        self._thread.join(self._began + seconds - time.monotonic())
        return None if self._thread.is_alive() else self.outcome()

    def outcome(self) -> _Outcome:
        """Waits for it, and raises what the work raised."""
        self._thread.join()
        if self._error:
            raise self._error
        return self._outcome
