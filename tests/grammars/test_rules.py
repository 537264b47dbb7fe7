from pathlib import Path

import pytest

from moorline.grammars import load
from moorline.grammars.detect import FOLDER, languages
from tests.grammars.cases import load_sources

NAMING_NODES = (
    *("ignored", "verbatim", "spaced", "literals", "groups", "flattened", "optional", "trailing", "skeletal"),
    *("rewrite", "wrappers"),
)


def kinds(language, *, named_only):
    grammar = load.grammar(language)
    wanted = [kind for kind in range(grammar.node_kind_count) if grammar.node_kind_is_named(kind) or not named_only]
    return {"ERROR", *map(grammar.node_kind_for_id, wanted)}


def dialects(language):
    """Languages with the same queries, such as TypeScript and TSX, may share one table of rules."""
    queries = load.rules(language).queries
    return [each for each in languages() if each == language or (queries and load.rules(each).queries == queries)]


@pytest.mark.parametrize("language", [name for name in languages() if not load.rules(name).reader])
def test_rules_name_only_what_the_grammar_has(language):
    rules = load.rules(language)
    nodes = {kind for field in NAMING_NODES for kind in getattr(rules, field)}
    nodes |= set(rules.comments) - {"comment"}
    tokens = {token for table in (rules.optional, rules.trailing) for listed in table.values() for token in listed}
    assert nodes.difference(*(kinds(each, named_only=True) for each in dialects(language))) == set()
    assert tokens.union(rules.prefixes) - kinds(language, named_only=False) == set()


@pytest.mark.parametrize("language", languages())
def test_a_skeletal_node_cannot_lose_a_token_unseen(language):
    rules = load.rules(language)
    assert rules.errors_matter or not rules.skeletal


def test_every_language_has_edit_cases():
    assert set(languages()) - set(load_sources()) == set()


def test_no_two_languages_claim_the_same_files():
    patterns = [word for listing in Path(FOLDER).glob("*/files.txt") for word in listing.read_text().lower().split()]
    assert {pattern for pattern in patterns if patterns.count(pattern) > 1} == set()
