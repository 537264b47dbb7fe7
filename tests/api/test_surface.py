"""The library names every type that a caller meets, and writes what the commands write."""

import inspect
import json
import re

import moorline
from moorline.base import errors
from tests.repo import anchor, claim
from tests.samples import CLIENT


def test_every_type_that_is_returned_or_raised_can_be_imported():
    methods = [member for name, member in vars(moorline.Memory).items() if callable(member) and name[0] != "_"]
    functions = [*methods, moorline.open, moorline.capture, moorline.check]
    annotations = " ".join(str(function.__annotations__["return"]) for function in functions)
    returned = set(re.findall(r"\b[A-Z]\w+", annotations)) - {"Any", "None"}
    raised = {name for name, kind in inspect.getmembers(errors, inspect.isclass) if issubclass(kind, Exception)}
    assert {"Triage", "Verdict", "Refused"} <= returned | raised <= set(moorline.__all__)
    assert [getattr(moorline, name).__name__ for name in moorline.__all__] == moorline.__all__


def without_origins(document):
    """Times and generated batch ids differ from one run to the next."""
    return re.sub(r"batch\.[0-9a-f]{12}|\d{4}-\d\d-\d\dT[\d:.]+Z|library|commands\b", "", document)


def test_the_library_and_the_commands_write_the_same(repo, tmp_path):
    repo.commit({"net.py": CLIENT})
    claims = [claim(name, f"Claim {name} is of tries.", "net.py#retries") for name in ("kept", "wrong", "gone")]
    (proposal := tmp_path / "proposal.json").write_text(json.dumps({"creates": {"claims": claims}}))
    library, commands = repo.clone(tmp_path / "library"), repo.clone(tmp_path / "commands")

    def agree(answer, *command):
        printed = commands.run(*command, "--json").json
        if command[1] == "revise":
            assert printed.pop("id") == answer.claims[0].id
        assert without_origins(json.dumps(printed)) == without_origins(json.dumps(answer.to_dict()))

    memory = library.memory
    agree(memory.apply(proposal), "proposal", "apply", proposal)
    for clone in (library, commands):
        clone.edit("net.py", "return 3", "return 8")
    token = memory.show("kept").review_token
    agree(memory.confirm("kept", token), "claim", "confirm", "kept", "--seen", token)
    revised = memory.revise("wrong", "Eight tries.", anchors=[anchor("net.py#retries")])
    agree(revised, "claim", "revise", "wrong", "Eight tries.", "--anchor", "net.py#retries")
    agree(memory.retire("gone", "Not needed."), "claim", "retire", "gone", "--reason", "Not needed.")
    agree(memory.export(library.root / "out.jsonl"), "graph", "export", commands.root / "out.jsonl")
    exports = [sorted(without_origins(clone.read("out.jsonl")).splitlines()) for clone in (library, commands)]
    assert exports[0] == exports[1]
