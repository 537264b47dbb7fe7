"""The YAML grammar's count of rows overflows at 32,768, and every 65,536 after."""

import pytest

from moorline.anchors.parse.document import Document
from moorline.anchors.span import Target

ENTRY = "a:\n  b: |\n    c\n    # d\n  e:\n    - [f,\n       g]\n    - 'h\n      i'\nz: 1\n"


@pytest.mark.parametrize("gaps", [*([lines] for lines in range(32_756, 32_770)), [40_000, 58_297]], ids=str)
def test_any_line_may_fall_on_the_overflow(gaps):
    short = Document("a.yaml", ("key: 0\n" * len(gaps) + ENTRY).encode())
    long = Document("a.yaml", ("".join("key: 0\n" + "\n" * lines for lines in gaps) + ENTRY).encode())
    assert long.syntax.errors == []
    for path in [(), *short.syntax.symbols]:
        assert long.syntax.fingerprint(path) == short.syntax.fingerprint(path)
    assert long.locate(Target(("z",))).start_line == sum(gaps) + len(gaps) + 10
