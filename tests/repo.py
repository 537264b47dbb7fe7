"""A real git repository that a test can tell a story about."""

import io
import json
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple

import moorline


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def anchor(written):
    """From `file` or `file#symbol`."""
    if not isinstance(written, str):
        return written
    file, _, symbol = written.partition("#")
    return {"file": file, "symbol": symbol} if symbol else {"file": file}


def claim(id, text, *anchors, **fields):
    return {"id": id, "text": text, "code_anchors": [anchor(each) for each in anchors]} | fields


class Repo:
    def __init__(self, root):
        self.root = root
        self._memory = None

    @classmethod
    def create(cls, root, *options):
        root.mkdir(parents=True)
        repo = cls(root.resolve())
        repo.git("init", "-q", "-b", "main", *options)
        return repo

    def git(self, *arguments, date=None):
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else {}
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.root, env=os.environ | dates, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write each path's text or bytes; None deletes it."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def edit(self, name, old, new):
        text = self.read(name)
        assert text.count(old) == 1
        self.write({name: text.replace(old, new)})

    def commit(self, files=None, message="Change", date=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, date=date)
        return self.git("rev-parse", "HEAD")

    def clone(self, root, *options):
        self.git("clone", "-q", *options, self.root.as_uri(), root)
        return Repo(root.resolve())

    def pull(self, other):
        """Commit what each has, and merge theirs."""
        self.commit()
        other.commit()
        self.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "HEAD")

    def claim_files(self):
        return {
            path.relative_to(self.root).as_posix(): path.read_text() for path in self.root.glob(".claims/**/*.json")
        }

    @property
    def memory(self):
        self._memory = self._memory or moorline.open(self.root)
        return self._memory

    @property
    def store_dir(self):
        return self.root / self.git("rev-parse", "--git-common-dir") / "moorline"

    def apply(self, *claims, components=(), flows=(), sources=(), edges=(), **options):
        creates = {"claims": claims, "components": components, "flows": flows, "sources": sources, "edges": edges}
        return self.memory.apply({"creates": creates}, **options)

    def claim(self, id, text, *anchors, **fields):
        return self.apply(claim(id, text, *anchors, **fields))

    def verdicts(self, **options):
        return {each.id: (each.freshness, each.basis) for each in self.memory.audit(**options).claims}

    def anchor(self, id):
        """What the check says of a claim's only anchor."""
        [found] = self.memory.show(id).anchors
        return found

    def run(self, *arguments, cwd=None):
        """A command, in this process."""
        from moorline.cli.main import main

        out, err = io.StringIO(), io.StringIO()
        with chdir(cwd or self.root), redirect_stdout(out), redirect_stderr(err):
            code = main([str(each) for each in arguments])
        return Ran(code, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, stdin=None, **options):
        """A command, as a process of its own."""
        command = [sys.executable, "-P", "-m", "moorline", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, input=stdin, capture_output=True, timeout=300, **options)
        return Ran(done.returncode, done.stdout.decode(), done.stderr.decode())
