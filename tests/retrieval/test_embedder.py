import string
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moorline.base.errors import InputError, ModelError
from moorline.base.report import SILENT, Reporter
from moorline.retrieval.embedders import choose
from moorline.retrieval.embedders.model_files import TOKENIZER, WEIGHTS, fetch
from moorline.retrieval.embedders.onnx_embedder import MAX_TOKENS, open_tokenizer
from moorline.retrieval.embedders.wordpiece import WordPiece

pytestmark = pytest.mark.usefixtures("model")


class Recorder(Reporter):
    def __init__(self):
        self.warnings = []

    def warn(self, message):
        self.warnings.append(message)


@pytest.fixture(scope="module")
def files():
    return {file.name: fetch(file, SILENT) for file in (WEIGHTS, TOKENIZER)}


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
