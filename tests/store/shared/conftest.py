import pytest

from tests.samples import CLIENT


@pytest.fixture
def repo(repo):
    """A shared memory with one claim, committed on main."""
    repo.git("config", "user.name", "First Author")
    repo.commit({"net.py": CLIENT})
    repo.claim("tries", "Requests are tried three times.", "net.py#retries")
    assert repo.run("share").code == 0
    repo.commit()
    return repo


@pytest.fixture
def other(repo, tmp_path):
    clone = repo.clone(tmp_path / "other")
    clone.git("config", "user.name", "Second Author")
    return clone
