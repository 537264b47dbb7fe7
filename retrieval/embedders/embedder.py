"""What turns text into vectors."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from moorline.base.report import SILENT, Reporter

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NAMES = ("onnx", "sentence-transformers", "none")
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PROGRESS_STEP = 256


class Embedder(ABC):
    name: str
    # Vectors are comparable only when this is the same.
    model_id: str

    def __init__(self) -> None:
        self._loading = threading.Lock()
        self._loaded = False

    @abstractmethod
    def is_available(self) -> bool:
        """Whether `load` can do without the network."""

    def start_loading(self) -> bool:
        """Whether it has now begun to load on another core. `load` finishes that, and reports any failure."""
        return False

    def load(self, reporter: Reporter = SILENT) -> None:
        """Download the model if need be, or raise ModelError."""
        with self._loading:
            if not self._loaded:
                self._load(reporter)
                self._loaded = True

    def embed(self, texts: Sequence[str], reporter: Reporter = SILENT) -> "NDArray[np.float32]":
        """One row of unit length for each text."""
        import numpy as np

        if not texts:
            return np.empty((0, 0), np.float32)
        self.load(reporter)
        # A command line can hand us lone surrogates, which no tokenizer takes.
        texts = [text.encode("utf-8", "replace").decode() for text in texts]
        parts = []
        for start in range(0, len(texts), PROGRESS_STEP):
            parts.append(self._embed(texts[start : start + PROGRESS_STEP]))
            if len(texts) > PROGRESS_STEP:
                reporter.progress("Embedding", min(start + PROGRESS_STEP, len(texts)), len(texts))
        vectors = np.concatenate(parts)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors

    @abstractmethod
    def _load(self, reporter: Reporter) -> None: ...

    @abstractmethod
    def _embed(self, texts: Sequence[str]) -> "NDArray[np.float32]": ...
