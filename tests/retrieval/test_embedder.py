import os
import string
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moorline.base.errors import InputError, ModelError
from moorline.base.report import SILENT, Reporter
from moorline.retrieval.embedders import choose
from moorline.retrieval.embedders.model_files import COMMIT, REPOSITORY, TOKENIZER, WEIGHTS, fetch, hub_folder
from moorline.retrieval.embedders.onnx_embedder import MAX_TOKENS, open_tokenizer
from moorline.retrieval.embedders.wordpiece import WordPiece

pytestmark = pytest.mark.usefixtures("model")


class Recorder(Reporter):
    def __init__(self):
        self.warnings, self.steps = [], []

    def warn(self, message):
        self.warnings.append(message)

    def progress(self, label, done, total):
        self.steps.append((done, total))


@pytest.fixture(scope="module")
def files():
    return {file.name: fetch(file, SILENT) for file in (WEIGHTS, TOKENIZER)}


@pytest.fixture
def hub(files, tmp_path, monkeypatch):
    """Empty caches, and a local server that has the model."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            server.awake.wait()
            body = files[self.path.removeprefix(f"/{REPOSITORY}/resolve/{COMMIT}/")].read_bytes()
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.alter(body))

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.status, server.alter, server.awake = [], 200, bytes, threading.Event()
    server.handle_error = lambda *arguments: None
    server.awake.set()
    server.cache = tmp_path / "cache"
    monkeypatch.setenv("MOORLINE_CACHE", str(server.cache))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.awake.set()
    server.shutdown()
    server.server_close()


def cached(hub):
    return sorted(path.name for path in hub.cache.rglob("*") if path.is_file())


def test_choosing():
    assert choose("none") is None
    with pytest.raises(InputError, match='Did you mean "onnx"'):
        choose("onxx")
    reporter = Recorder()
    assert choose("onnx", "all-mpnet-base-v2", reporter).name == "onnx"
    assert "sentence-transformers" in reporter.warnings[0]
    models = (None, "all-MiniLM-L6-v2", "all-mpnet-base-v2")
    assert len({choose("sentence-transformers", model).model_id for model in models} | {choose("onnx").model_id}) == 3


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ModelError, match="pip install"):
        choose("sentence-transformers").load()


def test_a_vector_does_not_depend_on_its_batch(embedder):
    texts = ["Requests are tried three times.", "naïve 重试", "word " * 1000, ""]
    together = embedder.embed(texts)
    assert np.array_equal(together, np.concatenate([embedder.embed([text]) for text in texts]))
    assert np.allclose(np.linalg.norm(together, axis=1), 1)


def test_text_past_128_tokens_counts(embedder):
    one, other = embedder.embed(["word " * 150 + ending * 50 for ending in ("database ", "guitar ")])
    assert one @ other < 0.95


def test_plain_text_is_tokenised_as_the_library_does(files):
    ours, theirs = WordPiece(files[TOKENIZER.name], MAX_TOKENS), open_tokenizer(files[TOKENIZER.name])
    special = st.sampled_from(["[SEP]", "[sep]", "x" * 100, "y" * 101, "unretriable ", "a " * 260, "é", "\0"])

    @settings(derandomize=True, max_examples=300, deadline=None)
    @given(st.lists(st.text(string.printable, max_size=20) | special, max_size=5).map("".join))
    def check(text):
        assert ours.encode(text) in (None, theirs(text).ids)

    check()
    for text in (string.printable[:-2], " ".join(string.printable[:-2])):
        assert ours.encode(text) == theirs(text).ids


def test_downloads_once_with_progress(hub):
    embedder, reporter = choose("onnx"), Recorder()
    assert not embedder.is_available()
    embedder.load(reporter)
    assert (WEIGHTS.size, WEIGHTS.size) in reporter.steps[10:]
    assert choose("onnx").is_available()
    assert choose("onnx").embed(["again"]).shape == (1, 384)
    assert len(hub.requests) == 2


def test_concurrent_first_downloads(hub):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: fetch(TOKENIZER, SILENT), range(4)))) == 1
    assert cached(hub) == ["tokenizer.json"]


def test_a_damaged_copy_is_downloaded_again(hub, files):
    fetch(TOKENIZER, SILENT).write_bytes(bytes(TOKENIZER.size))
    assert fetch(TOKENIZER, SILENT).read_bytes() == files[TOKENIZER.name].read_bytes()


def test_the_hugging_face_cache_is_reused(hub, files):
    copy = hub_folder(REPOSITORY) / "snapshots" / COMMIT / TOKENIZER.name
    copy.parent.mkdir(parents=True)
    copy.write_bytes(files[TOKENIZER.name].read_bytes())
    assert (fetch(TOKENIZER, SILENT), hub.requests) == (copy, [])


@pytest.mark.parametrize(
    ("status", "alter", "cause"),
    [(200, lambda body: body[:1000], "cut short"), (200, bytes.upper, "checksum"), (404, bytes, "Not Found")],
)
def test_a_bad_download_keeps_nothing(hub, status, alter, cause):
    hub.status, hub.alter = status, alter
    with pytest.raises(ModelError, match=cause):
        fetch(TOKENIZER, SILENT)
    assert cached(hub) == []


def test_offline_mode_asks_nobody(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
        choose("onnx").load()
    assert hub.requests == []


def test_a_silent_server_is_given_up_on(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "0.1")
    hub.awake.clear()
    with pytest.raises(ModelError, match="no answer"):
        choose("onnx").load()


def test_an_interrupted_download_does_not_stall_the_next(hub):
    class Interrupting(Reporter):
        def progress(self, label, done, total):
            raise KeyboardInterrupt

    embedder = choose("onnx")
    with pytest.raises(KeyboardInterrupt):
        embedder.load(Interrupting())
    assert cached(hub) == []
    killed = hub.cache / "models" / "all-MiniLM-L6-v2" / "model_quantized.onnx.1234.part"
    killed.write_bytes(b"half")
    os.utime(killed, (0, 0))
    embedder.load()
    assert cached(hub) == ["model_quantized.onnx", "tokenizer.json"]


def test_embedding_prints_nothing_and_leaves_no_telemetry(hub, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    program = """
import sys
from moorline.retrieval.embedders import choose
choose("onnx").embed(["text", "naïve"])
assert "huggingface_hub" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", program], env=environment | {"HOME": str(home)}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr, list(home.iterdir())) == (0, b"", b"", [])
