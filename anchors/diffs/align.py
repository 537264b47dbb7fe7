"""Lays two versions of a span over each other, by what their lines mean."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from moorline.anchors.diffs.change import Change, Line, Sign
from moorline.anchors.diffs.lines import SourceLine, is_nesting_mark
from moorline.anchors.diffs.stretches import stretches

# A longer block that only sank or rose is told by the line that was put round it or taken away.
_MOST_SHIFTED_SHOWN = 3

_Lines = Sequence[SourceLine]


def align(old: _Lines, new: _Lines) -> Change:
    lines: list[Line] = []
    for before, after, is_equal in stretches([_key(line) for line in old], [_key(line) for line in new]):
        if is_equal:
            lines += _matched(old[before], new[after])
        elif _means_the_same(old[before], new[after]) or _reads_the_same(old[before], new[after]):
            lines += _signed(Sign.KEPT, new[after])
        else:
            lines += _edited(old[before], new[after])
    if not any(line.is_change for line in lines):
        lines = list(_by_text(old, new))
    return Change(tuple(lines), complete=_secrets(old) == _secrets(new))


def _by_text(old: _Lines, new: _Lines) -> Iterator[Line]:
    """The last resort, for a change that lies between the tokens."""
    for before, after, is_equal in stretches([line.text for line in old], [line.text for line in new]):
        yield from _signed(Sign.KEPT, new[after]) if is_equal else _replaced(old[before], new[after])


def _key(line: SourceLine) -> str:
    if line.by_text or line.is_redacted or line.is_comment:
        return line.text.strip()
    return b" ".join(line.tokens).decode("utf-8", "replace")


def _matched(old: _Lines, new: _Lines) -> Iterator[Line]:
    """Lines with the same tokens are kept, unless they went into or out of a block."""

    def has_shifted(pair: tuple[SourceLine, SourceLine]) -> bool:
        return pair[0].indent != pair[1].indent and pair[0].depth != pair[1].depth

    for shifted, group in groupby(zip(old, new, strict=True), has_shifted):
        before, after = zip(*group, strict=True)
        if shifted and len(after) <= _MOST_SHIFTED_SHOWN:
            yield from _replaced(before, after)
        else:
            yield from _signed(Sign.KEPT, after)


def _means_the_same(old: _Lines, new: _Lines) -> bool:
    """Whether the lines were only wrapped anew, or their comments edited."""
    return _words(old) == _words(new) and (len(old) != len(new) or _tokens(old) == _tokens(new))


def _reads_the_same(old: _Lines, new: _Lines) -> bool:
    """Their meaning changed elsewhere, as a YAML alias's does, so showing them twice would tell nothing."""
    return [line.text for line in old] == [line.text for line in new]


def _tokens(lines: _Lines) -> list[bytes]:
    continued = next((line.continued for line in lines if not line.is_comment), [])
    return [*continued, *(token for line in lines for token in line.tokens)]


def _words(lines: _Lines) -> list[bytes]:
    """Without the marks of nesting, of which a line keeps only those between its own tokens."""
    return [token for token in _tokens(lines) if not is_nesting_mark(token)]


def _edited(old: _Lines, new: _Lines) -> list[Line]:
    """A closing bracket that both sides have was not removed: lines were added before it and after it."""
    texts = [line.text for line in new]
    if len(old) == 1 and not _has_words(old[0]) and old[0].text in texts:
        at = texts.index(old[0].text)
        return [*_signed(Sign.ADDED, new[:at]), *_signed(Sign.KEPT, [new[at]]), *_signed(Sign.ADDED, new[at + 1 :])]
    return _replaced(old, new)


def _replaced(old: _Lines, new: _Lines) -> list[Line]:
    return [*_signed(Sign.REMOVED, old), *_signed(Sign.ADDED, new)]


def _signed(sign: Sign, lines: _Lines) -> list[Line]:
    return [Line(sign, line.text, line.member, line.is_comment and _has_words(line)) for line in lines]


def _has_words(line: SourceLine) -> bool:
    """A lone bracket has no token either, but a diff without it would mislead."""
    return line.text.strip(" \t()[]{},;") != ""


def _secrets(lines: _Lines) -> list[list[bytes]]:
    return [_tokens([line]) for line in lines if line.is_redacted]
