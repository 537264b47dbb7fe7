import re

from moorline.grammars.bash import repairs, symbols, words
from moorline.grammars.references import References
from moorline.grammars.rules import Rules

_LISTS = [
    "process_substitution",
    "compound_statement",
    "subshell",
    "do_group",
    "if_statement",
    "elif_clause",
    "else_clause",
    "while_statement",
]
_WORD_LISTS = [
    "command",
    "declaration_command",
    "unset_command",
    "variable_assignment",
    "variable_assignments",
    "concatenation",
    "array",
    "for_statement",
    "file_redirect",
    "herestring_redirect",
]

RULES = Rules(
    grammar="bash",
    revision=2,
    comments=(),
    verbatim=("ansi_c_string", "regex", "brace_expression", "subscript"),
    spaced=("translated_string", "simple_expansion"),
    optional=dict.fromkeys(_LISTS, (";",)),
    rewrite={
        **dict.fromkeys(_WORD_LISTS, words.sequence),
        "comment": words.comment,
        "case_item": words.case_item,
        "command_substitution": words.substitution,
        "c_style_for_statement": words.counting_loop,
        "expansion": words.expansion,
        "function_definition": words.script,
        "program": words.script,
        "heredoc_redirect": words.heredoc,
        "raw_string": words.raw_string,
        "string": words.string,
        "test_command": words.test,
    },
    prepare=repairs.prepare,
    gap=words.gap,
    errors_matter=True,
    outline=symbols.outline,
    extent=symbols.extent,
    context=symbols.context,
    references=References(word=re.compile(rb"[A-Za-z_][\w:.-]*"), accessors=(), selves=(), supers=()),
)
