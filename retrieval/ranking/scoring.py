"""How well each row of a snapshot answers a query. bench/README.md gives what each step is worth."""

import math
from typing import NamedTuple

import numpy as np

from moorline.retrieval.ranking.index import Index, Mask
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.vectors import Floats, cosines
from moorline.wording.terms import terms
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
EVIDENCE_NEEDED = {1: 0.16, 75: 0.245, 500: 0.37, 5_000: 0.56, 100_000: 0.6}
WORDS_AS_EVIDENCE, VOCABULARY_AS_EVIDENCE = 0.25, 0.2
# A question in other words than its answer leaves BM25 little to show.
LENIENCE_WITHOUT_MODEL = 0.7

# Beside a word of the query that counts 1.
FRAMING_WEIGHT, SYNONYM_WEIGHT = 0.25, 0.5

_GRID = np.float32(2**20)


class Scores(NamedTuple):
    values: Floats
    # The rows that have anything to do with the query.
    matching: Mask
    # Whether the graph seems to hold an answer at all.
    answerable: bool


class Words(NamedTuple):
    # Each row's BM25, as a share of what a row with every term of the query would get.
    shares: Floats
    # The share of the query's terms that occur in the graph.
    known: float
    # Whether one row has them all.
    together: bool


def score(snapshot: Snapshot, query: str, vector: Floats | None) -> Scores:
    index = snapshot.derived(Index)
    words = match_words(index, query)
    meaning = np.zeros(index.size, np.float32) if vector is None else np.maximum(cosines(snapshot, vector), 0)
    lacking = slice(None) if vector is None else index.unembedded
    meaning[lacking] = np.minimum(words.shares[lacking], 1) * np.float32(ASSUMED_COSINE)
    own = meaning + LEXICAL * words.shares
    matching = _with_dependants(index, (words.shares > 0) | (meaning > NOISE_COSINE))
    return Scores(
        _propagated(index, own, snapshot.derived(_blend)),
        matching,
        _is_answerable(index, meaning, words, vector is not None),
    )


def match_words(index: Index, query: str) -> Words:
    """Terms that no row has stay in the divisor, so one stray word of a long question counts for little."""
    wanted = set(terms(query))
    telling = wanted - FRAMING or wanted
    scores, held = np.zeros(index.size, np.float32), np.zeros(index.size, np.int32)
    total = known = 0.0
    for term in sorted(wanted):
        rows, weights = index.postings(term)
        worth = index.idf(max(len(rows), 1)) * (1 if term in telling else FRAMING_WEIGHT)
        total += worth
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
    together = known > 0 and int(held.max()) == len(telling)
    return Words(scores / np.float32(total or 1), known / max(len(telling), 1), together)


def _by_synonyms(index: Index, synonyms: frozenset[str], worth: float) -> Floats:
    """Each row's best stand-in for a term. A rare synonym of a common word is worth no more than the word."""
    best = np.zeros(index.size, np.float32)
    for synonym in synonyms:
        rows, weights = index.postings(synonym)
        best[rows] = np.maximum(best[rows], weights * np.float32(SYNONYM_WEIGHT * min(worth, index.idf(len(rows)))))
    return best


def _is_answerable(index: Index, meaning: Floats, words: Words, embedded: bool) -> bool:
    """A chance match tends to stand alone, and to come with words that the graph has never used."""
    if words.together or not index.count:
        return words.together
    evidence = meaning + WORDS_AS_EVIDENCE * words.shares
    best: list[float] = []
    # Three passes for the maximum cost far less than one partition.
    while len(best) < 3 and evidence[top := evidence.argmax()] > 0:
        best.append(float(evidence[top]))
        evidence[top] = 0
    found = (max(best, default=0) + sum(best) / max(len(best), 1)) / 2 + VOCABULARY_AS_EVIDENCE * words.known
    needed = float(np.interp(math.log(index.count), np.log(list(EVIDENCE_NEEDED)), list(EVIDENCE_NEEDED.values())))
    return bool(found >= needed * (1 if embedded else LENIENCE_WITHOUT_MODEL))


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
