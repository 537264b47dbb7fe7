"""The steps of action.yml, run by bash in a checkout such as GitHub makes. Only the installation is left out."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from tests.repo import Repo

ACTION = yaml.safe_load((Path(__file__).parents[1] / "action.yml").read_text())
NET = "def retries():\n    return 3\n\n\ndef timeout():\n    return 20\n"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the action is for Linux and macOS runners")


class Job(NamedTuple):
    failed: list[str]
    log: str
    summary: str


def run_job(checkout, event, **inputs):
    temporary = checkout.root.with_name(checkout.root.name + "-temp")
    program = temporary / "moorline/bin/moorline"
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m moorline "$@"\n')
    program.chmod(0o755)
    output, summary = temporary / "output", temporary / "summary"
    summary.touch()
    runner = {
        "RUNNER_TEMP": temporary,
        "GITHUB_OUTPUT": output,
        "GITHUB_STEP_SUMMARY": summary,
        "GITHUB_BASE_REF": "main",
    }
    context = {f"inputs.{name}": inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    context |= {f"github.event.{name}": value for name, value in event.items()}

    def expanded(value):
        expression = re.fullmatch(r"\$\{\{ (.*) \}\}", value)
        return next(filter(None, map(context.get, expression[1].split(" || "))), "") if expression else value

    failed, log = [], ""
    for step in ACTION["runs"]["steps"][2:]:
        if failed and "!cancelled()" not in step.get("if", ""):
            continue
        variables = os.environ | runner | {name: expanded(value) for name, value in step["env"].items()}
        bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(bash, cwd=checkout.root, env=variables, capture_output=True, text=True)
        failed += [step["name"]] if done.returncode else []
        log += done.stdout + done.stderr
        context["steps.base.outputs.commit"] = output.read_text().strip().removeprefix("commit=")
    return Job(failed, log, summary.read_text())


def checked_out(origin, folder, ref, *options):
    """As actions/checkout does it by default: one commit, and no branch."""
    checkout = Repo.create(folder)
    checkout.git("remote", "add", "origin", origin.root.as_uri())
    checkout.git("fetch", "-q", "--no-tags", "--depth=1", *options, "origin", f"+{ref}:refs/remotes/checked-out")
    checkout.git("checkout", "-q", "--detach", "refs/remotes/checked-out")
    return checkout


@pytest.fixture
def origin(repo):
    """A branch that is open while main goes on and breaks a claim of its own."""
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.commit({"net.py": NET, "tools/run.sh": "true\n", "AGENTS.md": "Start it with `tools/run.sh`.\n"})
    repo.claim("claim.retries", "Requests are tried three times.", "net.py#retries")
    repo.claim("claim.timeout", "A request is given 20 seconds.", "net.py#timeout")
    repo.memory.export(repo.root / "claims.jsonl")
    repo.commit()
    repo.git("branch", "change")
    repo.commit({"net.py": NET.replace("20", "45")})
    repo.git("switch", "-q", "change")
    return repo


def merged(origin):
    head = origin.git("rev-parse", "change")
    origin.git("switch", "-q", "--detach", "main")
    origin.git("merge", "-q", "--no-ff", "change")
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    return {"pull_request.head.sha": head}


def test_a_pull_request_is_not_blamed_for_main_even_in_a_partial_clone(origin, tmp_path):
    origin.commit({"net.py": "import os\n\n\n" + NET})
    event = merged(origin)
    job = run_job(checked_out(origin, tmp_path / "runner", "refs/pull/1/merge", "--filter=blob:none"), event)
    assert (job.failed, "warning" in job.log) == ([], False), job.log
    assert "0 claims broken" in job.summary


def test_broken_claims_and_documents_both_fail_the_job(origin, tmp_path):
    origin.commit({"net.py": NET.replace("return 3", "return 8"), "tools/run.sh": None})
    event = merged(origin)
    for name, ref in (("merge", "refs/pull/1/merge"), ("head", "refs/heads/change")):
        job = run_job(checked_out(origin, tmp_path / name, ref), event, impact="high")
        assert job.failed == ["Check the claims", "Check the documents"], job.log
        assert re.findall(r"^::error file=([^,]+)", job.log, re.MULTILINE) == ["net.py", "AGENTS.md"]
        assert ("`claim.retries`" in job.summary, "claim.timeout" in job.summary) == (True, False)


def test_a_push_is_compared_with_what_it_replaced(origin, tmp_path):
    before = origin.git("rev-parse", "main^")
    origin.git("switch", "-q", "main")
    origin.commit({"other.txt": "more\n"})
    job = run_job(checked_out(origin, tmp_path / "runner", "refs/heads/main"), {"before": before})
    assert (job.failed, "`claim.timeout`" in job.summary) == (["Check the claims"], True), job.log
