"""The models that turn text into vectors, and the choice of one."""

from moorline.base.errors import InputError, did_you_mean
from moorline.base.report import SILENT, Reporter
from moorline.retrieval.embedders.embedder import DEFAULT_MODEL, NAMES, Embedder


def choose(name: str, model: str | None = None, reporter: Reporter = SILENT) -> Embedder | None:
    """Loads nothing."""
    if name == "none":
        return None
    if name == "sentence-transformers":
        from moorline.retrieval.embedders.transformer_embedder import TransformerEmbedder

        return TransformerEmbedder(model or DEFAULT_MODEL)
    if name != "onnx":
        raise InputError(f'unknown embedder "{name}": use one of {", ".join(NAMES)}.{did_you_mean(name, NAMES)}')
    if model and model.rpartition("/")[2] != DEFAULT_MODEL.rpartition("/")[2]:
        reporter.warn(f'the onnx embedder runs only all-MiniLM-L6-v2. Choose "sentence-transformers" for "{model}".')
    from moorline.retrieval.embedders.onnx_embedder import OnnxEmbedder

    return OnnxEmbedder()
