"""The number that stands for a text in an index."""

import xxhash


def key_of(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "surrogatepass"))
