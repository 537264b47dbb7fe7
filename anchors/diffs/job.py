"""The job that compares code with what it was. Only the process that runs it imports a parser."""

from typing import NamedTuple

from moorline.anchors.diffs.change import Change
from moorline.anchors.parse.document import Document
from moorline.anchors.span import Target


class Question(NamedTuple):
    target: Target
    # The baseline's text, for when the old file is not to be had; and whether that text is all of it.
    texts: tuple[str, ...]
    whole: bool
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
        from moorline.anchors.diffs.abridged import abridged
        from moorline.anchors.diffs.versions import span_change

        earlier = abridged(self.questions, document)
        if earlier is None and self.old_data is not None:
            earlier = Document(self.old_file, self.old_data)
        return [span_change(question, earlier, document) for question in self.questions]
