"""A seal spares the tracing, and must never change its answer."""

import random
import re

import pytest

from moorline.freshness import leanings, seals
from tests.freshness.test_dependencies import PROJECTS, changed, cite, judged

SOURCE = """\
from limits import wait

class Client:
    def __init__(self):
        self.tries = 3

    def fetch(self):
        return helper() + wait() + self.tries

    def close(self):
        return "closed"

def helper():
    return 1

def other():
    return 2
"""
LIMITS = "def wait():\n    return 30\n\ndef unused():\n    return 5\n"


@pytest.fixture
def client(repo):
    cite(repo, {"net.py": SOURCE, "limits.py": LIMITS}, "net.py#Client.fetch")
    return repo


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("net.py", "class Client", "# A note.\nclass Client"),
        ("net.py", "    return 1", "    # A note.\n    return 1"),
        ("net.py", '"closed"', '"shut"'),
        ("net.py", "return 2", "return 22"),
        ("limits.py", "return 5", "return 6"),
        ("net.py", "helper() + wait()", "other() - wait()"),
    ],
)
def test_an_edit_that_cannot_matter_is_not_traced(client, monkeypatch, file, old, new):
    client.edit(file, old, new)
    monkeypatch.delattr(leanings, "Examination")
    assert changed(client) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("net.py", "return 1", "return 11", "callee net.py#helper"),
        ("net.py", "= 3", "= 8", "constant net.py#Client.tries"),
        ("net.py", "def helper():\n    return 1", "# def helper():\n#     return 1", "callee net.py#helper"),
        ("limits.py", "30", "5", "callee limits.py#wait"),
    ],
)
def test_an_edit_that_matters_breaks_the_seal(client, file, old, new, expected):
    client.edit(file, old, new)
    assert changed(client) == [expected]


def test_a_line_of_a_string_is_no_comment(repo):
    cite(repo, {"a.py": 'TEXT = """\n# one\n"""\n\ndef show():\n    return TEXT\n'}, "a.py#show")
    repo.edit("a.py", "one", "two")
    assert changed(repo) == ["constant a.py#TEXT"]


@pytest.mark.parametrize("anchor", PROJECTS)
def test_any_edit_gets_the_same_answer_without_seals(repo, monkeypatch, anchor):
    files, choose = PROJECTS[anchor][0], random.Random(anchor)
    cite(repo, files, anchor)
    words = [(file, word) for file, text in files.items() for word in re.finditer(r"\w+", text)]
    for file, word in choose.sample(words, min(len(words), 60)):
        text = files[file]
        repo.write({file: text[: word.start()] + choose.choice(words)[1][0] + text[word.end() :]})
        with_seals, _ = judged(repo)
        with monkeypatch.context() as patch:
            patch.setattr(seals, "intact", lambda baselines, _: [False] * len(baselines))
            assert judged(repo)[0].dependencies == with_seals.dependencies, repo.read(file)
        repo.write({file: text})
