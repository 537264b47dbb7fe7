"""Moorline as a guest in somebody else's process."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import moorline
from tests.samples import CLIENT, FILLER

EXAMPLE = Path(__file__).parents[2] / "examples" / "search_service.py"
ANCHOR = {"file": "net.py", "symbol": "retries"}


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    return repo


def host(repo, script, *arguments):
    if isinstance(script, str):
        (repo.root.parent / "host.py").write_text(script)
        script = repo.root.parent / "host.py"
    done = subprocess.run(
        [sys.executable, "-W", "error", script, *arguments], cwd=repo.root, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_capture_and_check_agree_with_the_store(repo):
    baseline = json.loads(json.dumps(moorline.capture(repo.root, [ANCHOR])))
    repo.claim("c", "Three tries.", ANCHOR)
    for files in (
        {},
        {"net.py": CLIENT.replace("return 3", "return 8")},
        {"net.py": None, "b.py": CLIENT},
        {"b.py": None},
    ):
        repo.commit(files)
        verdict, result = moorline.check(repo.root, {"doc": baseline})["doc"], repo.memory.show("c")
        assert (verdict.freshness, verdict.basis, verdict.anchors) == (result.freshness, result.basis, result.anchors)
    assert verdict.freshness == "structural"


def test_capture_and_check_need_no_database_or_model(repo):
    script = f"""
import logging, pathlib, sys, moorline
baseline = moorline.capture(".", [{ANCHOR}])
pathlib.Path("net.py").write_text("def retries():\\n    return 8\\n")
print(moorline.check(".", {{1: baseline}})[1].freshness, logging.root.handlers)
print(sorted({{"duckdb", "numpy", "onnxruntime", "tokenizers", "multiprocessing"}} & sys.modules.keys()))
"""
    assert host(repo, script) == "content []\n[]\n"
    assert not repo.store_dir.exists()


def test_a_host_without_a_main_guard_runs_once_and_hears_nothing(repo, monkeypatch):
    monkeypatch.delenv("MOORLINE_EMBEDDER")
    repo.commit({f"m{n}.py": FILLER * 300 for n in range(12)})
    script = """
import logging, pathlib, moorline
print("started")
claims = [{"id": f"c{n}", "text": "Adds.", "code_anchors": [{"file": f"m{n}.py"}]} for n in range(12)]
with moorline.open() as memory:
    memory.apply({"creates": {"claims": claims}})
    for path in pathlib.Path().glob("m*.py"):
        path.write_text(path.read_text() + "x = 1\\n")
    print(memory.audit().counts.content, len(memory.context("adds", limit=1).claims), logging.root.handlers)
