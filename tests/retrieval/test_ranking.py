import math
import random

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from moorline.graph.model import Claim
from moorline.retrieval.ranking.rank import Ranker
from moorline.store.snapshot import vectors
from moorline.wording.terms import term_keys, terms
from tests.graphs import claim, ids, shop
from tests.repo import claim as cited

pytestmark = pytest.mark.usefixtures("model")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The requests are retried.", "request retri"),
        ("retryCount", "retri count retrycount"),
        ("RETRY_COUNT", "retri count retrycount"),
        ("HTTPServer URLs", "http server httpserver url"),
        ("net/client.py", "net client py netclientpi"),
        ("Café’s ＡＰＩ", "cafe api"),
        ("OAuth2Client", "o auth2 client oauth2 auth2client oauth2client"),
        ("1.5", "1 5 1.5"),
        ("用Redis缓存", "用 redi 缓 存 缓存"),
        ("हिंदी", "हिंदी"),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected.split()
    assert len(list(term_keys(text))) == len(expected.split())


class SmoothedOkapi(BM25Okapi):
    """rank-bm25 with the idf that is never negative. Okapi's own can exchange near ties between different words."""

    def _calc_idf(self, frequencies):
        for word, frequency in frequencies.items():
            self.idf[word] = math.log(1 + (self.corpus_size - frequency + 0.5) / (frequency + 0.5))


def test_bm25_orders_as_rank_bm25_does(build):
    chance = random.Random(0)
    vocabulary = [f"w{number}x" for number in range(120)]
    texts = [chance.choices(vocabulary, k=chance.randint(4, 25)) for _ in range(200)]
    # Ids are searched too, and these yield no terms.
    names = ["_" * (number + 1) for number in range(200)]
    snapshot = build(claim(name, " ".join(text)) for name, text in zip(names, texts, strict=True))

    def order(oracle, query):
        scored = zip(oracle.get_scores(query).round(9), names, strict=True)
        return [name for score, name in sorted(scored, key=lambda pair: -pair[0]) if score > 0][:20]

    for size in (1, 2, 3, 4) * 10:
        query = chance.sample(vocabulary, size)
        found = ids(Ranker(snapshot, " ".join(query)).rank(None, limit=20).claims)
        assert found == order(SmoothedOkapi(texts), query)
        plain = order(BM25Okapi(texts), query)
        assert found == plain if size == 1 else len(set(found[:10]) & set(plain[:10])) >= 8


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("how long until a user is logged out", "c4"),
        ("sales tax rounding", "c3"),
        ("vat_for_line", "c3"),
        ("billing/money.py", "c2"),
        ("usability", "c7"),
        ("blackfriday postmortem", "c6"),
    ],
)
def test_finds_by_meaning_anchor_tag_and_source(snapshot, embedder, query, best):
    assert ids(Ranker(snapshot, query).rank(embedder).claims)[0] == best


def test_a_synonym_counts_but_less_than_the_word(build):
    snapshot = build([claim("a", "The modal is wide."), claim("b", "The dialog is wide."), claim("c", "It is wide.")])
    assert ids(Ranker(snapshot, "dialog").rank(None, limit=5).claims) == ["b", "a"]
    assert [entry.id for entry in Ranker(snapshot, "dialog").likeliest(1)] == ["b"]


def test_a_component_finds_the_claims_about_it(build):
    entries = [entry for entry in shop() if entry.id in ("flow.checkout", "c2", "c6")]
    ranking = Ranker(build(entries), "checkout").rank(None)
    assert (ids(ranking.claims), ids(ranking.flows)) == (["c6"], ["flow.checkout"])


def test_related_items_and_the_mixed_list(snapshot, embedder):
    ranking = Ranker(snapshot, "failed charge").rank(embedder, limit=1)
    assert ids(ranking.claims) == ids(ranking.ranked) == ["c1"]
    assert (ids(ranking.components), ids(ranking.flows)) == (["component.billing"], ["flow.checkout"])
    ranked = Ranker(snapshot, "billing").rank(embedder, limit=4).ranked
    assert "component.billing" in ids(ranked)
    assert [hit.score for hit in ranked] == sorted((hit.score for hit in ranked), reverse=True)


def test_dead_claims_are_never_ranked(snapshot, embedder):
    assert "c8" not in ids(Ranker(snapshot, "Passwords are hashed with MD5.").rank(embedder, limit=50).ranked)
    assert Ranker(snapshot, "").rank(embedder, among=["c8", "absent"]).claims == []


@pytest.mark.parametrize("query", ["render the 3D terrain mesh", "bluetooth firmware", "", "?!"])
def test_nothing_is_returned_when_nothing_is_relevant(snapshot, embedder, query):
    for model in (embedder, None):
        assert Ranker(snapshot, query).rank(model)[:4] == ([], [], [], [])


