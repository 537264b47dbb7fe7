"""Past a limit comes a clear refusal, within a memory cap; and no input to our readers gives a traceback."""

import json
import resource
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import moorline
from moorline.anchors.names import Names, display
from moorline.anchors.quotes.search import Haystack
from moorline.base import limits
from moorline.base.reading import parse_json
from moorline.base.redact import redact
from moorline.base.settings import load_settings
from moorline.base.text import decode
from tests.repo import claim
from tests.samples import CLIENT, GOOD

fuzz = settings(
    derandomize=True, database=None, max_examples=120, deadline=None, suppress_health_check=list(HealthCheck)
)
TEXT = st.text(st.characters(), max_size=30) | st.sampled_from(
    ["", "net/client.py", "claim.z", "..", "2024-02-30", "\ud800"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


def mutated(data, document):
    """The document with one of its values replaced by any JSON."""
    document = json.loads(json.dumps(document))
    holder = document
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], (dict, list)) and holder[key] and data.draw(st.integers(0, 9))):
            holder[key] = data.draw(JSON)
            return document
        holder = holder[key]


def answered(call):
    """A result, or a refusal that says why."""
    try:
        return call() is not None
    except moorline.InputError as error:
        return all(error.problems)


@pytest.fixture
def repo(repo):
    repo.commit({"net/client.py": CLIENT})
    return repo


@fuzz
@given(st.data())
def test_any_proposal_is_applied_or_refused(repo, data):
    assert answered(lambda: repo.memory.apply(mutated(data, GOOD), dry_run=True))


@settings(fuzz, max_examples=60)
@given(st.data())
def test_any_export_is_imported_or_refused(repo, tmp_path, data):
    if not (tmp_path / "good.jsonl").exists():
        repo.memory.apply(GOOD)
        repo.memory.export(tmp_path / "good.jsonl")
        repo.edit("net/client.py", "@retry(3)", "@retry(8)")
    lines = [json.loads(line) for line in (tmp_path / "good.jsonl").read_text("utf-8").splitlines()]
    (tmp_path / "odd.jsonl").write_text("\n".join(map(json.dumps, mutated(data, lines))))
    assert answered(lambda: repo.memory.import_(tmp_path / "odd.jsonl"))
    assert repo.run("graph", "audit").code in (0, 1)


@fuzz
@given(st.data())
def test_any_baseline_is_checked_or_refused(repo, data):
    repo.write({"net/client.py": CLIENT})
    baseline = mutated(data, moorline.capture(repo.root, [{"file": "net/client.py", "symbol": "Client.fetch"}]))
    repo.write({"net/client.py": CLIENT.replace("@retry(3)", "@retry(8)")})
    assert answered(lambda: moorline.check(repo.root, {1: baseline}))


@fuzz
@given(st.binary(max_size=60) | st.text('[]{}"=,./*\\\n`: a1', max_size=60).map(str.encode))
def test_any_bytes_are_read_or_refused(repo, data):
    repo.write({".moorline.toml": data})
    assert answered(lambda: load_settings(repo.root))
    assert answered(lambda: [parse_json(decode(data) or "", "proposal")])


@fuzz
@given(st.lists(st.lists(st.text('ab.:#"\\ $', max_size=4), min_size=1, max_size=3).map(tuple), min_size=1, max_size=4))
def test_a_displayed_name_resolves_to_its_own_path(paths):
    names = Names(set(paths))
    assert [names.resolve(display(path)) for path in paths] == [[path] for path in paths]


@fuzz
@given(st.lists(st.sampled_from(["password", "=", ":", '"', "'", " ", "\n", "hunter22", "://", "@", "token", "\\"])))
def test_redaction_is_stable_and_a_text_contains_itself(pieces):
    text = redact("".join(pieces))
    assert redact(text) == text
    assert list(Haystack(text).find(text)) or not text.strip()


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (768 * limits.MB, 768 * limits.MB))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("proposal apply big", 4096 * limits.MB, "limit of 128 MB"),
        ("proposal apply /dev/zero", "", "limit of 128 MB"),
        ("graph import big", 4096 * limits.MB, "limit of 1024 MB"),
        ("claim add Big. --anchor big", 4096 * limits.MB, "32 MB"),
        ("proposal apply big", '{"a":' * 1_000_000, "nested"),
        ("proposal apply big", json.dumps({"creates": {"claims": [claim("c", "x" * 5_000_000)]}}), "over the limit"),
        ("proposal apply big", '{"creates":{"claims":[' + "1," * 2_000_000 + "1]}}", "Stopped after"),
        ("graph context " + "x" * (limits.QUERY_CHARS + 1), "", "over the limit"),
    ],
    ids=range(8),
)
def test_past_a_limit_comes_a_refusal(repo, command, content, cause):
    with (repo.root / "big").open("w") as file:
        file.truncate(content) if isinstance(content, int) else file.write(content)
    ran = repo.spawn(*command.split(), preexec_fn=capped)
    assert ran.code == 2 and cause in ran.err
