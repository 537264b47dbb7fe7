"""One version of one file, parsed only if a question needs it."""

from functools import cached_property
from typing import TYPE_CHECKING

from moorline.anchors.references.model import Followed, Question
from moorline.anchors.span import IN_CODE, Absent, Span, Target, digest
from moorline.base.text import decode
from moorline.grammars.detect import detect

if TYPE_CHECKING:
    from moorline.anchors.parse.syntax import Syntax
    from moorline.anchors.references.definitions import Definitions


class Document:
    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self.data = data
        self.text = decode(data)
        self.language = None if self.text is None else detect(file, data)

    @cached_property
    def syntax(self) -> "Syntax | None":
        if self.language is None or self.text is None:
            return None
        from moorline.anchors.parse.syntax import Syntax

        return Syntax(self.language, self.text.encode())

    @property
    def errors(self) -> int:
        """Syntax errors seen, if the file has been parsed."""
        syntax: Syntax | None = self.__dict__.get("syntax")
        return len(syntax.errors) if syntax else 0

    def locate(self, target: Target) -> Span | Absent:
        """Find a target and its text, without fingerprinting it."""
        if target.quote is not None:
            return self._locate_quote(target, target.quote)
        if not target.path:
            if self.text is None:
                return Span(target, None, None, digest(self.data))
            last = self.text.rstrip("\n").count("\n") + 1
            return Span(target, 1, last, digest(self.text.encode()), texts=((1, self.text),))
        syntax = self.syntax
        if syntax is None:
            return Absent(in_error=self.text is None)
        if target.path not in syntax.symbols:
            name = target.path[-1]
            return Absent(in_error=syntax.is_in_error(name), clear_of_errors=syntax.is_clear_of_errors(name))
        texts = tuple((line, syntax.source[start:end].decode()) for line, start, end in syntax.regions(target.path))
        return Span(
            target,
            start_line=texts[0][0],
            end_line=texts[-1][0] + texts[-1][1].count("\n"),
            raw=syntax.raw(target.path),
            context=syntax.context(target.path),
            texts=texts,
            has_error=syntax.has_error(target.path),
        )

    def locate_unless_changed(self, target: Target, raw: str | None) -> Span | None:
        """Just the lines of a symbol whose raw hash is this one, which is all that most checks need."""
        syntax = self.syntax if target.path else None
        if syntax is None or target.path not in syntax.symbols or syntax.raw(target.path) != raw:
            return None
        regions = syntax.regions(target.path)
        line, start, end = regions[-1]
        return Span(target, regions[0][0], line + syntax.source.count(b"\n", start, end), raw or "")

    def fingerprinted(self, span: Span) -> Span:
        syntax = self.syntax if span.target.quote is None else None
        return span._replace(fingerprint=syntax.fingerprint(span.target.path) if syntax else span.raw)

    def described(self, span: Span) -> Span:
        """The span with all that a baseline keeps."""
        path = span.target.path
        if not path or self.syntax is None:
            return self.fingerprinted(span)
        from moorline.anchors.parse.syntax import body_hash

        # Tracing will want the same tokens.
        tokens = (self._definitions or self.syntax).tokens(path)
        return span._replace(fingerprint=self.syntax.fingerprint(path, tokens), body=body_hash(path, tokens))

    def follow(self, question: Question) -> Followed:
        if self._definitions is None:
            return Followed(has_name=True)
        from moorline.anchors.references.lookup import answer

        return answer(self._definitions, question)

    @cached_property
    def _definitions(self) -> "Definitions | None":
        """None for data and prose, which lean on nothing."""
        if self.syntax is None or not self.syntax.rules.references.is_code:
            return None
        from moorline.anchors.references.definitions import Definitions

        return Definitions(self.file, self.syntax)

    def _locate_quote(self, target: Target, quote: str) -> Span | Absent:
        from moorline.anchors.quotes import find_quote
        from moorline.base.redact import MARK, redact

        if self.text is None:
            return Absent()
        found = find_quote(redact(self.text, keep_lines=True) if MARK in quote else self.text, quote)
        if found is None:
            return Absent()
        context = IN_CODE if found.in_code else ""
        return Span(target, found.first_line, found.last_line, digest(b"quote"), context=context)
