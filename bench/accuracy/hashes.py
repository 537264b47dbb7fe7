"""The three ways of telling whether code changed that are compared: Moorline's, and two simple hashes."""

from bisect import bisect_left
from functools import cached_property

from tree_sitter import Parser
from tree_sitter_language_pack import get_language

from moorline.anchors.names import SymbolPath
from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Check, Probe
from moorline.anchors.span import Span, Target
from moorline.grammars import load

METHODS = ("Moorline", "raw text", "token list")


class Version:
    """One version of a file. The baselines are lent Moorline's symbol spans, so that only the hashing differs."""

    def __init__(self, file: str, data: bytes) -> None:
        self.document = Document(file, data)

    def views(self, path: SymbolPath) -> tuple[object, ...] | None:
        """What each method compares, or None if the symbol is not there."""
        [found] = Check((Probe(Target(path)),)).run(self.document).findings
        syntax = self.document.syntax
        if not isinstance(found, Span) or syntax is None:
            return None
        starts, texts = self._leaves
        if not path:
            return found.fingerprint, self.document.data, texts
        regions = syntax.regions(path)
        tokens = [texts[bisect_left(starts, start) : bisect_left(starts, end)] for _, start, end in regions]
        return found.fingerprint, [text for _, text in found.texts], tokens

    @cached_property
    def _leaves(self) -> tuple[list[int], list[bytes]]:
        syntax = self.document.syntax
        assert syntax is not None
        # Parsed afresh, because a language's rules may have altered the text that its grammar saw.
        # Where Moorline reads a language without a grammar, the baseline still needs one.
        grammar = load.grammar(syntax.language) if syntax.rules.grammar else get_language(syntax.language)
        root = Parser(grammar).parse(syntax.source).root_node
        starts, texts, pending = [], [], [root]
        while pending:
            node = pending.pop()
            if node.type in syntax.rules.comments:
                continue
            if node.child_count:
                pending += reversed(node.children)
            else:
                starts.append(node.start_byte)
                texts.append(syntax.source[node.start_byte : node.end_byte])
        return starts, texts


def alarms(before: Version, after: Version, path: SymbolPath = ()) -> tuple[bool, ...]:
    """For each method, whether it reports a change."""
    old, new = before.views(path), after.views(path)
    if old is None or new is None:
        return (True,) * len(METHODS)
    return tuple(one != other for one, other in zip(old, new, strict=True))
