"""One repository's symbols, claims and stores. Each is built when first wanted, and kept for later runs."""

import json
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec
from xxhash import xxh3_64_hexdigest

from bench.speed import claims, edits, symbols
from bench.speed.claims import Claim
from bench.speed.processes import HERE, Installation, Run
from bench.speed.progress import say
from bench.speed.source import Source, clone
from bench.speed.symbols import Symbol

STORE = Path(".git", "moorline")
MOST_SYMBOLS = 60_000
MOST_FUNCTIONS = 12_000


def forget(root: Path) -> None:
    """So that the next command does all of its work."""
    (root / STORE / "cache.sqlite").unlink(missing_ok=True)


class Corpus:
    def __init__(
        self,
        source: Source,
        out: Path,
        sizes: Sequence[int],
        rounds: int,
        retrieval: Path | None,
        truth: Path | None = None,
        clones: Path | None = None,
    ) -> None:
        self.source, self.sizes, self.rounds, self.retrieval = source, sorted(set(sizes)), rounds, retrieval
        # Labelled sheets, and clones of their repositories.
        self.truth, self.clones = truth, clones
        self._out = out
        recipe = b"".join((HERE / name).read_bytes() for name in ("symbols.py", "claims.py"))
        self.key = xxh3_64_hexdigest(source.state.encode() + recipe)[:10]
        self.folder = out / f"stores-{self.key}"
        self.scratch = self.folder / "scratch"
        self.clear_scratch()
        self.install = Installation(out / "environment")

    @property
    def few_rounds(self) -> int:
        """For work that takes seconds."""
        return max(1, self.rounds // 5)

    @property
    def middle_size(self) -> int:
        return min(self.sizes[-1], 10_000)

    @cached_property
    def bare(self) -> Path:
        bare = self.folder / "source.git"
        if not bare.exists():
            say(f"  Copying {self.source.name}")
            self.source.copy_to(self.scratch / bare.name, self._out)
            (self.scratch / bare.name).rename(bare)
        return bare

    @cached_property
    def symbols(self) -> list[Symbol]:
        kept = self.folder / "symbols.json"
        if not kept.exists():
            found = symbols.survey(self._checkout("functions"), MOST_SYMBOLS)
            (self.scratch / kept.name).write_bytes(msgspec.json.encode(found))
            (self.scratch / kept.name).rename(kept)
        return msgspec.json.decode(kept.read_bytes(), type=list[Symbol])

    @cached_property
    def functions(self) -> list[Symbol]:
        return self.functions_among(self.symbols)

    def functions_among(self, found: Sequence[Symbol]) -> list[Symbol]:
        return [each for each in found if each.is_function and each.file.startswith(self.source.focus)][:MOST_FUNCTIONS]

    def claims(self, size: int) -> list[Claim]:
        return claims.derive(self.symbols, size)

    def cited(self, size: int) -> list[Symbol]:
        wanted = {(each["file"], each["symbol"]) for claim in self.claims(size) for each in claim["code_anchors"]}
        return [symbol for symbol in self.symbols if (symbol.file, symbol.symbol) in wanted]

    def store(self, size: int) -> Path:
        """A checkout with that many claims. Leave it as it was."""
        if not self._record(size).exists():
            self._build(size, self.claims(size), "onnx")
        return self._checkout(size)

    def function_store(self) -> Path:
        """A claim on each function. It has no vectors, which an audit never reads."""
        if not self._record("functions").exists():
            self._build("functions", claims.one_each(self.functions), "none")
        return self._checkout("functions")

    def built(self, size: int) -> Run:
        self.store(size)
        return Run(*json.loads(self._record(size).read_bytes()), b"")

    def clone(self, name: object) -> Path:
        """A checkout without a store, which lasts until the part ends."""
        return clone(self.bare, self.scratch / str(name))

    def copy_of_store(self, size: int) -> Path:
        original, root = self.store(size), self.clone(size)
        shutil.copytree(original / STORE, root / STORE)
        return root

    def apply(self, root: Path, new: Sequence[Claim], embedder: str, *, loud: bool = False) -> Run:
        file = self.scratch / "proposal.json"
        file.write_bytes(msgspec.json.encode(claims.proposal(new)))
        return self.install.moorline(root, "proposal", "apply", file, embedder=embedder, loud=loud)

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)

    def _record(self, name: object) -> Path:
        return self.folder / f"{name}.built"

    def _checkout(self, name: object) -> Path:
        root = self.folder / str(name)
        if not root.exists():
            self.clone("new").rename(root)
        edits.restore(root)
        return root

    def _build(self, name: object, new: Sequence[Claim], embedder: str) -> None:
        root = self._checkout(name)
        say(f"  Building a store of {len(new):,} claims in {root}")
        shutil.rmtree(root / STORE, ignore_errors=True)
        if embedder == "onnx":
            # Apply would go on without a model, and its download is no part of the time.
            self.install.embed("query")
        run = self.apply(root, new, embedder, loud=True)
        self._record(name).write_text(json.dumps([run.seconds, run.megabytes]), "utf-8")
