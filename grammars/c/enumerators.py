"""The members of an enum, and what decides the value of one that is given none."""

from collections.abc import Iterator
from hashlib import sha256

from moorline.grammars.c.form import directive
from moorline.grammars.c.literals import plain
from moorline.grammars.c.tokens import Tokens, conditional_kind, is_word


class _Count:
    """The value that the next enumerator would have, as a distance from a base."""

    def __init__(self) -> None:
        self._base, self._distance = b"0", 0
        self._conditionals = 0

    @property
    def value(self) -> bytes:
        return b"%s + %d" % (self._base, self._distance)

    def pass_directive(self, text: bytes) -> None:
        words, kind = directive(text), conditional_kind(text)
        self._conditionals += (kind == b"if") - (kind == b"endif")
        if kind or words[1] == b"include":
            self.doubt(words)

    def pass_enumerator(self, given: list[bytes]) -> None:
        if given and not self._conditionals:
            self._base, self._distance = b" ".join(given), 0
        self._distance += 1
        if given and self._conditionals:
            self.doubt(given)

    def doubt(self, cause: list[bytes]) -> None:
        """Whatever makes the count uncertain becomes part of the base."""
        self._base, self._distance = sha256(b"%s %s" % (self.value, b" ".join(cause))).hexdigest().encode(), 0


def enumerators(tokens: Tokens, at: int, stop: int) -> Iterator[tuple[int, int, bytes]]:
    """Each one's range of tokens, and its implied value; empty if it is given one."""
    texts, count = tokens.texts, _Count()
    while at < stop:
        start, text = at, texts[at]
        if text[:1] == b"#":
            count.pass_directive(text)
            at = tokens.disabled.get(at, at + 1)
        elif is_word(text) and texts[at + 1] == b"(":
            at = tokens.after(at + 1)
            count.doubt(plain(texts[start:at]))
        else:
            at, given = _enumerator(tokens, at, stop)
            if is_word(text):
                yield start, min(at, stop), b"" if given else count.value
            count.pass_enumerator(given)
        if at < stop and texts[at] == b",":
            at += 1


def _enumerator(tokens: Tokens, at: int, stop: int) -> tuple[int, list[bytes]]:
    """Where it ends, and the value that it is given."""
    texts, given = tokens.texts, None
    while at < stop and texts[at] != b"," and (given or texts[at][:1] != b"#"):
        given = given or (at + 1 if texts[at] == b"=" else None)
        at = tokens.after(at)
    return at, plain(texts[given:at]) if given else []
