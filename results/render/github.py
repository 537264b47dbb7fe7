"""GitHub's workflow commands."""

from moorline.base.text import printable


def annotation(level: str, file: str, line: int, title: str, message: str, end_line: int | None = None) -> str:
    where = {"file": file, "line": line, "endLine": end_line or line, "title": title}
    properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in where.items())
    return f"::{level} {properties}::{_escaped(message)}"


def _escaped(text: str, also: str = "") -> str:
    text = printable(text)
    for character in "%\n" + also:
        text = text.replace(character, f"%{ord(character):02X}")
    return text
