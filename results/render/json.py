"""An answer as JSON that is safe to print."""

import re

# JSON allows these raw, but a terminal may act on them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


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
