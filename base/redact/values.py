"""What a value looks like, whatever it is called."""

import re
from functools import cache

MARK = "[REDACTED]"

# Offsets into a text.
Stretch = tuple[int, int]

_PLACEHOLDER = (
    r"\[REDACTED\]|\$\{?\w+\}?$|\$\{|\{.*\}$|<.*>$|(?:%\(?\w*\)?s\W?)+$|[*x.]+$|\s*$|(?i:true|false|none|null)$"
)
_CODE = r"[A-Za-z_$@*!&][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+!?|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]\w+(?:Key|Token)"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_FAMILY = r"sha|md|base|utf|aes|rsa|[her]s|ed|x|argon|pbkdf|pkcs|oauth|blake|chacha|u?int|[uiv]|uuidv?"
_ALGORITHM = rf"(?i:(?:{_FAMILY})-?\d+[a-z]{{0,2}})"
# Words, numbers and names of algorithms, as in "sha256-hashed", "32-byte" or "auth/v2/token".
_TERM = rf"(?:{_ALGORITHM}|[A-Za-z]+\d?|\d{{1,4}}\+?)"
_TERMS = rf"{_ALGORITHM}|[./~]*{_TERM}(?:[-_/.:+]{_TERM})+"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """A query pays only for the patterns that it needs."""
    return re.compile(pattern)


def is_placeholder(value: str) -> bool:
    return compiled(_PLACEHOLDER).match(value) is not None


def is_code(value: str) -> bool:
    """An attribute, a constant or a type. Two random strings with a dot between them are none of these."""
    return compiled(_CODE).fullmatch(value) is not None and not (len(value) >= 24 and is_random(value))


def is_mixed(value: str) -> bool:
    return bool(compiled("[A-Za-z]").search(value) and compiled(r"[\d!@#%^+/]").search(value))


def is_terms(value: str) -> bool:
    return compiled(_TERMS).fullmatch(value) is not None and not is_random(value)


def is_hexadecimal(value: str) -> bool:
    return compiled(r"(?:0x)?[0-9a-fA-F-]+").fullmatch(value) is not None


def is_random(value: str) -> bool:
    """Random text changes between capitals, small letters and digits every two characters or so. Words do not."""
    pieces = compiled(_PIECE).findall(value)
    if len(pieces) < 5 or sum(map(len, pieces)) >= 3 * len(pieces):
        return False
    # Short words with something between them, as in "is_a_to_do_id", have changed nothing.
    return len(pieces) >= 2 * len(compiled("[A-Za-z0-9]+").findall(value)) + 1
