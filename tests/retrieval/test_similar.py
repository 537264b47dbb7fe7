import random
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moorline.graph.model import Kind, State
from moorline.retrieval.similar.clusters import clusters
from moorline.retrieval.similar.likeness import duplicate_pairs, likeness
from moorline.retrieval.similar.pairs import Relation, similar
from moorline.store.snapshot.publish import Vectors, embed_entries, rebuild
from moorline.wording.disagreement import disagree
from moorline.wording.phrasing import Wording
from tests.graphs import claim, shop

pytestmark = pytest.mark.usefixtures("model")


def labelled(mark):
    found = []
    for line in Path(__file__).with_name("pairs.txt").read_text("utf-8").splitlines():
        if line[0] not in "#=!+":
            original = line
        elif line[0] == mark:
            found.append((original, line[2:]))
    return found


def relations(snapshot, entries, embedder):
    found = similar(snapshot, [entry.claim for entry in entries], embed_entries(entries, snapshot, embedder))
    return [{each.id: each.relation for each in matches} for matches in found]


@pytest.fixture(params=["vectors", "words alone"])
def model(request, embedder):
    return embedder if request.param == "vectors" else None


def judge(pairs, model):
    return [relations(None, [claim("a", one), claim("b", other)], model)[1].get("a") for one, other in pairs]


def test_near_misses_are_conflicts_and_never_duplicates(model):
    verdicts = judge(labelled("!"), model)
    assert Relation.DUPLICATE not in verdicts + judge(labelled("+"), model)
    assert verdicts.count(Relation.CONFLICT) >= 0.95 * len(verdicts)


def test_restatements_are_duplicates(model):
    """Most of the others put a list in another order, which might have been a list of steps."""
    verdicts = judge(labelled("="), model)
    assert verdicts.count(Relation.DUPLICATE) >= 0.8 * len(verdicts)


def test_long_claims_that_differ_past_what_the_model_reads(embedder):
    start = "The importer reads the feed and stores its rows. " * 30
    one = start + "Broken lines are mailed to whoever owns the supplier contract each morning."
    other = start + "Huge archives are streamed through a temporary spool on the scratch volume."
    assert judge([(one, other)], embedder) != [Relation.DUPLICATE]


def test_stored_claims_by_state_and_kind(build, model):
    tombstone = claim("dropped", "Do not use Algolia for product search.", kind=Kind.TOMBSTONE)
    new = [
        claim("same", "Passwords get hashed with Argon2id."),
        claim("other", "Sessions expire after 90 minutes."),
        claim("old", "Passwords are hashed with MD5."),
        claim("again", "Product search should use Algolia."),
        claim("twice", tombstone.claim.text, kind=Kind.TOMBSTONE),
        claim("news", "Thumbnails are made by libvips."),
        shop()[5],
    ]
    snapshot = build([*shop(), tombstone], model)
    same, other, old, again, twice, news, itself = (relations(snapshot, [each], model)[0] for each in new)
    assert same == {"c5": "duplicate"}
    assert other == {"c4": "conflict"}
    assert old["c8"] == "retired"
    assert again == {"dropped": "tombstone"}
    assert twice == {"dropped": "duplicate"}
    assert news == itself == {}


def test_a_duplicate_is_found_among_many_look_alikes(build, model):
    snapshot = build([claim(f"n{n}", f"The worker {n} is tried {n} times.") for n in range(60)], model)
    (found,) = relations(snapshot, [claim("new", "The worker 41 is attempted 41 times.")], model)
    assert [id for id, relation in found.items() if relation == "duplicate"] == ["n41"]
    assert len(found) <= 5


def test_vectors_on_one_side_only(build, tmp_path, embedder):
    new = [claim("new", "Amounts are integers in cents")]
    with_vectors = rebuild(tmp_path / "other", shop(), stamp="", embedder=embedder)
    assert relations(build(shop()), new, embedder) == relations(with_vectors, new, None) == [{"c2": "duplicate"}]


def test_unrelated_claims_in_another_script_are_not_similar(embedder):
    texts = ["Очередь очищается ночью", "Пароли хранятся отдельно", "缓存每晚清空", "密码单独存储"]
    assert relations(None, [claim(text, text) for text in texts], embedder) == [{}] * 4


@pytest.fixture(scope="module")
def crowd():
    """3,000 unrelated claims, and rewordings of the first 100 that only their vectors (cosine 0.9) give away."""
    chance, generator = random.Random(0), np.random.default_rng(0)

    def text():
        return "the " + " ".join("".join(chance.choices("bcdfgklmpr", k=8)) for _ in range(6))

    entries = [claim(f"a{n}", text()) for n in range(3000)] + [claim(f"b{n}", text()) for n in range(100)]
    matrix = generator.normal(size=(3100, 384)).astype(np.float32)
    matrix[3000:] = matrix[:100] + 0.48 * matrix[3000:]
    vectors = Vectors("random")
    vectors.add([entry.claim.text for entry in entries], matrix)
    return entries, vectors


def test_the_approximate_search_finds_most_pairs_in_any_order_of_writing(crowd, folder):
    entries, vectors = crowd
    pairs = duplicate_pairs(rebuild(folder, entries, stamp="", vectors=vectors))
    assert len(pairs) >= 90
    assert all(one[1:] == other[1:] for one, other, _ in pairs)
    assert duplicate_pairs(rebuild(folder, entries[::-1], stamp="", vectors=vectors)) == pairs


def test_a_repeated_bulk_write_is_matched_in_full(crowd, folder):
    entries, vectors = crowd
    snapshot = rebuild(folder, entries[:3000], stamp="", vectors=vectors)
    again = [claim(f"again{n}", entry.claim.text).claim for n, entry in enumerate(entries[:3000])]
    for given_vectors in (vectors, None):
        assert [found[0][:2] for found in similar(snapshot, again, given_vectors)] == [
            (entry.id, "duplicate") for entry in entries[:3000]
        ]


def test_duplicate_pairs_skip_the_dead_and_the_dismissed(build, model):
    text = "Amounts are integers in cents."
    entries = [*shop(), claim("twin", text), claim("dead", text, state=State.RETIRED)]
    assert duplicate_pairs(build(entries, model)) == [("c2", "twin", 1.0)]
    for field in ("distinct", "conflicts"):
        assert duplicate_pairs(build([*shop(), msgspec.structs.replace(entries[-2], **{field: ("c2",)})], model)) == []


def test_clusters(build, model):
    texts = [f"The nightly export job writes {what} to the reports bucket." for what in ("orders", "refunds", "totals")]
    related = [claim(f"x{n}", text) for n, text in enumerate(texts)]
    assert [sorted(group) for group in clusters(likeness(build(shop() + related, model)).related)] == [
        ["x0", "x1", "x2"]
    ]
    assert clusters(likeness(build(shop() + related[:2], model)).related) == clusters(likeness(build([])).related) == []


def test_an_earlier_cluster_takes_in_what_is_close_to_its_first():
    related = [("a", "new", 0.8), ("b", "other", 0.8)]
    assert clusters(related, [["a", "b", "c"], ["too", "few"]]) == [["a", "b", "c", "new"]]


pieces = st.sampled_from(["not", "billion", "two", "once", "the", "by", "`", "a-", "_", "3", "is", "in"]) | st.text(
    max_size=5
)
texts = st.lists(pieces, max_size=12).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts, texts)
def test_a_text_agrees_with_itself_and_disagreement_is_mutual(one, other):
    assert not disagree(Wording(one), Wording(one + " "))
    assert disagree(Wording(one), Wording(other)) == disagree(Wording(other), Wording(one))
