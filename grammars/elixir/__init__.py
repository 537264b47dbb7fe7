import re

from moorline.grammars.elixir import strings, symbols, syntax
from moorline.grammars.rules import Rules
from moorline.grammars.shared import spellings
from moorline.grammars.shared.literals import number

_BLOCKS = [
    "source",
    "do_block",
    "else_block",
    "after_block",
    "rescue_block",
    "catch_block",
    "body",
    "anonymous_function",
]

RULES = Rules(
    grammar="elixir",
    directives=re.compile(rb"#!/"),
    literals={"integer": number, "float": number, "keyword": bytes.rstrip},
    optional=dict.fromkeys(_BLOCKS, (";",)),
    trailing=dict.fromkeys(("list", "tuple", "keywords", "map_content"), (",",)),
    rewrite={
        **dict.fromkeys(("string", "charlist", "sigil", "quoted_atom", "quoted_keyword"), strings.quoted),
        "arguments": syntax.arguments,
        "bitstring": syntax.bitstring,
        "block": syntax.group,
        "call": syntax.call,
        "unary_operator": syntax.unary,
    },
    gap=lambda text: text if text.replace(b"\\\n", b"").strip() else b"",
    errors_matter=True,
    outline=symbols.outline,
    extent=symbols.extent,
    spellings=(spellings.replacing(r"/\d+$"),),
)
