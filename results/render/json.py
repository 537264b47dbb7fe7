"""An answer as JSON that is safe to print."""

import os
import re
from collections.abc import Iterator

# JSON allows these raw, but a terminal may act on them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_CLAIMS_AT_ONCE = 1000


def json_pieces(document: object) -> Iterator[str]:
    """The same text as `to_json`, but a long list of claims is never in memory as one string."""
    import msgspec

    claims = getattr(document, "claims", None)
    if not (isinstance(document, msgspec.Struct) and isinstance(claims, tuple) and len(claims) > _CLAIMS_AT_ONCE):
        yield to_json(document)
        return
    placeholder = os.urandom(16).hex()
    before, after = to_json(msgspec.structs.replace(document, claims=[placeholder])).split(f'"{placeholder}"')
    yield before
    for start in range(0, len(claims), _CLAIMS_AT_ONCE):
        yield ("," if start else "") + to_json(claims[start : start + _CLAIMS_AT_ONCE])[1:-1]
    yield after


def to_json(document: object, *, indented: bool = False) -> str:
    import msgspec

    try:
        encoded = msgspec.json.encode(document)
    except UnicodeEncodeError:
        import json

        # A file's name need not be valid Unicode.
        return json.dumps(msgspec.to_builtins(document))
    text = (msgspec.json.format(encoded) if indented else encoded).decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
