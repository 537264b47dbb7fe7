"""Timed processes, in an environment that holds Moorline as a wheel would install it."""

import compileall
import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bench.speed.progress import BenchError
from moorline.base.report import SILENT
from moorline.retrieval.embedders.model_files import TOKENIZER, WEIGHTS, fetch

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent.parent
_SCRIPT = "from moorline.cli.main import run\n\nrun()\n"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes

    def json(self) -> Any:
        return json.loads(self.output)


def environment() -> dict[str, str]:
    """Without the user's settings for Python, git and Moorline."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PYTHON", "PYTEST_", "GIT_", "MOORLINE_")) or name in ("MOORLINE_CACHE", "PYTHONHOME")
    }
    return kept | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Installation:
    """An editable install adds a finder to every start of Python. This has none, and has its bytecode compiled."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        venv.create(folder, clear=True, symlinks=True)
        self.python = folder / "bin" / "python"
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
        # Python does not read the .pth files of a folder that is added this way.
        (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()) + "\n", "utf-8")
        layout = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
        for package, source in sorted(layout.items()):
            target = packages.joinpath(*package.split("."))
            shutil.copytree(CHECKOUT / source, target, ignore=shutil.ignore_patterns("__pycache__"))
        compileall.compile_dir(packages, quiet=2)
        (folder / "bin" / "moorline").write_text(f"#!{self.python}\n{_SCRIPT}", "utf-8")
        (folder / "bin" / "moorline").chmod(0o755)

    @cached_property
    def model(self) -> tuple[str, str]:
        return str(fetch(WEIGHTS, SILENT)), str(fetch(TOKENIZER, SILENT))

    def moorline(
        self,
        root: Path,
        *arguments: object,
        embedder: str = "onnx",
        codes: Collection[int] = (0,),
        loud: bool = False,
        given: bytes = b"",
    ) -> Run:
        command = (self.python, self._folder / "bin" / "moorline", *arguments)
        return self.time(root, *command, codes=codes, loud=loud, given=given, MOORLINE_EMBEDDER=embedder)

    def embed(self, *arguments: object) -> Run:
        return self.time(self._folder, self.python, HERE / "floors" / "embed.py", *self.model, *arguments)

    def parse(self, root: Path, grammars: dict[str, str]) -> Run:
        listing = self._folder / "files.txt"
        listing.write_text("".join(f"{grammar} {file}\n" for file, grammar in grammars.items()), "utf-8")
        return self.time(root, self.python, HERE / "floors" / "parse.py", listing)

    def time(
        self,
        folder: Path,
        *command: object,
        codes: Collection[int] = (0,),
        loud: bool = False,
        given: bytes = b"",
        **variables: str,
    ) -> Run:
        """With `loud`, the command draws its own progress. `given` is its standard input."""
        output, errors, words = self._folder / "stdout", self._folder / "stderr", [str(word) for word in command]
        with errors.open("wb") as sink:
            watch = subprocess.run(
                [sys.executable, "-I", "-S", HERE / "stopwatch.py", output, *words],
                cwd=folder,
                env=environment() | variables,
                input=given,
                stdout=subprocess.PIPE,
                stderr=None if loud else sink,
                check=False,
            )
        seconds, peak, code = watch.stdout.split() or (0, 0, watch.returncode)
        if watch.returncode or int(code) not in codes:
            said = (output.read_bytes()[-2000:] + errors.read_bytes()[-2000:]).decode(errors="replace")
            raise BenchError(f"{' '.join(words)} exited with {int(code)} in {folder}:\n{said}")
        return Run(float(seconds), int(peak) / 1e6, output.read_bytes())
