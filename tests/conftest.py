import os
import signal

import pytest

from moorline.retrieval.embedders import choose
from moorline.retrieval.embedders.model_files import cache_folder
from moorline.store.snapshot.publish import rebuild
from tests.graphs import shop
from tests.repo import Repo

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

_LEAD_HOME = ("XDG_", "HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "CLAUDE_", "CODEX_")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """None of the user's settings reach a test, and the model's cache is all of their home that it can write to."""
    models = cache_folder()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "MOORLINE_", *_LEAD_HOME)):
                patch.delenv(name)
        home = tmp_path_factory.mktemp("home")
        patch.setenv("HOME", str(home))
        patch.setenv("USERPROFILE", str(home))
        patch.setenv("MOORLINE_CACHE", str(models))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        yield


@pytest.fixture(autouse=True)
def _without_model_unless_asked(request, monkeypatch):
    if "model" not in request.fixturenames or "no_model" in request.fixturenames:
        monkeypatch.setenv("MOORLINE_EMBEDDER", "none")


@pytest.fixture
def model():
    """For tests that need the real embedding model. The others run without one."""


@pytest.fixture
def no_model():
    """For a test that does without the model, in a file whose other tests use it."""


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture(scope="session")
def embedder():
    return choose("onnx")


@pytest.fixture
def folder(tmp_path):
    """Where `build` writes its snapshot."""
    return tmp_path / "snapshot"


@pytest.fixture
def build(folder):
    return lambda entries, embedder=None: rebuild(folder, entries, stamp="1", embedder=embedder)


@pytest.fixture
def snapshot(build, embedder):
    return build(shop(), embedder)
