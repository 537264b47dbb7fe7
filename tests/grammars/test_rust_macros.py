import pytest

from moorline.anchors.names import display
from moorline.anchors.parse.document import Document


@pytest.mark.parametrize(
    ("code", "symbols"),
    [
        ("lazy_static! { static ref A: B = c(); pub static ref D: E = F { g: 1 }; }", ["A", "D"]),
        ("cfg_net! { pub const unsafe fn a() {} mod b { pub type C = u8; } }", ["a", "b", "b.C"]),
        ("bitflags! { struct A: u8 { const B = 1; const _ = !0; } }", ["A", "A.B"]),
        ("implement!(&'static Name, *const Other, fn(u8));", []),
        ("fn a() { quote! { fn b() {} } }", ["a"]),
    ],
)
def test_the_items_among_a_macros_tokens(code, symbols):
    assert list(map(display, Document("a.rs", code.encode()).syntax.symbols)) == symbols
