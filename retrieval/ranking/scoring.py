"""How well each row of a snapshot answers a query. bench/README.md gives what each step is worth."""

import math
from typing import NamedTuple

import numpy as np

from moorline.retrieval.ranking.index import Index, Mask
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.vectors import Floats, cosines
from moorline.wording.terms import identifiers, terms, terms_of
from moorline.wording.thesaurus import FRAMING, SYNONYMS

# The cosine that having all of the query's words is worth.
LEXICAL = 0.45
# The cosine assumed of a row that has no vector and all of the query's words.
ASSUMED_COSINE = 0.6
# The share of a score that comes from a claim's topics, from a topic's best claim, and along any other edge.
FROM_TOPICS, FROM_BEST_CLAIM, FROM_NEIGHBOUR = 0.25, 0.5, 0.2

# Unrelated texts score up to about this.
NOISE_COSINE = 0.05
# The evidence that an answer needs, by the size of the graph: the more rows, the better the best chance resemblance.
EVIDENCE_NEEDED = {1: 0.16, 75: 0.245, 500: 0.41, 5_000: 0.65, 100_000: 0.69}
# Most questions that pass the bar without having an answer pass it by less than this.
DOUBTFUL_MARGIN = 0.165
WORDS_AS_EVIDENCE, VOCABULARY_AS_EVIDENCE = 0.25, 0.2
# A question in other words than its answer leaves BM25 little to show.
LENIENCE_WITHOUT_MODEL = 0.7

# Beside a word of the query that counts 1.
FRAMING_WEIGHT, SYNONYM_WEIGHT = 0.25, 0.5

# Shorter ones are often brands, such as macOS.
_SHORTEST_NAME = 8
_GRID = np.float32(2**20)


class Scores(NamedTuple):
    values: Floats
    # The rows that have anything to do with the query.
    matching: Mask
    # By how much the evidence that the graph holds an answer exceeds what is needed.
    margin: float

    @property
    def answerable(self) -> bool:
        return self.margin >= 0

    @property
    def doubtful(self) -> bool:
        return self.margin < DOUBTFUL_MARGIN


class Words(NamedTuple):
    # Each row's BM25, as a share of what a row with every term of the query would get.
    shares: Floats
    # The same, for the terms that only its cited code has.
    code_shares: Floats
    # The share of the query's terms that occur in the graph.
    known: float
    # Whether one row has them all, or has an identifier that the query names.
    certain: bool


def score(snapshot: Snapshot, words: Words, vector: Floats | None) -> Scores:
    index = snapshot.derived(Index)
    meaning = np.zeros(index.size, np.float32) if vector is None else np.maximum(cosines(snapshot, vector), 0)
    lacking = slice(None) if vector is None else index.unembedded
    meaning[lacking] = np.minimum(words.shares[lacking], 1) * np.float32(ASSUMED_COSINE)
    shares = words.shares + words.code_shares
    own = meaning + LEXICAL * shares
    matching = _with_dependants(index, (shares > 0) | (meaning > NOISE_COSINE))
    return Scores(
        _propagated(index, own, snapshot.derived(_blend)),
        matching,
        _margin(index, meaning, words, vector is not None),
    )


def match_words(index: Index, query: str) -> Words:
    """Terms that no row has stay in the divisor, so one stray word of a long question counts for little."""
    wanted = set(terms(query))
    telling = wanted - FRAMING or wanted
    scores, held = np.zeros(index.size, np.float32), np.zeros(index.size, np.int32)
    by_code = np.zeros(index.size, np.float32)
    total = known = 0.0
    for term in sorted(wanted):
        rows, weights, in_code = index.postings(term)
        emphasis = 1 if term in telling else FRAMING_WEIGHT
        worth = index.idf(max(len(rows), 1)) * emphasis
        total += worth
        by_code[in_code] += np.float32(index.idf(len(rows) + len(in_code)) * emphasis)
        if term in telling and len(rows):
            held[rows] += 1
            known += 1
        if term in telling and (synonyms := SYNONYMS.get(term, frozenset()) - wanted):
            best = _by_synonyms(index, synonyms, worth)
            known += SYNONYM_WEIGHT if not len(rows) and best.any() else 0
            best[rows] = weights * np.float32(worth)
            scores += best
        else:
            scores[rows] += weights * np.float32(worth)
    certain = (known > 0 and int(held.max()) == len(telling)) or _has_a_name_from(index, query)
    whole = np.float32(total or 1)
    return Words(scores / whole, by_code / whole, known / max(len(telling), 1), certain)


def _has_a_name_from(index: Index, query: str) -> bool:
    names = (name for name in identifiers(query) if len(name) >= _SHORTEST_NAME)
    found = (index.postings(terms_of(name)[-1]) for name in names)
    return any(len(postings.rows) or len(postings.in_code) for postings in found)


def _by_synonyms(index: Index, synonyms: frozenset[str], worth: float) -> Floats:
    """Each row's best stand-in for a term. A rare synonym of a common word is worth no more than the word."""
    best = np.zeros(index.size, np.float32)
    for synonym in synonyms:
        rows, weights, _ = index.postings(synonym)
        best[rows] = np.maximum(best[rows], weights * np.float32(SYNONYM_WEIGHT * min(worth, index.idf(len(rows)))))
    return best


def _margin(index: Index, meaning: Floats, words: Words, embedded: bool) -> float:
    """A chance match tends to stand alone, and to come with words that the graph has never used."""
    if words.certain or not index.count:
        return math.inf if words.certain else -math.inf
    evidence = meaning + WORDS_AS_EVIDENCE * words.shares
    best: list[float] = []
    # Three passes for the maximum cost far less than one partition.
    while len(best) < 3 and evidence[top := evidence.argmax()] > 0:
        best.append(float(evidence[top]))
        evidence[top] = 0
    found = (max(best, default=0) + sum(best) / max(len(best), 1)) / 2 + VOCABULARY_AS_EVIDENCE * words.known
    needed = float(np.interp(math.log(index.count), np.log(list(EVIDENCE_NEEDED)), list(EVIDENCE_NEEDED.values())))
    return found - needed * (1 if embedded else LENIENCE_WITHOUT_MODEL)


def _blend(snapshot: Snapshot) -> Floats:
    """For each row, the share of its score that comes along `about`."""
    shares: Floats = np.where(snapshot.derived(Index).topics, np.float32(FROM_BEST_CLAIM), np.float32(FROM_TOPICS))
    return shares


def _propagated(index: Index, own: Floats, shares: Floats) -> Floats:
    """One step along the edges. A row without edges keeps its score."""
    # On this grid the sums below are exact, in whatever order the edges lie.
    own = np.rint(own * _GRID) / _GRID
    values = index.about.across(own)
    values -= own
    values *= shares
    values += own
    lifted: Floats = values.copy()
    for weaker, stronger in (index.joined, index.joined[::-1], index.evidence):
        start = values.take(weaker)
        np.maximum.at(lifted, weaker, start + FROM_NEIGHBOUR * (values.take(stronger) - start))
    return lifted


def _with_dependants(index: Index, mask: Mask) -> Mask:
    """Adds the claims whose component, flow or source is in the mask, and the topics of those that are in it."""
    wider = index.about.widened(mask) & index.live
    claims, sources = index.evidence
    wider[claims.compress(mask.take(sources))] = True
    return wider
