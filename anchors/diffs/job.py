"""The jobs that compare code with what it was. Only the process that runs them imports a parser."""

from typing import NamedTuple

from moorline.anchors.diffs.change import Change
from moorline.anchors.parse.document import Document
from moorline.anchors.span import Target

# The first line and the text of each definition.
Texts = tuple[tuple[int, str], ...]


class Question(NamedTuple):
    target: Target
    # The baseline's text, for when the old file is not to be had; and whether that text is all of it.
    texts: tuple[str, ...]
    whole: bool
    first_line: int
    # What is cited now, if it is not where it was.
    now: Target | None = None


class Differences(NamedTuple):
    """Gives a change for each question, or None if the earlier text is not to be had."""

    old_file: str
    old_data: bytes | None
    questions: tuple[Question, ...]

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Change | None]:
        from moorline.anchors.diffs.versions import span_change

        earlier = None if self.old_data is None else Document(self.old_file, self.old_data)
        return [span_change(question, earlier, document) for question in self.questions]


class FragmentDifferences(NamedTuple):
    """Gives a change for each pair of earlier and later texts. Of the document, only its name matters."""

    pairs: tuple[tuple[Texts, Texts], ...]

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Change]:
        from moorline.anchors.diffs.versions import fragment_change

        return [fragment_change(document.file, before, after) for before, after in self.pairs]