"""
    assert host(repo, script) == "started\n12 1 []\n"


def test_the_repositorys_own_modules_are_never_imported(repo):
    repo.write(dict.fromkeys(("pickle.py", "xxhash.py", "tree_sitter.py"), "raise SystemExit('imported')\n"))
    assert "retries" in repo.spawn("symbols", "net.py").out


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: None, "lacks"),
        (lambda good: "not json", "malformed"),
        (lambda good: good | {"version": 2}, "upgrade"),
        (lambda good: good | {"baselines": []}, "do not match"),
        (lambda good: good | {"baselines": [{"file": "net.py"}]}, "fingerprint is missing"),
        (lambda good: good | {"commit": 7}, "commit"),
    ],
)
def test_a_malformed_baseline_names_its_key_and_cause(repo, spoil, cause):
    good = moorline.capture(repo.root, [ANCHOR])
    with pytest.raises(moorline.InputError, match=rf"baselines\['doc-17'\].*{cause}"):
        moorline.check(repo.root, {"fine": good, "doc-17": spoil(good)})


@pytest.mark.parametrize(
    "anchors", [[], [ANCHOR] * 5, [{"file": "../x"}], [{"file": "net.py", "symbol": "no"}], "net.py", None]
)
def test_capture_refuses_what_it_cannot_baseline(repo, anchors):
    with pytest.raises(moorline.MoorlineError, match="anchors"):
        moorline.capture(repo.root, anchors)


def test_results_are_frozen(repo):
    repo.claim("c", "Three tries.", ANCHOR)
    packet = repo.memory.context("tries")
    for result, field in ((packet, "claims"), (packet.claims[0], "freshness"), (packet.claims[0].anchors[0], "status")):
        with pytest.raises(AttributeError):
            setattr(result, field, None)


def test_an_open_memory_sees_another_process_write(repo):
    assert repo.memory.context("needle").claims == ()
    for number in range(2):
        assert repo.spawn("claim", "add", f"Needle {number}.").code == 0
        assert len(repo.memory.context("needle", limit=5).claims) == number + 1


def test_the_example_service_quarantines(repo):
    host(repo, EXAMPLE, "Requests are tried three times.", "net.py#retries")
    host(repo, EXAMPLE, "Requests time out.", "net.py#TIMEOUT")
    repo.edit("net.py", "return 3", "return 8")
    answer = json.loads(host(repo, EXAMPLE, 'requests "OR'))
    assert answer == {"verified": ["Requests time out."], "unproven": [], "stale": ["Requests are tried three times."]}


def test_the_example_service_keeps_its_chunks_in_place(repo):
    repo.commit({"a.py": "".join(f"step_{n} = run({n})\n" for n in range(40))})
    host(repo, EXAMPLE, "--index", "a.py")
    repo.write({"a.py": "import os\n" + repo.read("a.py").replace("(30)", "(31)")})
    answer = json.loads(host(repo, EXAMPLE, "run"))
    assert answer == {"verified": ["a.py:2-21"], "unproven": [], "stale": ["a.py:22-41 (index it again)"]}


def test_one_bad_chunk_does_not_stop_a_bulk_capture(repo):
    chunks = {
        ("net", 1): [{"file": "net.py", "start_line": 4, "end_line": 5}],
        "symbol": [ANCHOR],
        "past the end": [{"file": "net.py", "start_line": 4, "end_line": 500}],
        "gone": [{"file": "gone.py"}],
        "none": [],
        "odd": 7,
    }
    with ThreadPoolExecutor(2) as executor:
        captured = moorline.capture_many(repo.root, chunks, source=False, executor=executor)
    assert (list(captured.baselines), list(captured.problems)) == (list(chunks)[:2], list(chunks)[2:])
    assert "outside the file" in captured.problems["past the end"][0]
    assert "return 3" not in json.dumps(list(captured.baselines.values()))
    assert captured.baselines["symbol"] == moorline.capture(repo.root, [ANCHOR], source=False)


def test_a_callers_text_gets_an_impact(repo):
    baseline = moorline.capture(repo.root, [{"file": "net.py", "start_line": 4, "end_line": 5}], source=False)
    repo.edit("net.py", "return 3", "return 8")
    verdicts = moorline.check(repo.root, {1: baseline, 2: baseline}, texts={1: "Requests are tried 3 times."})
    assert (verdicts[1].impact.level, verdicts[2].impact) == ("high", None)


def test_symbols_are_those_of_the_command_and_need_no_database_or_model(repo):
    script = """
import json, sys, moorline
print(json.dumps(moorline.symbols(".", "net.py").to_dict()))
moorline.capture_many(".", {1: [{"file": "net.py", "start_line": 1, "end_line": 2}]})
assert not {"duckdb", "numpy", "onnxruntime", "tokenizers"} & sys.modules.keys()
"""
    assert json.loads(host(repo, script)) == repo.run("symbols", "net.py", "--json").json


def test_damaged_marks_are_taken_again_from_git(repo):
    baseline = moorline.capture(repo.root, [{"file": "net.py", "start_line": 4, "end_line": 5}])
    baseline["baselines"][0]["marks"] = baseline["baselines"][0]["marks"][:40]
    repo.edit("net.py", "return 3", "return 8")
    assert moorline.check(repo.root, {1: baseline})[1].freshness == "content"
