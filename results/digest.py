"""What a repository offers a new memory."""

from msgspec import Struct

from moorline.graph.model import Kind
from moorline.results.document import Document
from moorline.results.render.markdown import code, command, inline


class Quote(Struct, frozen=True):
    file: str
    quote: str


class Candidate(Struct, frozen=True):
    marker: str
    kind: Kind
    text: str
    file: str
    line: int
    symbol: str | None
    anchor: Quote
    stored: bool
    # The live claim that stands for it.
    stored_as: str | None


class Reading(Struct, frozen=True):
    file: str
    kind: str


class Scan(Document, frozen=True):
    root: str
    candidates: tuple[Candidate, ...]
    truncated: bool
    cursor: str | None
    # Only on the first page.
    documents: tuple[Reading, ...]
    note: str | None
    warnings: tuple[str, ...]

    def to_markdown(self) -> str:
        if self.note:
            return self.note
        blocks = ["# Digest"]
        if self.documents:
            blocks += ["## Worth reading", "\n".join(f"- {code(each.file)} ({each.kind})" for each in self.documents)]
        blocks += [f"## Markers ({len(self.candidates):,})", "\n".join(map(_line, self.candidates)) or "- None."]
        if self.cursor:
            blocks.append(f"More follow: {code(command('digest', 'scan', '--cursor', self.cursor))}")
        blocks.append("`--json` adds each marker's anchor. `moorline digest procedure` says what to do with them.")
        return "\n\n".join(blocks) + "\n"


def _line(candidate: Candidate) -> str:
    place = f"{candidate.file}:{candidate.line}" + (f"#{candidate.symbol}" if candidate.symbol else "")
    stored = f" (stored as {code(candidate.stored_as)})" if candidate.stored_as else ""
    return f"- {code(place)}{stored}: {inline(candidate.text)}"
