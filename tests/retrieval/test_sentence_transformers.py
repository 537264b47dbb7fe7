import pytest

from moorline.base.errors import ModelError
from moorline.retrieval.embedders import choose
from moorline.retrieval.ranking.rank import Ranker
from moorline.retrieval.similar.likeness import duplicate_pairs, likeness
from moorline.store.snapshot.publish import fill_vectors
from moorline.store.snapshot.vectors import text_of
from tests.graphs import ids, shop

pytestmark = pytest.mark.usefixtures("model")

QUERIES = ["how long until a user is logged out", "sales tax rounding", "password hashing"]


@pytest.fixture(autouse=True)
def _hub_in_the_scratch_home(monkeypatch):
    """The hub's client settles on its folder when it is imported, so that must wait until the home is a test's."""
    pytest.importorskip("sentence_transformers")
    from huggingface_hub import constants

    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)


@pytest.fixture
def transformer():
    return choose("sentence-transformers")


def test_agrees_with_the_onnx_model(embedder, transformer):
    texts = [*filter(None, (text_of(entry.item) for entry in shop())), "naïve café", "one two three " * 200]
    assert (embedder.embed(texts) * transformer.embed(texts)).sum(axis=1).min() > 0.97
    assert choose("sentence-transformers").is_available()


def test_switching_to_it_re_embeds_and_ranks_alike(snapshot, folder, embedder, transformer):
    before = [ids(Ranker(snapshot, query).rank(embedder).claims)[0] for query in QUERIES]
    switched = fill_vectors(folder, snapshot, transformer)
    assert (switched.model_id, switched.missing_vectors) == (transformer.model_id, 0)
    assert [ids(Ranker(switched, query).rank(transformer).claims)[0] for query in QUERIES] == before


def test_a_model_whose_cosines_are_all_high(build):
    e5 = choose("sentence-transformers", "intfloat/e5-small-v2")
    snapshot = build(shop(), e5)
    assert [ids(Ranker(snapshot, query).rank(e5).claims)[0] for query in QUERIES] == ["c4", "c3", "c5"]
    assert Ranker(snapshot, "render the 3D terrain mesh").rank(e5).claims == []
    assert duplicate_pairs(snapshot) == likeness(snapshot).related == []


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(ModelError, match="cannot load"):
        choose("sentence-transformers", str(tmp_path)).load()
