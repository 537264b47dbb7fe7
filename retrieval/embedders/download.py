"""One file from the Hugging Face Hub. Imported only when the cache lacks it, since the client is slow to import."""

import base64
import logging
import os
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from moorline.base.errors import ModelError
from moorline.base.text import one_line

CONNECT_SECONDS = 5.0


def download(repository: str, commit: str, name: str, folder: Path, progress: Callable[[int], None]) -> Path:
    """Puts the file under `folder`, and tells `progress` how many bytes have come."""
    endpoint, headers = _mirror()
    # Read once, on import. Without it the client finds out which coding agent runs it, and tells the server.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        import huggingface_hub as hub

        with _silenced(hub.logging.get_logger()):
            url = hub.hf_hub_url(repository, name, revision=commit, endpoint=endpoint)
            _await_answer(lambda: hub.get_hf_file_metadata(url, headers=headers))
            path = hub.hf_hub_download(
                repository,
                name,
                revision=commit,
                endpoint=endpoint,
                headers=headers,
                local_dir=folder,
                tqdm_class=_progress_bar(progress),
            )
    except Exception as error:  # The client and its HTTP library have no common root exception.
        cause = one_line(str(error.__cause__ or error))
        raise ModelError(f"cannot download {name} from {endpoint}: {cause}") from error
    return Path(path)


def _mirror() -> tuple[str, dict[str, str]]:
    """The server's address, and its password as a header, where no message or log will repeat it."""
    scheme, _, place = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rpartition("://")
    login, _, host = place.rpartition("@")
    headers = {"authorization": f"Basic {base64.b64encode(unquote(login).encode()).decode()}"} if login else {}
    return f"{scheme or 'https'}://{host.rstrip('/')}", headers


def _await_answer(ask: Callable[[], object]) -> None:
    """The client would try an unreachable server for minutes, and every query would wait for that.

    A socket's timeout covers neither the name lookup nor the host's other addresses, so a thread is timed.
    """
    from huggingface_hub.errors import HfHubHTTPError

    outcome: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()

    def attempt() -> None:
        try:
            # A refusal is an answer too, and the client knows which are worth another try.
            with suppress(HfHubHTTPError):
                ask()
            outcome.put(None)
        except Exception as error:
            outcome.put(error)

    threading.Thread(target=attempt, daemon=True).start()
    patience = float(os.environ.get("HF_HUB_ETAG_TIMEOUT") or CONNECT_SECONDS)
    try:
        failure = outcome.get(timeout=patience)
    except queue.Empty:
        raise TimeoutError(f"no answer in {patience:g} s (HF_HUB_ETAG_TIMEOUT sets the wait)") from None
    if failure:
        raise failure


@contextmanager
def _silenced(logger: logging.Logger) -> Iterator[None]:
    """The client logs each retry to standard error, and the library never prints."""
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _progress_bar(progress: Callable[[int], None]) -> Any:
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n
            progress(self.n)

    return Bar
