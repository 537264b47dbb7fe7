"""The questions that can be asked of a file. Each is plain data, so that any process can answer it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

from moorline.anchors.names import SymbolPath
from moorline.anchors.parse.document import Document, TooLarge
from moorline.anchors.references.model import Followed, Frame, Question, Uses
from moorline.anchors.span import Absent, Span, Target
from moorline.base import limits
from moorline.git.tree import Unreadable

Answer = TypeVar("Answer", covariant=True)
Finding = Span | Absent | Unreadable
TOO_DEEP = Unreadable(f"syntax is nested more than about {limits.SYNTAX_DEPTH:,} deep")
TOO_LARGE = Unreadable(f"it is larger than the {limits.PARSE_BYTES // limits.MB} MB limit for parsing")


class Job(Protocol[Answer]):
    @property
    def parses(self) -> bool: ...

    def run(self, document: Document) -> Answer: ...


class FileFindings(NamedTuple):
    """One finding for each thing asked, in order."""

    findings: list[Finding]
    errors: int
    hashes: int
    # What each symbol that was found leans on, if that was asked.
    uses: tuple[tuple[Uses, Followed], ...] = ()
    frame: Frame | None = None


class Probe(NamedTuple):
    target: Target
    # A raw hash whose fingerprint the asker already knows.
    known: str | None = None


class Check(NamedTuple):
    probes: tuple[Probe, ...]
    # Also take the file's frame, which saves parsing it again for that.
    framed: bool = False

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> FileFindings:
        findings = [_guarded(self._find, document, probe) for probe in self.probes]
        hashes = sum(isinstance(found, Span) and bool(found.fingerprint) for found in findings)
        return FileFindings(findings, document.errors, hashes, frame=document.frame if self.framed else None)

    @staticmethod
    def _find(document: Document, probe: Probe) -> Finding:
        found = document.locate_unless_changed(probe.target, probe.known) if probe.known else None
        if found is None:
            located = document.locate(probe.target)
            if isinstance(located, Absent):
                return located
            is_known = located.raw == probe.known and not located.fingerprint
            found = located._replace(texts=()) if is_known else document.fingerprinted(located)
        return found


class Capture(NamedTuple):
    """Describe targets in full. A string is a symbol's name as written."""

    wanted: tuple[Target | str, ...]
    # Also take the first step of tracing them, which saves parsing the file again for it.
    traced: bool = False

    @property
    def parses(self) -> bool:
        return True

    @property
    def is_of_ranges(self) -> bool:
        return all(isinstance(each, Target) and each.is_range for each in self.wanted)

    def run(self, document: Document) -> FileFindings:
        findings = [_guarded(self._find, document, each) for each in self.wanted]
        spans = [found for found in findings if isinstance(found, Span)]
        targets = [span.target for span in spans if self.traced]
        questions = tuple(Uses(target.path) for target in targets if target.quote is None and not target.is_range)
        uses = zip(questions, Follow(questions).run(document), strict=True)
        return FileFindings(findings, document.errors, len(spans), tuple(uses), document.frame if questions else None)

    @staticmethod
    def _find(document: Document, wanted: Target | str) -> Finding:
        if isinstance(wanted, str):
            if document.syntax is None:
                return Absent(f"no symbols are known in a file like {document.file}. Anchor the whole file or a quote.")
            paths = document.syntax.names.resolve(wanted)
            if len(paths) != 1:
                return Absent(document.syntax.names.explain(wanted, document.file) + _error_note(document))
            wanted = Target(paths[0])
        found = document.locate(wanted)
        return found if isinstance(found, Absent) else document.described(found)


class Follow(NamedTuple):
    """Where names lead within the file."""

    questions: tuple[Question, ...]

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Followed]:
        return [document.follow(question) for question in self.questions]


class Framing(NamedTuple):
    """The file's frame, in a list that is empty if it has none."""

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Frame]:
        return [document.frame] if document.frame else []


class SameSecrets(NamedTuple):
    """Whether all that a redacted quote hid in an earlier version is still there. Nothing hidden is told."""

    old_file: str
    old_data: bytes
    quote: str

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> bool:
        earlier = Document(self.old_file, self.old_data)
        return earlier.quoter.unmasked(self.quote) <= document.quoter.unmasked(self.quote)


class Survey(NamedTuple):
    """Every symbol's lines."""

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Span]:
        paths = document.syntax.symbols if document.syntax else ()
        findings = (_guarded(Document.locate, document, Target(path)) for path in paths)
        return [found._replace(texts=()) for found in findings if isinstance(found, Span)]


class Splice(NamedTuple):
    """The file with a symbol's definitions replaced by earlier texts, so that those parse in their container."""

    path: SymbolPath
    texts: tuple[str, ...]

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> bytes | None:
        syntax = document.syntax
        if syntax is None or self.path not in syntax.symbols:
            return None
        regions = syntax.regions(self.path)
        if len(regions) != len(self.texts):
            return None
        source = syntax.source
        for (_, start, end), text in reversed(list(zip(regions, self.texts, strict=True))):
            source = source[:start] + text.encode() + source[end:]
        return source


class FirstFingerprint(NamedTuple):
    """A fingerprint by the first release's rules, for a language that keeps them."""

    path: SymbolPath

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> str | None:
        from moorline.anchors.parse.syntax import Syntax

        today = document.syntax
        if today is None or not today.rules.first_rules or (self.path and self.path not in today.symbols):
            return None
        return Syntax(today.rules.first_rules, today.source).fingerprint(self.path)


class Show(NamedTuple):
    """The canonical form of a named symbol, or of the whole file, for people."""

    symbol: str | None

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> str | Absent:
        from moorline.anchors.parse.canonical import show

        syntax = document.syntax
        if syntax is None:
            how = "bytes" if document.text is None else "text, with line endings normalised"
            return Absent(f"{document.file} has no grammar, so it is compared as {how}.")
        paths = syntax.names.resolve(self.symbol) if self.symbol else [()]
        if len(paths) != 1:
            return Absent(syntax.names.explain(self.symbol or "", document.file))
        return show(syntax.tokens(paths[0]))


_Asked = TypeVar("_Asked")


def _guarded(find: Callable[[Document, _Asked], Finding], document: Document, asked: _Asked) -> Finding:
    try:
        return find(document, asked)
    except RecursionError:
        return TOO_DEEP
    except TooLarge:
        return TOO_LARGE


def _error_note(document: Document) -> str:
    if not document.syntax or not document.syntax.errors:
        return ""
    line = document.syntax.source.count(b"\n", 0, min(document.syntax.errors)[0]) + 1
    return f" A syntax error near line {line} may hide it."
