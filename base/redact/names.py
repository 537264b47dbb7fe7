"""How surely a name says that its value is a secret."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from moorline.base.redact.values import compiled


class Strength(IntEnum):
    # A name for something about a secret, such as PASSWORD_MIN_LENGTH.
    NONE = 0
    # A key or a salt, which is most often a dictionary's key. Only a random value is a secret.
    FAINT = 1
    # A lexer's token, fetch's credentials mode, a working directory. The value must look like a credential.
    WEAK = 2
    STRONG = 3


class Name(NamedTuple):
    start: int
    end: int
    text: str
    strength: Strength


_CLUE = "p(?:ass|asw|w|ss?w|sk)|secret|salt|token|cred|key|auth"
_LONGEST = 100
_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
# Matched against the name's words, in lower case with a space between them. The last match counts.
_SECRET_WORD = (
    r"(?P<strong>(?:api|access|secret|private|signing|encryption|account|auth|master|licen[cs]e) ?key"
    r"|pa?s+ ?wo?r?d|pass ?(?:phrase|code)|secret)\b"
    r"|(?P<weak>token|credentials?|\b(?:pwd?|pass|creds?|auth|authorization|psk)|(?:db|sql|pg|ssh|store|key|user|admin|root)pass"
    r"|(?:password|secret|token|api ?key)s)\b"
    r"|(?P<faint>\b(?:app)?key|\bsalt)\b"
)
# After the secret's word, these still name the secret itself.
_SAME = r"(?: (?:\d+|base|value|str|string|hex|b|bytes|prod|production|dev|staging|test|live|local|default|old|new))*"
# These name something about it.
_ABOUT = (
    r" (?:id|ids|name|names|file|path|dir|url|uri|endpoint|type|kind|field|header|prefix|env|var|ref|arn|label|hint"
    r"|message|error|regex|re|pattern|chars|alphabet|format|length|len|size|count|algorithm|fingerprint)$"
)


def names_in(text: str, lowered: str) -> Iterator[Name]:
    end = 0
    for clue in compiled(_CLUE).finditer(lowered):
        if clue.start() < end:
            continue
        start = clue.start()
        while start > max(end, clue.start() - _LONGEST) and _is_in_a_name(text[start - 1]):
            start -= 1
        end = clue.end()
        while end < len(text) and _is_in_a_name(text[end]):
            end += 1
        if end - clue.end() <= _LONGEST and (strength := _strength(text[start:end])):
            yield Name(start, end, text[start:end], strength)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in compiled(_WORD).findall(name)]


def _is_in_a_name(character: str) -> bool:
    return character.isascii() and (character.isalnum() or character in "_-")


@lru_cache(maxsize=4096)
def _strength(name: str) -> Strength:
    words = " ".join(words_of(name))
    matches = list(compiled(_SECRET_WORD).finditer(words))
    if not matches or compiled(r"\bpub(?:lic|lishable)? ?key").search(words):
        return Strength.NONE
    last = matches[-1]
    rest = words[last.end() :]
    if compiled(_ABOUT).search(rest):
        return Strength.NONE
    if last["faint"]:
        # The key of TOKEN_KEY is where a token is kept, or what signs it.
        return Strength.FAINT if compiled(_SAME).fullmatch(rest) else Strength.NONE
    return Strength.STRONG if last["strong"] and compiled(_SAME).fullmatch(rest) else Strength.WEAK
