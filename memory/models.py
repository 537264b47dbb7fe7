"""The embedding models that a process has loaded. Several workspaces can share them."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from moorline.base.errors import ModelError
from moorline.base.report import Reporter
from moorline.base.settings import RetrievalSettings
from moorline.retrieval.embedders import choose
from moorline.retrieval.embedders.embedder import Embedder

# A long-lived host must not wait for the network on every query.
_RETRY_SECONDS = 60


class _Failure(NamedTuple):
    retry_at: float
    cause: str


class Models:
    """Safe to share between threads. A model given as a relative path is looked for in `folder`."""

    def __init__(self, folder: Path, reporter: Reporter) -> None:
        self._folder = folder.absolute()
        self._reporter = reporter
        self._embedders: dict[RetrievalSettings, Embedder | None] = {}
        self._failure: _Failure | None = None

    def chosen(self, settings: RetrievalSettings) -> Embedder | None:
        """The embedder that the settings name, without loading its model. None if they switch it off."""
        if settings not in self._embedders:
            model = settings.model
            if model and os.path.isdir(self._folder / model):
                model = str(self._folder / model)
            self._embedders.setdefault(settings, choose(settings.embedder, model, self._reporter))
        return self._embedders[settings]

    def loaded(self, settings: RetrievalSettings, warnings: list[str]) -> Embedder | None:
        """The chosen embedder, ready for use; or None, with a warning, when its model cannot be had."""
        embedder = self.chosen(settings)
        if embedder is None:
            return None
        failure = self._load(embedder)
        if failure:
            warnings.append(f"No embedding model, so BM25 works alone until there is one: {failure.cause}")
            return None
        return embedder

    def _load(self, embedder: Embedder) -> _Failure | None:
        failure = self._failure
        if failure and time.monotonic() <= failure.retry_at and not embedder.is_available():
            return failure
        try:
            embedder.load(self._reporter)
            failure = None
        except ModelError as error:
            failure = _Failure(time.monotonic() + _RETRY_SECONDS, str(error))
        self._failure = failure
        return failure
