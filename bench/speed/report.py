"""results.json, results.md and results.png. A part that is run again replaces its own rows and keeps the others."""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from bench.speed.figures import Figure, table


class Part(msgspec.Struct):
    figures: list[Figure]
    seconds: float
    # Why it was skipped, or how it failed.
    problem: str | None = None
    finished: str = msgspec.field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


class Results(msgspec.Struct):
    repository: str
    key: str
    machine: str
    parts: dict[str, Part]

    @classmethod
    def resume(cls, out: Path, repository: str, key: str) -> "Results":
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        machine = f"{cores} {platform.machine()} cores, {platform.system()}, Python {platform.python_version()}"
        with suppress(OSError, msgspec.DecodeError):
            earlier = msgspec.json.decode((out / "results.json").read_bytes(), type=cls)
            if (earlier.key, earlier.machine) == (key, machine):
                return earlier
        return cls(repository, key, machine, {})

    def markdown(self, names: Sequence[str]) -> str:
        parts = {name: self.parts[name] for name in names if name in self.parts}
        problems = [f"- `{name}` {part.problem.splitlines()[0]}" for name, part in parts.items() if part.problem]
        rows = table(figure for part in parts.values() for figure in part.figures)
        return "\n\n".join(filter(None, [f"{self.repository}; {self.machine}.", rows, "\n".join(problems)])) + "\n"

    def write(self, out: Path, names: Sequence[str]) -> None:
        document = msgspec.to_builtins(self)
        for name, part in self.parts.items():
            for figure, row in zip(part.figures, document["parts"][name]["figures"], strict=True):
                row["met"] = figure.met
        (out / "results.json").write_bytes(msgspec.json.format(msgspec.json.encode(document)))
        (out / "results.md").write_text(self.markdown(names), "utf-8")

    def plot(self, out: Path, names: Sequence[str]) -> None:
        """Each figure as a share of what its target allows, so that all fit on one axis."""
        from matplotlib.figure import Figure as Canvas

        figures = [each for name in names if name in self.parts for each in self.parts[name].figures]
        figures = list(filter(_has_share, figures))
        shares = list(map(_share_of_target, figures))
        canvas = Canvas(figsize=(13, 1.4 + 0.3 * len(figures)), layout="constrained")
        axes = canvas.subplots()
        bars = axes.barh(range(len(figures)), shares, color=["#3b7dbf" if each.met else "#d9622b" for each in figures])
        axes.bar_label(bars, [each.shown for each in figures], padding=4, fontsize=8)
        axes.set_yticks(range(len(figures)), [each.work.replace("`", "") for each in figures], fontsize=8)
        axes.axvline(1, color="black", linewidth=1, zorder=0)
        axes.set(xlabel="Share of the target (left of the line meets it)", xlim=(0, 1.3 * max([1, *shares])))
        axes.set_title(f"{self.repository}; {self.machine}", fontsize=10, parse_math=False)
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
        canvas.savefig(out / "results.png", dpi=120)


def _has_share(figure: Figure) -> bool:
    return bool(figure.at_most or (figure.at_least and figure.value))


def _share_of_target(figure: Figure) -> float:
    """Under 1 where the target is met, whichever way it points."""
    return figure.value / figure.at_most if figure.at_most else (figure.at_least or 0) / figure.value
