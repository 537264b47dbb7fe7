"""Finds where the body of an `if` or a loop could be given braces, so that it reads the same with and without."""

from collections.abc import Iterator

from moorline.grammars.c.tokens import Tokens, is_shouted

_HEADED = frozenset(b"if for while switch".split())
_CONTROL = _HEADED | {b"else", b"do"}
_DEEPEST = 24


def bare_bodies(tokens: Tokens, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The first and last token of each."""
    texts = tokens.texts
    for at in range(start, stop):
        if texts[at] in _CONTROL:
            body = _body(tokens, at)
            if body is None or texts[body] in (b"{", b";") or texts[at : body + 1] == [b"else", b"if"]:
                continue
            end = _end(tokens, body, 0)
            if end is not None and end <= stop:
                yield body, end - 1


def idle_semicolons(tokens: Tokens, start: int, stop: int) -> Iterator[int]:
    """Those after the block of an `if` or a loop."""
    texts = tokens.texts
    for at in range(start, stop):
        if texts[at] in _CONTROL and (body := _body(tokens, at)) and texts[body] == b"{":
            end = tokens.after(body)
            if end < stop and texts[end] == b";":
                yield end


def _body(tokens: Tokens, keyword: int) -> int | None:
    texts, at = tokens.texts, keyword + 1
    if texts[keyword] in _HEADED:
        at += texts[at] == b"constexpr"
        if texts[at] != b"(" or at not in tokens.closers:
            return None
        at = tokens.after(at)
    # Braces go after an attribute such as `[[likely]]`.
    return tokens.after(at) if texts[at : at + 2] == [b"[", b"["] else at


def _end(tokens: Tokens, at: int, depth: int) -> int | None:
    """Just past the statement that starts here. None where a macro or a directive makes that uncertain."""
    texts = tokens.texts
    while texts[at] in _CONTROL:
        body = _body(tokens, at)
        end = None if body is None or depth > _DEEPEST else _end(tokens, body, depth + 1)
        if end is None or texts[at] not in (b"if", b"do"):
            return end
        if texts[at] == b"do":
            return _simple_end(tokens, end + 1) if texts[end] == b"while" else None
        if texts[end] != b"else":
            return None if texts[end][:1] == b"#" else end
        at = end + 1
    return _uncontrolled_end(tokens, at)


def _uncontrolled_end(tokens: Tokens, at: int) -> int | None:
    texts = tokens.texts
    if texts[at] == b"{":
        return tokens.after(at) if at in tokens.closers else None
    # A macro may stand for several statements, and then the braces matter.
    return None if is_shouted(texts[at]) and texts[at + 1] in (b"(", b";") else _simple_end(tokens, at)


def _simple_end(tokens: Tokens, at: int) -> int | None:
    valued = False
    while (text := tokens.texts[at]) != b";":
        if text in (b"", b"}", b")") or text[:1] == b"#" or text in _CONTROL or (text == b"{" and not valued):
            return None
        valued = valued or text in (b"=", b"return", b"throw")
        at = tokens.after(at)
    return at + 1
