"""The benchmark's own judge of whether a chunk's tokens changed."""

import pytest

from bench.speed.chunks import Chunk, Version, has_same_tokens

BEFORE = "use a::{b, c};\nfn f() {\n    send(\n        one,\n        two,\n    );\n}\n"
AFTER = "use a::c;\nuse a::b;\nfn f() {\n    send(one, two);\n}\n"


@pytest.mark.parametrize(
    ("after", "last_line", "expected"),
    [
        (AFTER, 4, True),
        (AFTER, 3, False),
        (AFTER.replace("one", "none"), 4, False),
        (AFTER.replace("one", "one + 1"), 4, False),
        (AFTER.replace("a::b", "a::d"), 4, False),
        (AFTER.replace("a::b", "a::{b, d}"), 4, False),
    ],
)
def test_only_layout_may_differ(after, last_line, expected):
    versions = Version("a.rs", BEFORE.encode()), Version("a.rs", after.encode())
    assert has_same_tokens(Chunk("a.rs", 1, 4), versions[0], Chunk("a.rs", 1, last_line), versions[1]) is expected
