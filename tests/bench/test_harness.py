import json

import pytest

from bench.speed import claims, truth
from bench.speed.figures import Figure, table
from bench.speed.progress import BenchError
from bench.speed.reorganise import Reorganisation
from bench.speed.source import Source, clone
from bench.speed.symbols import survey

pytestmark = pytest.mark.usefixtures("model")

NOUNS = ("invoice", "parcel", "ticket", "voucher", "ledger", "refund")


def module(noun):
    return f'''def load_{noun}(store, key):
    """Read one {noun} from the store by its key."""
    return decode_{noun}(store.fetch_row(key), 3)


class {noun.title()}Queue:
    def push_{noun}(self, item):
        self.pending_items.append(check_{noun}(item))

    def drain(self, batch_size):
        return take_first(self.pending_items, batch_size + 1)
'''


FILES = {f"shop/{noun}s/{noun}.py": module(noun) for noun in NOUNS}


def state_of(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def test_every_part_runs_and_leaves_the_repository_alone(repo, tmp_path, capsys):
    pytest.importorskip("matplotlib")
    pytest.importorskip("pytest_benchmark")
    from bench.__main__ import main

    repo.commit(FILES)
    repo.commit({"shop/parcels/parcel.py": module("parcel").replace("3", "4")})
    before, out = state_of(repo.root), tmp_path / "out"

    assert main(["--repo", str(repo.root), "--sizes", "20,40", "--rounds", "1", "--out", str(out)]) == 0

    assert state_of(repo.root) == before
    parts = json.loads((out / "results.json").read_bytes())["parts"]
    assert [name for name, part in parts.items() if not part["figures"]] == ["aged", "impact", "relevance"]
    printed = capsys.readouterr().out
    assert "6 stale of 6 changed" in printed
    assert "17 fresh, 0 moved, 1 changed, 0 gone" in printed
    assert (out / "results.md").read_text().strip() == printed.strip()
    assert (out / "results.png").read_bytes().startswith(b"\x89PNG")


def test_a_plain_folder_gives_distinct_claims_about_its_symbols(tmp_path):
    folder = tmp_path / "plain"
    folder.mkdir()
    (folder / "parcel.py").write_text(module("parcel"))
    (folder / "sum.c").write_text("static int add_up(int left, int right)\n{\n\treturn left + right;\n}\n")
    before = state_of(folder)
    Source.of(folder, tmp_path / "out").copy_to(tmp_path / "bare", tmp_path / "out")
    symbols = survey(clone(tmp_path / "bare", tmp_path / "clone"), 100)

    assert state_of(folder) == before
    functions = {symbol.symbol for symbol in symbols if symbol.is_function}
    assert functions == {"load_parcel", "ParcelQueue.push_parcel", "ParcelQueue.drain", "add_up"}
    derived = claims.derive(symbols, 50)
    assert len({claim["text"] for claim in derived}) == 50
    assert claims.derive(symbols, 10) == derived[:10]
    with pytest.raises(BenchError, match="choose smaller --sizes"):
        claims.derive(symbols, 100_000)


def test_a_reorganisation_loses_no_function():
    sources = Reorganisation({path: text.encode() for path, text in FILES.items()})
    assert len(list(sources.changes(60))) == 60
    found = [
        (sources.origins[path][name.partition(".")[0]], name)
        for path, data in sources.files.items()
        for name in truth.meanings(data)
    ]
    assert sorted(found) == sorted((path, name) for path in FILES for name in truth.meanings(FILES[path].encode()))
    assert sources.files.keys() != FILES.keys()


def test_ground_truth_sees_code_and_not_its_dress():
    original = truth.meanings(b"def f():\n    return 'a', 1\n")
    assert truth.meanings(b'def f():\n    """Doc."""\n    return ("a", 1)  # why\n') == original
    assert truth.meanings(b"def f():\n    return 'a', 2\n") != original


def test_the_table_says_which_targets_are_met():
    figures = [Figure("a", 1.41, "E", at_most=1.4), Figure("b", 97, "%", at_least=97), Figure("c", 2, "P", "why")]
    assert table(figures).splitlines()[2:] == [
        "| a | 1.41 E | at most 1.4 E | **no** |  |",
        "| b | 97% | at least 97% | yes |  |",
        "| c | 2 P |  |  | why |",
    ]
