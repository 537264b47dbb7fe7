from tests.repo import claim
from tests.samples import CLIENT


def test_every_write_belongs_to_a_batch(repo):
    repo.commit({"net.py": CLIENT})
    first = repo.memory.apply({"title": "First", "creates": {"claims": [claim("c", "Three.", "net.py#retries")]}})
    repo.memory.confirm("c", repo.memory.show("c").review_token)
    repo.memory.retire("c", "Done.")
    listed = repo.run("batch", "list", "--json").json["batches"]
    assert [each["operation"] for each in listed] == ["apply", "confirm", "retire"]
    assert (listed[0]["id"], listed[0]["title"], listed[0]["counts"]) == (
        first.batch,
        "First",
        {"claim": 1, "verification": 1},
    )
    assert repo.run("batch", "show", first.batch, "--json").json["claims"] == ["c"]
    assert "Three." in repo.run("batch", "show", first.batch).out
    assert repo.run("batch", "show", "nothing").code == 2


def test_revoke_retires_a_batch_and_restores_what_it_superseded(repo):
    repo.claim("old", "Three tries.")
    repo.apply(claim("new", "Eight tries.", supersedes="old"), batch="digest-1")
    repo.apply(claim("more", "And a timeout.", about="k"), components=[{"id": "k", "name": "K"}], batch="digest-1")
    assert repo.run("batch", "revoke", "digest-1").code == 0
    graph = repo.run("graph", "read", "--json").json
    assert ([each["id"] for each in graph["claims"]], graph["components"]) == (["old"], [])
    assert repo.memory.show("new").reason == "batch digest-1 was revoked"
    assert "already" in repo.run("batch", "revoke", "digest-1").out
    assert repo.run("claim", "add", "Late.", "--batch", "digest-1").code == 2


def test_revoke_undoes_a_confirmation_or_a_retirement(repo):
    repo.commit({"net.py": CLIENT})
    repo.claim("c", "Three.", "net.py#retries")
    repo.edit("net.py", "return 3", "return 8")
    for changed in [repo.memory.confirm("c", repo.memory.show("c").review_token), repo.memory.retire("c", "Oops.")]:
        revoked = repo.run("batch", "revoke", changed.batch, "--json").json
    assert (repo.verdicts(), repo.memory.show("c").trust) == ({"c": ("content", "checked")}, 0.5)
    assert repo.run("batch", "revoke", revoked["batch"]).code == 2


def test_revoking_a_middle_revision_leaves_only_the_latest_live(repo):
    repo.claim("a", "Three.")
    middle = repo.claim("b", "Five.", supersedes="a")
    repo.claim("c", "Eight.", supersedes="b")
    repo.run("batch", "revoke", middle.batch)
    assert list(repo.verdicts()) == ["c"]


def test_revoking_a_folds_survivor_brings_back_its_duplicate(repo):
    first = repo.claim("a", "The cache is cleared at midnight.")
    repo.claim("b", "The cache is cleared at midnight.")
    repo.run("maintain")
    assert list(repo.verdicts()) == ["a"]
    repo.run("batch", "revoke", first.batch)
    assert list(repo.verdicts()) == ["b"]


def test_what_was_revoked_can_be_written_again(repo):
    repo.commit({"net.py": CLIENT})
    proposal = [claim("c", "Three.", "net.py#retries", about="k")], [{"id": "k", "name": "K"}]
    repo.run("batch", "revoke", repo.apply(*proposal[0], components=proposal[1]).batch)
    assert repo.apply(*proposal[0], components=proposal[1]).claims[0].outcome == "created"
    assert [(each.basis, len(each.about)) for each in repo.memory.audit().claims] == [("checked", 1)]
