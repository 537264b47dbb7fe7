"""Text as people save it, and text made safe to show."""

import codecs
import re

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Windows-1252 where it is defined and Latin-1 elsewhere, so that no two bytes read as one character.
_LEGACY = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_MOST_NAMED = 5


def decode(data: bytes) -> str | None:
    """The text of a file, without a byte order mark and with LF line ends. None if it is binary."""
    wide = _wide_encoding(data)
    if not wide and b"\0" in data:
        return None
    try:
        text = data.decode(wide or "utf-8")
    except UnicodeDecodeError:
        if wide:
            return None
        text = codecs.charmap_decode(data.removeprefix(codecs.BOM_UTF8), "strict", _LEGACY)[0]
    if "\0" in text:
        return None
    text = text.removeprefix("\ufeff")
    if "\r" not in text:
        return text
    # A lone CR ends a line only in a file that has no LF; elsewhere it may be data inside a string.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """One that turns a text file's bytes into characters and back unchanged, its byte order mark included."""
    if wide := _wide_encoding(data):
        order = "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
        return wide if wide.endswith(("-le", "-be")) else wide + order
    try:
        data.decode()
    except UnicodeDecodeError:
        return "latin-1"
    return "utf-8"


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:512]
    if b"\0" not in head or len(data) % 2:
        return None
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < len(head) * 0.3 or min(even, odd) > len(head) * 0.02:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def printable(text: str) -> str:
    """Spell out control characters other than newline and tab, so that none reaches a terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
