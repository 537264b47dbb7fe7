"""Stand-ins, of equal length, for valid code that the grammars reject. Forms are written from the saved bytes."""

import re

from tree_sitter import Node, Parser

from moorline.grammars import load
from moorline.grammars.shared.standins import as_name, blanked, changing, in_turn, spelled

# Every file is searched for these, so each begins with a literal, which is many times as quick to find.
_BARE_AMPERSAND = re.compile(rb"""&(?<!&&)(?![&#]|[A-Za-z]+;)|&&[^<>{}()]{0,200}</|=["'][^"'\n]{0,200}&&""")
_JSX_TEXT = frozenset(("jsx_text", "string_fragment"))

# The second word is blanked, so that it lies within the node and counts as a gap.
_second_words = in_turn(
    blanked(rb"export +(type)(?=\s*\*)"),
    blanked(rb"abstract +(override)(?= +[\w$#])"),
    blanked(rb"static +(accessor)(?= +[\w$#])"),
)
_VARIANCE = re.compile(rb"([<,]\s*)((?:in +out|in|out) +)(?=[A-Z_$][\w$]*\s*(?:[,>=]|extends\b))")
_IMPORT_ASSERTION = re.compile(rb"""(["'] +)assert(?= *\{)""")
_IMPORT_TYPE = re.compile(rb"""import\((\s*(?:"[^"\n]*"|'[^'\n]*')\s*)\)\.(?!then\b|catch\b|finally\b)""")
# Without a semicolon before it, such a member is taken to continue the type above.
_MEMBER_START = re.compile(
    rb"\n[ \t]++(?=<\s*(?:const )?[\w$]+(?:\s*[,=]|\s+extends\b|\s*>\()|in(?:stanceof)?\??[:(<]"
    rb"|\[[\w$]+: )"
)
# Without a comma after it, a parameter's last destructured name is taken for a member of an object type.
_PATTERN_END = re.compile(rb"\n(?<=[\w$]\n)[ \t]++(?=\}: )")
_TYPE_END = re.compile(rb"""(?:[\w$\])}'"`]|(?<!=)>)\s*(?://.*)?$""")
_MODULE = rb"""(?:"[^"\n]*"|'[^'\n]*')"""
_TYPE_KEYWORD = rb"any|unknown|never|string|number|boolean|symbol|object"

# These are tried only after a syntax error.
repair = in_turn(
    spelled(rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+[\w$]+\s+of\b", b"const"),
    spelled(rb"(?:^|[;{])[ \t]*((?:await +)?using) +[\w$]+\s*:", b"const"),
    blanked(rb"\bimport +(defer(?=\s*\*)|source(?= +[\w$]+ +from\b))"),
    as_name(rb"\b(import)\.(?:defer|source)\("),
    # An export's attributes become a statement of their own.
    spelled(rb"\bexport\s+(?:type\s+)?(?:\{[^{}]*\}|\*[^\n;]*?)\s*from\s*%b( with)\s*\{" % _MODULE, b";void"),
    # `f<typeof import("a")>()`
    changing(rb"<\s*typeof\s+(import\(\s*%b\s*\))\s*>\(" % _MODULE, lambda call: b"Import[%b]" % call[7:-1]),
    blanked(rb"\b(?:abstract|override) +(accessor) +[\w$#]"),
    # Members and the labels of a tuple may be named as keywords are.
    as_name(rb"(?:^|[;,{])[ \t]*(abstract)\??:"),
    as_name(rb"\[\s*(%b)\??:" % _TYPE_KEYWORD),
    as_name(rb",\s*(%b)\??:(?=[^\[\]{}()]{0,500}\])" % _TYPE_KEYWORD),
)


def script_with_jsx(source: bytes) -> bytes:
    return _ampersands(script("tsx", source))


def _ampersands(source: bytes) -> bytes:
    """`|` is valid wherever `&` is, and in JSX too, so a parse with that in its place shows which ones are text."""
    if (b"</" not in source and b"/>" not in source) or not _BARE_AMPERSAND.search(source):
        return source
    root = _parse("tsx", source.replace(b"&", b"|"))
    repaired = bytearray(source)
    for found in re.finditer(rb"&", source):
        node = root.descendant_for_byte_range(*found.span())
        if node and node.type in _JSX_TEXT:
            repaired[found.start()] = ord("|")
    return bytes(repaired)


def script(language: str, source: bytes) -> bytes:
    source = _second_words(source)
    source = _VARIANCE.sub(lambda found: found[1] + found[2].replace(b" ", b"_"), source)
    source = _IMPORT_ASSERTION.sub(rb"\1with  ", source) if b" assert" in source else source
    source = _IMPORT_TYPE.sub(rb"Import<\1>|", source)
    starts = [found.end() for found in _MEMBER_START.finditer(source) if _follows_type(source, found.start())]
    ends = [found.end() for found in _PATTERN_END.finditer(source)]
    if not (starts or ends) or not _parse(language, source).has_error:
        return source
    repaired = bytearray(source)
    for start in starts:
        repaired[start - 1] = ord(";")
    for end in ends:
        repaired[end - 1] = ord(",")
    return bytes(repaired)


def _follows_type(source: bytes, end: int) -> bool:
    while end > 0:
        start = source.rfind(b"\n", 0, end)
        line = source[start + 1 : end].strip()
        if line and not line.startswith((b"//", b"/*", b"*")):
            return bool(_TYPE_END.search(line.partition(b" //")[0][-200:]))
        end = start
    return False


def _parse(language: str, source: bytes) -> Node:
    return Parser(load.grammar(language)).parse(source).root_node
