"""The optional embedder: any sentence-transformers model, on a GPU if there is one."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moorline.base.errors import ModelError
from moorline.base.keys import key_of
from moorline.base.report import Reporter
from moorline.retrieval.embedders.embedder import Embedder
from moorline.retrieval.embedders.model_files import hub_folder

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_UNRELATED = (
    "The parser rejects trailing commas.",
    "Invoices are numbered per customer.",
    "Thumbnails are generated on upload.",
    "The sidebar collapses on narrow screens.",
    "Nightly backups go to cold storage.",
    "We chose gRPC because of streaming.",
    "Enemy units path around water tiles.",
    "The sensor driver polls at 50 Hz.",
    "Translations live in one file for each locale.",
    "Training stops when the validation loss stalls.",
    "A release needs two approvals.",
    "Map markers are clustered at low zoom.",
    "why does the linker fail on ARM",
    "add keyboard shortcuts to the editor",
    "password reset email",
    "audio crackles after resuming from sleep",
)


class TransformerEmbedder(Embedder):
    name = "sentence-transformers"

    def __init__(self, model: str) -> None:
        super().__init__()
        self._given = model
        self._source = model if "/" in model else f"sentence-transformers/{model}"
        self.model_id = f"{self.name}:{_version_of(Path(model)) if os.path.isdir(model) else self._source}"
        # Its tokenizer is reconfigured by every call.
        self._encoding = threading.Lock()

    def is_available(self) -> bool:
        from importlib.util import find_spec

        return self._loaded or (find_spec("sentence_transformers") is not None and self._is_cached())

    def _is_cached(self) -> bool:
        return os.path.isdir(self._given) or any(
            any(hub_folder(name).glob("snapshots/*/config.json")) for name in (self._source, self._given)
        )

    def _load(self, reporter: Reporter) -> None:
        try:
            self._model = self._open()
            self._shared = _shared_direction(self._encode(_UNRELATED))
        except ImportError as error:
            advice = "Install it with: pip install 'moorline[sentence-transformers]'"
            raise ModelError(f"cannot import sentence-transformers ({error}). {advice}") from error
        except Exception as error:  # The hub, torch and transformers share no root exception.
            raise ModelError(f'cannot load the embedding model "{self._given}": {error}') from error

    def _open(self) -> Any:
        from sentence_transformers import SentenceTransformer

        if self._is_cached():
            # An interrupted download leaves part of the files.
            with suppress(OSError, ValueError, TypeError):
                return SentenceTransformer(self._given, local_files_only=True)
        return SentenceTransformer(self._given)

    def _embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        vectors = self._encode(texts)
        if self._shared is not None:
            vectors -= (vectors @ self._shared)[:, None] * self._shared
        return vectors

    def _encode(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        import numpy as np

        with self._encoding:
            try:
                found = self._model.encode(list(texts), show_progress_bar=False, normalize_embeddings=True)
            except RuntimeError as error:
                raise ModelError(f'the embedding model "{self._given}" failed: {error}') from error
        return np.array(found, np.float32)


def _version_of(folder: Path) -> str:
    """A model in a folder can be trained again under the same name."""
    files = sorted(
        (path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir() if path.is_file()
    )
    return f"{folder.resolve().name}:{key_of(repr(files)):x}"


def _shared_direction(unrelated: "NDArray[np.float32]") -> "NDArray[np.float32] | None":
    """What all of a model's vectors have in common, if that is much.

    Some models, such as E5, give any two texts a cosine of 0.7 or more. Our thresholds take 0 to mean unrelated.
    """
    mean: NDArray[np.float32] = unrelated.mean(axis=0)
    length = float(mean @ mean) ** 0.5
    return mean / length if length > 0.5 else None