@pytest.mark.parametrize("size", range(5))
def test_tiny_graphs(build, embedder, size):
    snapshot = build([claim("x", "Requests are tried three times."), *shop()[5 : 5 + size]], embedder)
    for model in (embedder, None):
        assert ids(Ranker(snapshot, "retry count").rank(model).claims)[0] == "x"
        assert Ranker(snapshot, "chocolate cake recipe").rank(model).claims == []


def test_an_empty_graph(build, embedder):
    assert Ranker(build([], embedder), "anything").rank(embedder, limit=3).ranked == []


def test_among_and_keep(snapshot, embedder):
    assert ids(Ranker(snapshot, "").rank(embedder, among=["c5", "c2"]).claims) == ["c2", "c5"]
    assert ids(Ranker(snapshot, "password").rank(None, among=["c5", "c2"]).claims) == ["c5", "c2"]
    kept = Ranker(snapshot, "billing").rank(None, limit=2, keep=lambda entry: entry.id != "c2")
    assert sorted(ids(kept.claims)) == ["c1", "c3"]


def test_ties_break_by_id_and_the_cut_stops_at_ten(build):
    names = [f"claim.{number:03}" for number in range(300)]
    snapshot = build(claim(name, "The cache is warm.") for name in reversed(names))
    assert ids(Ranker(snapshot, "cache").rank(None).claims) == names[:10]
    assert ids(Ranker(snapshot, "cache").rank(None, limit=10**30).claims) == names
    assert (
        ids(Ranker(snapshot, "cache").rank(None, limit=2, keep=lambda entry: entry.id > names[-3]).claims) == names[-2:]
    )


def test_trust_and_position_do_not_rank(build, embedder):
    def scores(entries):
        return [
            (hit.entry.id, hit.score)
            for hit in Ranker(build(entries, embedder), "billing").rank(embedder, limit=9).ranked
        ]

    altered = [msgspec.structs.replace(each, trust=at / 12, position=-at) for at, each in enumerate(shop())]
    assert scores(shop()) == scores(altered)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("重试次数", "重试次数是三次"),
        ("キャッシュ", "キャッシュは起動時に消去される"),
        ("캐시", "캐시는 시작할 때 비워진다"),
        ("แคช", "ล้างแคชเมื่อเริ่มต้น"),
        ("ОЧЕРЕДЬ", "Очередь очищается ночью"),
        ("resume", "The résumé is parsed."),
        ('text:"cents" AND -(x* OR \'; DROP', "Prices are in cents, we drop the text."),
    ],
)
def test_a_query_is_text_in_any_script(build, query, text):
    snapshot = build([claim("x", text), claim("y", "超时是三十秒"), claim("z", "Unrelated.")])
    assert ids(Ranker(snapshot, query).rank(None).claims) == ["x"]


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters() | st.sampled_from("\ud800\0._-' a"), max_size=40))
def test_any_query_is_answered(snapshot, embedder, query):
    wanted = {entry.id for entry in shop() if isinstance(entry.item, Claim) and entry.is_live}
    hits = Ranker(snapshot, query).rank(embedder, limit=len(wanted), among=wanted).claims
    assert set(ids(hits)) == wanted
    assert all(0 <= hit.score < 3 for hit in hits)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


@pytest.mark.parametrize(("query", "name"), [("oauth2", "OAuth2Client"), ("graphql", "parseGraphQLError")])
def test_a_word_that_a_change_of_case_splits_is_found(build, query, name):
    assert ids(Ranker(build([*shop(), claim("x", f"{name} refreshes early.")]), query).rank(None).claims) == ["x"]


def test_names_in_the_cited_code_find_a_claim_whatever_becomes_of_the_code(repo, no_model):
    repo.commit({"a.py": "def send():\n    return with_backoff(3)\n\n\ndef stop():\n    return drain_queue()\n"})
    repo.apply(cited("tries", "Requests go out three times.", "a.py#send"), cited("end", "It ends late.", "a.py#stop"))
    before = repo.memory.context("who calls with_backoff").ranked
    assert [each.id for each in before] == ["tries"]
    repo.edit("a.py", "with_backoff", "drain_queue")
    repo.memory.confirm("tries", repo.memory.show("tries").review_token)
    assert repo.memory.context("who calls with_backoff").ranked == before


def test_a_weak_match_gives_few_claims_and_says_so(repo):
    repo.apply(*(cited(f"c{n}", f"Worker {n} writes its report to the shared disk.") for n in range(8)))
    weak, strong = repo.memory.context("calibrate the robot worker arm"), repo.memory.context("worker reports")
    assert (len(weak.claims), "weak" in weak.notes[0]) == (3, True)
    assert (len(strong.claims), strong.notes) == (8, ())


def test_a_scan_in_halves_gives_the_same_ranking(snapshot, embedder, monkeypatch):
    whole = Ranker(snapshot, "failed charge").rank(embedder, limit=9)
    monkeypatch.setattr(vectors, "_ROWS_WORTH_A_THREAD", 2)
    assert Ranker(snapshot, "failed charge").rank(embedder, limit=9) == whole
