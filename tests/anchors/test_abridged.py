"""An abridged file gives the diff that the earlier file itself would."""

import random
import re

import pytest

from moorline.anchors.diffs.abridged import abridged
from moorline.anchors.diffs.job import Question
from moorline.anchors.diffs.versions import span_change
from moorline.anchors.parse.document import Document
from moorline.anchors.span import Target
from tests.grammars.cases import load_sources

SOURCES = load_sources()
SHOP = b"import os\n\nclass Shop:\n    def open(self):\n        return 9\n\n    def shut(self):\n        return 17\n"


def question(document, path):
    return Question(Target(path), tuple(text for _, text in document.locate(Target(path)).texts), whole=True)


def test_it_has_the_earlier_text_and_none_of_the_functions_beside_it():
    asked = question(Document("a.py", SHOP), ("Shop", "open"))
    earlier = abridged([asked], Document("a.py", SHOP.replace(b"9", b"8")))
    assert earlier.text.split() == ["import", "os", "class", "Shop:", "def", "open(self):", "return", "9"]


def test_there_is_none_for_a_symbol_that_is_gone_or_a_text_that_was_cut():
    asked = question(Document("a.py", SHOP), ("Shop", "open"))
    assert abridged([asked], Document("a.py", SHOP.replace(b"open", b"start"))) is None
    assert abridged([asked._replace(whole=False)], Document("a.py", SHOP)) is None


@pytest.mark.parametrize("language", ["python", "typescript", "rust", "go", "java", "c", "ruby"])
def test_the_diff_is_the_same(language):
    chance, compared = random.Random(20), 0
    for file, data in chance.choices(SOURCES[language], k=60):
        old = Document(file, data)
        word = chance.choice(list(re.finditer(rb"\w+", data)))
        new = Document(file, data[: word.end()] + b"9" + data[word.end() :])
        for path in list(old.syntax.symbols)[:3]:
            asked = question(old, path)
            if earlier := abridged([asked], new):
                compared += 1
                assert span_change(asked, earlier, new) == span_change(asked, old, new), (file, data, path)
    assert compared > 20
