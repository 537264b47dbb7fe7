"""The tokens of JSON with comments."""

import re
from collections.abc import Iterator

# A string that is never closed ends with its line, and a comment with the text, so that both take linear time.
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\r\n]*|/\*(?:[^*]|\*(?!/))*+(?:\*/)?|[^\s{}\[\],:"/]+|\S')


def tokens(text: str, start: int = 0) -> list[re.Match[str]]:
    """Without the comments."""
    return [token for token in _TOKEN.finditer(text, start) if not _is_comment(token)]


def extras(text: str) -> Iterator[re.Match[str]]:
    """The comments and trailing commas, which JSON itself does not allow. They come in no particular order."""
    previous = None
    for token in _TOKEN.finditer(text):
        if _is_comment(token):
            yield token
            continue
        if previous and previous[0] == "," and token[0] in ("]", "}"):
            yield previous
        previous = token


def _is_comment(token: re.Match[str]) -> bool:
    return token[0].startswith(("//", "/*"))
