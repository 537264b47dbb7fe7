import base64
import hashlib
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version

import pytest

from moorline.base.errors import ModelError
from moorline.base.report import SILENT, Reporter
from moorline.retrieval.embedders import choose
from moorline.retrieval.embedders.model_files import COMMIT, REPOSITORY, TOKENIZER, WEIGHTS, fetch, hub_folder

pytestmark = pytest.mark.usefixtures("model")


class Recorder(Reporter):
    def __init__(self):
        self.steps = []

    def progress(self, label, done, total):
        self.steps.append((done, total))


@pytest.fixture(scope="module")
def files():
    return {file.name: fetch(file, SILENT) for file in (WEIGHTS, TOKENIZER)}


@pytest.fixture
def hub(files, tmp_path, monkeypatch):
    """Empty caches, and a local server that has the model. It answers with `statuses` first, and then with 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append((self.command, self.path.rpartition("/")[2], self.headers["authorization"]))
            server.awake.wait()
            body = server.alter(files[self.path.removeprefix(f"/{REPOSITORY}/resolve/{COMMIT}/")].read_bytes())
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", len(body))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD()[: server.cuts.pop() if server.cuts else None])

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.statuses, server.cuts, server.alter = [], [], [], bytes
    server.handle_error = lambda *arguments: None
    server.awake = threading.Event()
    server.awake.set()
    server.cache = tmp_path / "cache"
    monkeypatch.setenv("MOORLINE_CACHE", str(server.cache))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_TOKEN", "HF_HUB_ETAG_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.awake.set()
    server.shutdown()
    server.server_close()


def cached(hub):
    return sorted(path.name for path in hub.cache.rglob("*") if path.is_file())


def test_downloads_once_with_progress(hub):
    embedder, reporter = choose("onnx"), Recorder()
    assert not embedder.is_available()
    embedder.load(reporter)
    assert reporter.steps.index((WEIGHTS.size, WEIGHTS.size)) > 1
    assert choose("onnx").is_available()
    assert choose("onnx").embed(["again"]).shape == (1, 384)
    assert [name for method, name, _ in hub.requests if method == "GET"] == ["model_quantized.onnx", "tokenizer.json"]


def test_concurrent_first_downloads(hub):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: fetch(TOKENIZER, SILENT), range(4)))) == 1
    assert cached(hub) == ["tokenizer.json"]


def test_a_damaged_copy_is_downloaded_again(hub, files):
    fetch(TOKENIZER, SILENT).write_bytes(bytes(TOKENIZER.size))
    assert fetch(TOKENIZER, SILENT).read_bytes() == files[TOKENIZER.name].read_bytes()


@pytest.mark.parametrize("variable", ["HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"])
def test_the_hugging_face_cache_is_reused(hub, files, monkeypatch, tmp_path, variable):
    monkeypatch.setenv(variable, str(tmp_path / "chosen"))
    copy = hub_folder(REPOSITORY) / "snapshots" / COMMIT / TOKENIZER.name
    assert copy.is_relative_to(tmp_path / "chosen")
    copy.parent.mkdir(parents=True)
    copy.write_bytes(files[TOKENIZER.name].read_bytes())
    assert (fetch(TOKENIZER, SILENT), hub.requests) == (copy, [])


def test_the_cache_of_the_first_release_is_reused(hub, files):
    copy = hub.cache / "models" / "all-MiniLM-L6-v2" / "model_quantized.onnx"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(files[WEIGHTS.name].read_bytes())
    assert (fetch(WEIGHTS, SILENT), hub.requests) == (copy, [])


@pytest.mark.parametrize(
    ("status", "alter", "cause"),
    [(200, lambda body: body[:1000], "cut short"), (200, bytes.upper, "checksum"), (404, bytes, "Not Found")],
)
def test_a_bad_download_keeps_nothing(hub, status, alter, cause):
    hub.statuses, hub.alter = [status] * 9, alter
    with pytest.raises(ModelError, match=cause):
        fetch(TOKENIZER, SILENT)
    assert cached(hub) == []


@pytest.mark.skipif(version("huggingface_hub").startswith("1."), reason="only later clients resume a cut body")
def test_a_busy_server_and_a_cut_body_are_tried_again_in_silence(hub, capfd):
    hub.statuses, hub.cuts = [503, 503], [1000]
    assert fetch(TOKENIZER, SILENT).stat().st_size == TOKENIZER.size
    assert (hub.statuses, hub.cuts, capfd.readouterr()) == ([], [], ("", ""))


@pytest.mark.parametrize("variable", ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])
def test_offline_mode_asks_nobody(hub, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(ModelError, match=variable):
        choose("onnx").load()
    assert hub.requests == []


def test_a_silent_server_is_given_up_on(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1")
    hub.awake.clear()
    with pytest.raises(ModelError, match="no answer"):
        choose("onnx").load()
    assert len(hub.requests) == 1


def test_a_closed_port_is_given_up_on(hub, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(ModelError, match="refused"):
            fetch(TOKENIZER, SILENT)


def test_the_token_is_sent(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    fetch(TOKENIZER, SILENT)
    assert {login for _, _, login in hub.requests} == {"Bearer made-up"}


def test_a_mirrors_password_is_sent_and_never_shown(hub, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setenv("HF_ENDPOINT", f"http://ci:hunter%402@127.0.0.1:{hub.server_port}")
    hub.statuses = [403, 403]
    with pytest.raises(ModelError, match="cannot download") as refusal:
        fetch(TOKENIZER, SILENT)
    assert fetch(TOKENIZER, SILENT).is_file()
    assert {login for _, _, login in hub.requests} == {f"Basic {base64.b64encode(b'ci:hunter@2').decode()}"}
    assert "hunter" not in f"{refusal.value} {refusal.value.__cause__} {caplog.text}"


def test_an_interrupted_download_does_not_stall_the_next(hub):
    class Interrupting(Reporter):
        def progress(self, label, done, total):
            raise KeyboardInterrupt

    embedder = choose("onnx")
    with pytest.raises(KeyboardInterrupt):
        embedder.load(Interrupting())
    assert cached(hub) == []
    killed = hub.cache / "models" / "all-MiniLM-L6-v2" / "1234.part"
    killed.mkdir()
    (killed / "model_quantized.onnx").write_bytes(b"half")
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
was_cached = choose("onnx").is_available()
choose("onnx").embed(["text", "naïve"])
assert ("huggingface_hub" not in sys.modules) == was_cached
"""
    environment.pop("HF_HUB_DISABLE_TELEMETRY", None)
    for _ in ("downloaded", "cached"):
        done = subprocess.run(
            [sys.executable, "-c", program], env=environment | {"HOME": str(home)}, capture_output=True
        )
        assert (done.returncode, done.stdout, done.stderr, list(home.iterdir())) == (0, b"", b"", [])
    assert {name for _, name, _ in hub.requests} == {"model_quantized.onnx", "tokenizer.json"}
