"""A purge clears the store's folder of all that is derived, whoever put it there."""

from moorline.store.folder import StoreFolder


def test_a_purge_clears_files_and_folders_that_nobody_declared(repo):
    repo.commit({"a.py": "A = 1\n"})
    repo.claim("leak", "Hush.")
    repo.claim("kept", "A is one.", "a.py#A")
    repo.write({".git/moorline/new.cache": "Hush.", ".git/moorline/new/deep/session.json": "Hush."})
    (repo.store_dir / "link").symlink_to(repo.root)
    assert repo.run("claim", "purge", "leak").code == 0
    assert not [path for path in repo.store_dir.rglob("*") if path.is_file() and b"Hush" in path.read_bytes()]
    assert repo.verdicts() == {"kept": ("fresh", "checked")}
    assert StoreFolder(repo.store_dir).journal.exists()
