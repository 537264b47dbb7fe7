import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import moorline
from moorline.base.locks import locked
from tests.repo import Repo, claim

WORKERS = 16
ROUNDS = int(os.environ.get("SOAK_ROUNDS", "2"))
SOURCE = "".join(f"VALUE_{n} = {n}\n" for n in range(WORKERS))


def mix(repo, worker):
    """Each apply writes a pair, so a torn read would show one of them alone."""
    for turn in range(ROUNDS):
        ids = [f"c{worker}.{turn}.{half}" for half in "ab"]
        repo.apply(*(claim(id, f"Token w{worker}t{turn}{id[-1]} holds.", f"a.py#VALUE_{worker}") for id in ids))
        assert repo.memory.context(f"w{worker}t{turn}a", limit=1).claims[0].id == ids[0]
        seen = repo.verdicts()
        assert {id[:-1] + half for id in seen for half in "ab"} == seen.keys() >= set(ids)
        repo.memory.confirm(ids[0], repo.memory.show(ids[0]).review_token)
        if worker % 2:
            from moorline.memory.history.catchup import catch_up

            assert catch_up(repo.memory._workspace).complete
        else:
            from moorline.upkeep.maintenance import maintain

            assert [stage.error for stage in maintain(repo.memory._workspace).stages if stage.error] == []


def in_a_process(root, worker, barrier):
    os.environ["MOORLINE_EMBEDDER"] = "none"
    barrier.wait()
    mix(Repo(root), worker)


def assert_nothing_lost(repo):
    trust = {each.id: each.trust for each in repo.memory.audit().claims}
    turns = [(worker, turn) for worker in range(WORKERS) for turn in range(ROUNDS)]
    assert trust == {f"c{w}.{t}.{half}": value for w, t in turns for half, value in (("a", 0.8), ("b", 0.5))}
    assert repo.run("doctor").code == 0


def test_sixteen_processes_share_one_store_from_its_first_write(repo):
    repo.commit({"a.py": SOURCE})
    context = multiprocessing.get_context("forkserver")
    barrier = context.Barrier(WORKERS + 1)
    processes = [context.Process(target=in_a_process, args=(repo.root, n, barrier)) for n in range(WORKERS)]
    for process in processes:
        process.start()
    barrier.wait(120)
    for number in range(3):
        repo.commit({"other.txt": str(number)})
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * WORKERS
    assert_nothing_lost(repo)


def test_sixteen_threads_share_one_memory(repo, monkeypatch):
    monkeypatch.delenv("MOORLINE_EMBEDDER")
    repo.commit({"a.py": SOURCE})
    assert repo.memory
    with ThreadPoolExecutor(WORKERS) as threads:
        list(threads.map(lambda worker: mix(repo, worker), range(WORKERS)))
    assert_nothing_lost(repo)


def test_racing_writers_create_a_claim_once(repo):
    def write(number):
        same = claim("same", "One claim.")
        twin = claim(f"twin{number}", "The cache is cleared at midnight.")
        return [each.outcome for each in repo.apply(same, twin, skip_duplicates=True).claims]

    assert repo.memory
    with ThreadPoolExecutor(6) as threads:
        outcomes = sorted(threads.map(write, range(6)))
    assert outcomes == [["created", "created"], *[["unchanged", "matched"]] * 5]


def test_a_reader_never_waits_and_a_writer_says_who_holds_the_lock(repo):
    repo.write({".moorline.toml": "[store]\nlock_timeout_s = 0.1\n"})
    repo.claim("c", "A needle.")
    with locked(repo.store_dir / "write.lock", "a long import", 0):
        (repo.store_dir / "unpublished").touch()
        assert repo.memory.context("needle").claims and repo.memory.audit().claims
        with pytest.raises(moorline.StoreError, match=rf"process {os.getpid()} .*a long import"):
            repo.claim("d", "Another.")


def test_a_lock_dies_with_its_process(repo):
    repo.claim("c", "A needle.")
    hold = "import sys, time, pathlib; from moorline.base.locks import locked\n"
    hold += "with locked(pathlib.Path(sys.argv[1]), 'holding', 0): print(flush=True); time.sleep(300)"
    with subprocess.Popen(
        [sys.executable, "-P", "-c", hold, repo.store_dir / "write.lock"], stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        holder.kill()
    repo.write({".moorline.toml": "[store]\nlock_timeout_s = 0\n"})
    assert repo.claim("d", "Another.").batch
