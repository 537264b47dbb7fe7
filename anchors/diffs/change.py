"""Two versions of a span, laid over each other. All text here is redacted."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

_LAYOUT = b" \t\r\n,;'\"`"
_QUOTE = re.compile("['\"`]")
_STRING_OR_LAYOUT = re.compile(r"""(["'`])((?:\\.|(?!\1).)*+)\1|[\s,;]+""")


class Sign(StrEnum):
    KEPT = " "
    REMOVED = "-"
    ADDED = "+"


class Line(NamedTuple):
    sign: Sign
    text: str
    # The method, key or section that holds it, within the span.
    member: str = ""
    is_comment: bool = False

    @property
    def is_change(self) -> bool:
        return self.sign is not Sign.KEPT and not self.is_comment


class Change(NamedTuple):
    # In the order of a unified diff with unlimited context, less blank lines.
    lines: tuple[Line, ...]
    # False if something may have changed that the lines do not show, such as a secret.
    complete: bool = True

    @property
    def is_visible(self) -> bool:
        return any(line.is_change for line in self.lines)


@lru_cache(maxsize=1 << 15)
def squeezed(text: str) -> str:
    """Without what formatters change most, to recognise code where no parser is at hand."""
    if _QUOTE.search(text) is None:
        return flattened(text)
    return _STRING_OR_LAYOUT.sub(lambda found: found[2] or "", text)


def flattened(text: str) -> str:
    """As `squeezed`, and far quicker, but strings lose their spaces and commas too."""
    return text.encode().translate(None, _LAYOUT).decode()
