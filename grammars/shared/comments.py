"""Where comments are, for the files whose syntax trees do not show them or that have no grammar."""

_BLOCK = rb"/\*(?s:.*?)(?:\*/|\Z)"
_DOUBLE = rb'"(?:[^"\\\n]|\\(?s:.))*+"'
_SINGLE = rb"'(?:[^'\\\n]|\\(?s:.))*+'"
_URL = rb"\burl\([^)\n\"']*+\)"
_RAW = rb'R"(?P<tag>[^\s()\\]{0,16})\((?s:.*?)\)(?P=tag)"'
_SEPARATED_NUMBER = rb"\b\d\w*+(?:'\w++)++"


def _pattern(comments: list[bytes], *strings: bytes) -> bytes:
    return b"|".join([b"(?P<comment>" + b"|".join(comments) + b")", *strings])


_C = _pattern([_BLOCK, rb"//.*"], _RAW, _SEPARATED_NUMBER, _DOUBLE, _SINGLE)
# Comments told from strings by their tokens alone.
PATTERNS = {
    "c": _C,
    "cpp": _C,
    "css": _pattern([_BLOCK], _URL, _DOUBLE, _SINGLE),
    "scss": _pattern([_BLOCK, rb"//.*"], _URL, _DOUBLE, _SINGLE),
    # A dollar-quoted text is nearly always a function's body, so it is read as code.
    "sql": _pattern([_BLOCK, rb"--.*"], rb"\b[Ee]'(?:[^'\\]|\\(?s:.))*+'", rb"'[^']*+'", rb'"[^"\n]*+"'),
    "make": _pattern([rb"(?<![^\s@])#.*"], _DOUBLE, rb"'[^'\n]*+'"),
}
# Nodes that a grammar leaves unparsed, by their parent's type or their own, and the language that they hold.
EMBEDDED = {
    "script_element raw_text": "typescript",
    "style_element raw_text": "scss",
    "html_block": "html",
    "inline": "html",
}
_LEADERS = {
    b"#": "dockerfile containerfile justfile procfile cmakelists.txt requirements.txt build workspace .gitignore "
    ".dockerignore .cmake .bzl .bazel .conf .properties .r .pl .pm .ps1 .psm1 .nix .jl .zsh .fish .tcl .awk .nim .cr "
    ".coffee .graphql .gql .pyx .pxd .gd",
    b"[#;]": ".ini .cfg",
    b"//": "jenkinsfile go.mod .gradle .groovy .m .mm .sol .fs .fsx .less .sass .v .sv .d .prisma .glsl .hlsl .json5",
    b"--": ".hs .elm .purs .adb .ads .vhd",
    b";": ".clj .cljs .cljc .el .lisp .scm .rkt .asm",
    b"%": ".erl .hrl .tex",
    b"<!--": ".xml .xsd .xaml .csproj",
}
_LEADER_OF = {name: leader for leader, names in _LEADERS.items() for name in names.split()}


def leader_of(file: str) -> bytes | None:
    """The pattern that starts a comment, for some kinds of file that have no grammar."""
    name = file.rpartition("/")[2].lower()
    if name.startswith("dockerfile."):
        name = "dockerfile"
    return _LEADER_OF.get(name) or _LEADER_OF.get("." + name.rpartition(".")[2] if "." in name else "")


_TEMPLATE_REMARKS = [
    rb"<!--(?s:.*?)-->",
    rb"(?<!\$)\{#(?![a-z]+ |[\w-]+\})(?s:.*?)#\}",
    rb"\{%-?\s*comment\b(?s:.*?)endcomment\s*-?%\}",
    rb"\{\{!--(?s:.*?)--\}\}|\{\{![^}]*\}\}|\{\{-?\s*/\*(?s:.*?)\*/\s*-?\}\}",
    rb"<%(?:#|--)(?s:.*?)%>|@\*(?s:.*?)\*@",
]
_IF_ZERO = [rb"(?ms:^[ \t]*#[ \t]*if[ \t]+(?:0|false)\b.*?^[ \t]*#[ \t]*(?:else|elif|endif))"]
# Other ways to switch code off, which the grammar takes for code or for text.
_REMARKS = {
    "html": _TEMPLATE_REMARKS,
    "yaml": _TEMPLATE_REMARKS[1:4],
    "c": _IF_ZERO,
    "cpp": _IF_ZERO,
    "csharp": _IF_ZERO,
}
# A string that is a statement by itself does nothing. By language: the type of such a statement's parents.
IDLE_STRING_PARENTS = {"python": ("module", "block", "expression_statement")}
_ANY_LEADER = rb"(?m:^[ \t]*(?:#|//|\*|--|;|>|%).*)|(?<!\S)(?:#|//|--\s|;\s).*"
_BLOCKS = {b"//": rb"(?<!\S)" + _BLOCK, b"--": rb"\{-(?!#)(?s:.*?)-\}", b"#": rb"(?<!\S)<#(?s:.*?)#>"}


def remarks_of(file: str, language: str | None) -> bytes | None:
    """A pattern for what is switched off in a file, beyond the comments that its grammar knows, if it has one."""
    if language:
        return _pattern(_REMARKS[language]) if language in _REMARKS else None
    leader = leader_of(file)
    if leader is None:
        return _pattern([*_TEMPLATE_REMARKS, _BLOCKS[b"//"], _ANY_LEADER])
    if leader == b"<!--":
        return _pattern(_TEMPLATE_REMARKS)
    blocks = [_BLOCKS[leader]] if leader in _BLOCKS else []
    return _pattern([*blocks, rb"(?<!\S)" + leader + rb".*"], _DOUBLE)
