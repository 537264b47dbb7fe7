"""Code that needs a stand-in or a newer grammar is read without an error, and none of it goes unseen."""

import re
import tomllib
from pathlib import Path

import pytest

from moorline.anchors.parse.document import Document

SAMPLES = tomllib.loads(Path(__file__).with_name("current_syntax.toml").read_text("utf-8"))
pytestmark = pytest.mark.parametrize(
    ("suffix", "code"), [(suffix, code) for suffix, samples in SAMPLES.items() for code in samples]
)


def read(suffix, code):
    return Document(f"a.{suffix}", code.encode() + b"\n").syntax


def fingerprints(syntax, paths):
    return [syntax.fingerprint(path) if not path or path in syntax.symbols else None for path in paths]


def test_it_has_no_error(suffix, code):
    assert read(suffix, code).errors == []


def test_each_word_counts_in_the_file_and_in_a_symbol_round_it(suffix, code):
    before = read(suffix, code)
    for word in re.finditer(r"# .*|(\w+)", code):
        if not word[1]:
            continue
        holders = [path for path in before.symbols if any(a <= word.start() < z for _, a, z in before.regions(path))]
        for other in ("", "other"):
            after = read(suffix, code[: word.start()] + other + code[word.end() :])
            assert before.fingerprint(()) != after.fingerprint(()), word
            assert not holders or fingerprints(before, holders) != fingerprints(after, holders), word


def test_spaces_after_punctuation_do_not_count(suffix, code):
    spaced = re.sub(r"""(".*"|'.*'|`.*`)|(?<=[,:=]) """, lambda found: found[1] or "   ", code)
    assert read(suffix, spaced).fingerprint(()) == read(suffix, code).fingerprint(())
