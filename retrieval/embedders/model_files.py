"""The default model's two files: where they are cached, and their one download."""

import mmap
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import xxhash

from moorline.base.errors import ModelError
from moorline.base.files import rename_durably
from moorline.base.report import Reporter

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
COMMIT = "751bff37182d3f1213fa05d7196b954e230abad9"
CONNECT_SECONDS = 5.0
STALL_SECONDS = 30.0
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
    hub = _setting("HF_HUB_CACHE") or (_setting("HF_HOME") or _user_cache() / "huggingface") / "hub"
    return hub / f"models--{repository.replace('/', '--')}"


def is_cached(file: ModelFile) -> bool:
    return any(os.path.isfile(path) and os.path.getsize(path) == file.size for path in _places(file))


def fetch(file: ModelFile, reporter: Reporter) -> Path:
    """The path of an intact copy, downloaded if there is none."""
    places = _places(file)
    for path in places:
        if _is_intact(path, file):
            return path
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise ModelError(f"the embedding model is not in {cache_folder()}, and HF_HUB_OFFLINE forbids downloading it")
    _download(file, places[0], reporter)
    return places[0]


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
    """Each process writes a file of its own and renames it in, so there is no lock to wait for or to leave behind."""
    from http.client import HTTPException

    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/{REPOSITORY}/resolve/{COMMIT}/{file.name}"
    aside = target.with_name(f"{target.name}.{os.urandom(4).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _drop_abandoned(target.parent)
        with aside.open("wb") as sink:
            digest = _copy(url, sink, file, reporter)
        if digest != file.sha256:
            raise ModelError(f"the download of {file.name} from {_host(endpoint)} is cut short or fails its checksum")
        rename_durably(aside, target)
    except (OSError, ValueError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise ModelError(f"cannot download {file.name} from {_host(endpoint)} to {target.parent}: {cause}") from error
    finally:
        with suppress(OSError):
            aside.unlink()


def _host(endpoint: str) -> str:
    # A mirror's address may hold a password.
    return endpoint.rpartition("@")[2]


def _copy(url: str, sink: BinaryIO, file: ModelFile, reporter: Reporter) -> str:
    import hashlib

    digest, done = hashlib.sha256(), 0
    label = f"Downloading all-MiniLM-L6-v2 ({file.name.rpartition('/')[2]})"
    with _connect(url) as response:
        try:
            while done < file.size and (chunk := response.read(min(1 << 18, file.size - done))):
                sink.write(chunk)
                digest.update(chunk)
                done += len(chunk)
                reporter.progress(label, done, file.size)
        finally:
            if 0 < done < file.size:
                reporter.progress(label, file.size, file.size)
    return digest.hexdigest()


def _connect(url: str) -> BinaryIO:
    """A socket's timeout covers neither the name lookup nor the host's other addresses, so a thread is timed."""
    import queue
    import threading
    import urllib.request

    outcome: queue.SimpleQueue[BinaryIO | Exception] = queue.SimpleQueue()

    def attempt() -> None:
        try:
            outcome.put(urllib.request.urlopen(url, timeout=STALL_SECONDS))
        except Exception as error:
            outcome.put(error)

    threading.Thread(target=attempt, daemon=True).start()
    patience = CONNECT_SECONDS
    with suppress(KeyError, ValueError):
        patience = float(os.environ["HF_HUB_ETAG_TIMEOUT"])
    try:
        answer = outcome.get(timeout=patience)
    except queue.Empty:
        raise TimeoutError(f"no answer in {patience:g} s (HF_HUB_ETAG_TIMEOUT sets the wait)") from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _drop_abandoned(folder: Path) -> None:
    for path in folder.glob("*.part"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()
