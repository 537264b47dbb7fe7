"""One version of one file, parsed only if a question needs it."""

from functools import cached_property
from typing import TYPE_CHECKING

from moorline.anchors.references.model import Followed, Frame, Question
from moorline.anchors.span import Absent, Span, Target, digest
from moorline.base import limits
from moorline.base.text import decode
from moorline.grammars.detect import detect

if TYPE_CHECKING:
    from moorline.anchors.parse.reach import Reach
    from moorline.anchors.parse.syntax import Syntax
    from moorline.anchors.quotes.quoter import Quoter
    from moorline.anchors.ranges.finder import RangeFinder
    from moorline.anchors.references.definitions import Definitions


class TooLarge(Exception):
    """The file is past the limit for parsing."""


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
        if len(self.data) > limits.PARSE_BYTES:
            raise TooLarge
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
        if target.is_range:
            return self._locate_range(target)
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
            reach=self._reach.of(target.path),
        )

    def locate_unless_changed(self, target: Target, raw: str | None) -> Span | None:
        """Just the lines of a symbol whose raw hash is this one, which is all that most checks need."""
        syntax = self.syntax if target.path else None
        if syntax is None or target.path not in syntax.symbols or syntax.raw(target.path) != raw:
            return None
        regions = syntax.regions(target.path)
        line, start, end = regions[-1]
        last = line + syntax.source.count(b"\n", start, end)
        return Span(target, regions[0][0], last, raw or "", reach=self._reach.of(target.path))

    def fingerprinted(self, span: Span) -> Span:
        if span.fingerprint:
            return span
        syntax = self.syntax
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
    def frame(self) -> Frame | None:
        if len(self.data) > limits.PARSE_BYTES or self._definitions is None:
            return None
        from moorline.anchors.references.frames import frame_of

        return frame_of(self._definitions)

    @cached_property
    def _definitions(self) -> "Definitions | None":
        """None for data and prose, which lean on nothing."""
        if self.syntax is None or not self.syntax.rules.references.is_code:
            return None
        from moorline.anchors.references.definitions import Definitions

        return Definitions(self.file, self.syntax)

    @cached_property
    def quoter(self) -> "Quoter":
        from moorline.anchors.quotes.disabled import disabled_in, is_prose
        from moorline.anchors.quotes.quoter import Quoter

        text = self.text or ""
        return Quoter(
            text,
            lambda: disabled_in(self.file, text.encode(), self._syntax_if_any),
            is_prose=is_prose(self.file, self.language),
        )

    @property
    def _syntax_if_any(self) -> "Syntax | None":
        """Quotes and ranges can do without."""
        return self.syntax if len(self.data) <= limits.PARSE_BYTES else None

    @cached_property
    def _reach(self) -> "Reach":
        from moorline.anchors.parse.reach import Reach

        assert self.syntax
        return Reach(self.syntax)

    @cached_property
    def _ranges(self) -> "RangeFinder":
        from moorline.anchors.ranges.finder import RangeFinder

        return RangeFinder(self.text or "", self._syntax_if_any)

    def _locate_quote(self, target: Target, quote: str) -> Span | Absent:
        found = self.quoter.find(quote)
        if found is None:
            return Absent()
        raw, stance = digest(found.text.encode()), str(found.stance)
        texts = ((found.first_line, found.text),)
        return Span(
            target, found.first_line, found.last_line, raw, digest(stance.encode()), context=stance, texts=texts
        )

    def _locate_range(self, target: Target) -> Span | Absent:
        if self.text is None:
            return Absent(f"{self.file} is a binary file, so it has no lines.")
        return self._ranges.at(*target.lines) if target.lines else self._ranges.find(target)
