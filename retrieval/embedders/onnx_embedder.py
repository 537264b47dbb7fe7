"""The default embedder: all-MiniLM-L6-v2, quantised to int8, on ONNX Runtime."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moorline.base.background import Background
from moorline.base.errors import ModelError
from moorline.base.report import Reporter
from moorline.retrieval.embedders.embedder import Embedder
from moorline.retrieval.embedders.model_files import TOKENIZER, WEIGHTS, fetch, intact_copy, is_cached
from moorline.retrieval.embedders.wordpiece import WordPiece

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# What sentence-transformers gives this model. Its tokenizer.json would pad and cut to 128.
MAX_TOKENS = 256


class _Opening:
    """The runtime lets go of the interpreter while it reads a model, which takes a third of a query."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights
        # Read once, on import. Without it the runtime stores a device id and uploads events.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        with _failing_as_model(weights):
            import onnxruntime

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1
        self._work = Background(partial(onnxruntime.InferenceSession, str(weights), options, ["CPUExecutionProvider"]))

    def session(self) -> Any:
        with _failing_as_model(self._weights):
            return self._work.outcome()


class OnnxEmbedder(Embedder):
    name = "onnx"
    model_id = f"onnx:all-MiniLM-L6-v2:{WEIGHTS.sha256[:12]}"

    _opening: _Opening | None = None

    def is_available(self) -> bool:
        return self._loaded or (is_cached(WEIGHTS) and is_cached(TOKENIZER))

    def start_loading(self) -> bool:
        with self._loading, suppress(ModelError):
            if not (self._loaded or self._opening) and (weights := intact_copy(WEIGHTS)):
                self._opening = _Opening(weights)
                return True
        return False

    def _load(self, reporter: Reporter) -> None:
        opening, self._opening = self._opening or _Opening(fetch(WEIGHTS, reporter)), None
        self._tokenizer_file = fetch(TOKENIZER, reporter)
        with _failing_as_model(self._tokenizer_file):
            self._plain = WordPiece(self._tokenizer_file, MAX_TOKENS)
        self._session = opening.session()

    def _embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One text a run: the model scales activations over a whole batch, which would shift each vector in it."""
        import numpy as np

        tokens = [self._plain.encode(text) or self._encode(text).ids for text in texts]
        if len(tokens) == 1:
            return self._run(tokens[0])[None]
        from concurrent.futures import ThreadPoolExecutor

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        with ThreadPoolExecutor(min(cores or 1, 16)) as pool:
            return np.stack(list(pool.map(self._run, tokens)))

    @cached_property
    def _encode(self) -> Callable[[str], Any]:
        try:
            return open_tokenizer(self._tokenizer_file)
        except Exception as error:
            raise ModelError(f"cannot load the tokenizer {self._tokenizer_file}: {error}") from error

    def _run(self, tokens: list[int]) -> "NDArray[np.float32]":
        import numpy as np

        ids = np.array([tokens], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled: NDArray[np.float32] = self._session.run(None, inputs)[0][0].sum(axis=0)
        return pooled


@contextmanager
def _failing_as_model(file: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime has no root exception.
        raise ModelError(f"cannot load the embedding model {file}: {error}") from error


def open_tokenizer(path: Path) -> Callable[[str], Any]:
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    # Release 1.0 changed the interface, and sentence-transformers installs an earlier one.
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_length=MAX_TOKENS)
        tokenizer = tokenizer.compile()
    else:
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
    encode: Callable[[str], Any] = tokenizer.encode
    return encode
