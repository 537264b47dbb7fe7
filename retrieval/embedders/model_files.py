"""The default model's two files: where they are cached, and their one download."""

import mmap
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import xxhash

from moorline.base.errors import ModelError
from moorline.base.files import rename_durably
from moorline.base.report import Reporter

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
COMMIT = "751bff37182d3f1213fa05d7196b954e230abad9"
ABANDONED_SECONDS = 3600


class ModelFile(NamedTuple):
    name: str
    size: int
    # Checked on download.
    sha256: str
    # Checked on every load, where SHA-256 would cost a tenth of a query.
    xxh3: str


WEIGHTS = ModelFile(
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "8e4a37a2f1948698",
)
TOKENIZER = ModelFile(
    "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0", "9a86f184b2242391"
)


def cache_folder() -> Path:
    return _setting("MOORLINE_CACHE") or _user_cache() / "moorline"


def hub_folder(repository: str) -> Path:
    """Where Hugging Face's own clients keep a model."""
    home = _setting("HF_HOME") or _user_cache() / "huggingface"
    hub = _setting("HF_HUB_CACHE") or _setting("HUGGINGFACE_HUB_CACHE") or home / "hub"
    return hub / f"models--{repository.replace('/', '--')}"


def is_cached(file: ModelFile) -> bool:
    return any(os.path.isfile(path) and os.path.getsize(path) == file.size for path in _places(file))


def intact_copy(file: ModelFile) -> Path | None:
    return next((path for path in _places(file) if _is_intact(path, file)), None)


def fetch(file: ModelFile, reporter: Reporter) -> Path:
    """The path of an intact copy, downloaded if there is none."""
    if path := intact_copy(file):
        return path
    for name in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"):
        if os.environ.get(name, "").lower() in ("1", "true", "yes", "on"):
            raise ModelError(f"the embedding model is not in {cache_folder()}, and {name} forbids downloading it")
    own, _ = _places(file)
    _download(file, own, reporter)
    return own


def _setting(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(os.path.expanduser(value)) if value else None


def _user_cache() -> Path:
    return _setting("XDG_CACHE_HOME") or Path(os.path.expanduser("~/.cache"))


def _places(file: ModelFile) -> tuple[Path, Path]:
    own = cache_folder() / "models" / "all-MiniLM-L6-v2" / file.name.rpartition("/")[2]
    return own, hub_folder(REPOSITORY) / "snapshots" / COMMIT / file.name


def _is_intact(path: Path, file: ModelFile) -> bool:
    try:
        with path.open("rb") as source, mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return xxhash.xxh3_64_hexdigest(data) == file.xxh3
    except (OSError, ValueError):
        return False


def _download(file: ModelFile, target: Path, reporter: Reporter) -> None:
    """Each process downloads into a folder of its own, so there is no lock to wait for or to leave behind."""
    import hashlib
    import tempfile

    from moorline.retrieval.embedders.download import download

    label = f"Downloading all-MiniLM-L6-v2 ({target.name})"
    has_begun = False

    def progress(done: int) -> None:
        nonlocal has_begun
        has_begun = True
        reporter.progress(label, min(done, file.size - 1), file.size)

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _drop_abandoned(target.parent)
        with tempfile.TemporaryDirectory(".part", dir=target.parent) as aside:
            copy = download(REPOSITORY, COMMIT, file.name, Path(aside), progress)
            if hashlib.sha256(copy.read_bytes()).hexdigest() != file.sha256:
                raise ModelError(f"the download of {file.name} is cut short or fails its checksum")
            rename_durably(copy, target)
    except OSError as error:
        raise ModelError(f"cannot download {file.name} to {target.parent}: {error}") from error
    finally:
        if has_begun:
            reporter.progress(label, file.size, file.size)


def _drop_abandoned(folder: Path) -> None:
    """What killed downloads left."""
    import shutil

    for path in folder.glob("*.part"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(path)
