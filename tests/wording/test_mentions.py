from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moorline.wording.mentions import count_words, mentions, numbers_in, stems_in, words_in


def test_names_are_what_is_quoted_or_shaped_like_code():
    said = mentions("`Client.fetch` calls retryLater and MAX_TRIES in net/client.py, as HTTP clients do.")
    assert said.names == ("Client", "fetch", "retryLater", "MAX_TRIES")
    assert said.paths == ("net/client.py",)


def test_prose_and_code_share_stems():
    assert stems_in("The max retry is kept.") == stems_in("keep(maxRetries)") == stems_in("KEEP_MAX_RETRIES")


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("30_000, 30,000 and 30000.0", ["30000"] * 3),
        ("0.72rem or .72rem", ["0.72"] * 2),
        ("pinned to 1.94.0.", ["1.94.0"]),
        ("f(1,2) in sha256 as v2", ["1", "2", "2"]),
    ],
)
def test_a_number_has_one_spelling(text, numbers):
    assert numbers_in(text) == numbers


def test_numbers_may_be_spelled_out():
    assert mentions("Tried three times, for 30 s.").numbers == {"3", "30"}


@given(st.text(st.sampled_from("ab_19 .é—\n²")))
def test_counted_words_are_those_that_are_listed(text):
    assert count_words(text) == Counter(words_in(text))
