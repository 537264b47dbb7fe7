from moorline.results.render import json
from moorline.store.snapshot import reader
from tests.repo import claim
from tests.samples import FILLER


def test_an_audit_in_batches_prints_what_one_at_once_does(repo, monkeypatch):
    repo.commit({"a.py": FILLER, "b.py": FILLER})
    repo.apply(*(claim(f"c{9 - n}", f"Step {n} adds.", f"{'ab'[n % 2]}.py#step_{n}") for n in range(6)))
    repo.edit("a.py", "value + 2", "value - 2")
    whole = repo.run("graph", "audit", "--json")
    monkeypatch.setattr(reader, "BATCH", 2)
    monkeypatch.setattr(json, "_CLAIMS_AT_ONCE", 4)
    assert repo.run("graph", "audit", "--json") == whole
    assert [each["id"] for each in whole.json["claims"]] == ["c9", "c8", "c7", "c6", "c5", "c4"]
