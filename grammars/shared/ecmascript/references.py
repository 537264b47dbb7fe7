"""The names that `import`, `export` and `require` bind."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.references import WILDCARD, Binding, Modules, References, text_of
from moorline.grammars.shared.ecmascript.modules import locate
from moorline.grammars.shared.ecmascript.names import DEFAULT, EXPORTS

_LOADS = re.compile(r"""(?:require|await\s+import)\s*\(\s*["'`]([^"'`]+)["'`]\s*,?\s*\)((?:\.\w+)*)""")


def _import(statement: Node) -> Iterator[Binding]:
    for clause in statement.named_children:
        if clause.type == "import_require_clause":
            yield Binding(text_of(clause.named_children[0]), _source(clause) or "")
        elif clause.type == "import_clause":
            yield from _import_clause(clause, _source(statement) or "")


def _import_clause(clause: Node, module: str) -> Iterator[Binding]:
    for part in clause.named_children:
        if part.type == "identifier":
            yield Binding(text_of(part), module, DEFAULT)
        elif part.type == "namespace_import":
            yield Binding(text_of(part.children[-1]), module)
        else:
            yield from (Binding(alias, module, (name,)) for name, alias in _specifiers(part))


def _export(statement: Node) -> Iterator[Binding]:
    module = _source(statement)
    kinds = {child.type: child for child in statement.children}
    if clause := kinds.get("export_clause"):
        yield from (Binding(alias, module, (name,), is_export=True) for name, alias in _specifiers(clause))
    elif namespace := kinds.get("namespace_export"):
        yield Binding(text_of(namespace.children[-1]), module, is_export=True)
    elif "*" in kinds:
        yield Binding(WILDCARD, module, is_export=True)
    elif "default" in kinds or "=" in kinds:
        declaration = statement.child_by_field_name("declaration")
        yield from _default(declaration.child_by_field_name("name") if declaration else kinds.get("identifier"))


def _assignment(assignment: Node) -> Iterator[Binding]:
    if text_of(assignment.children[0]) == "module.exports":
        yield from _default(assignment.children[-1])


def _default(name: Node | None) -> Iterator[Binding]:
    if name and name.type.endswith("identifier"):
        yield Binding(DEFAULT[0], None, (text_of(name),), is_export=True)


def _declarator(declarator: Node) -> Iterator[Binding]:
    loaded = _LOADS.fullmatch(text_of(declarator.child_by_field_name("value")))
    if loaded is None:
        return
    module, chain = loaded[1].removeprefix("node:"), tuple(loaded[2].split(".")[1:])
    pattern = declarator.children[0]
    if pattern.type == "identifier":
        yield Binding(text_of(pattern), module, chain)
    for part in pattern.named_children if pattern.type == "object_pattern" else ():
        name, alias = part.child_by_field_name("key") or part, part.child_by_field_name("value") or part
        yield Binding(text_of(alias), module, (*chain, text_of(name)))


def _specifiers(listed: Node) -> Iterator[tuple[str, str]]:
    for specifier in listed.named_children:
        if name := text_of(specifier.child_by_field_name("name")):
            yield name, text_of(specifier.child_by_field_name("alias")) or name


def _source(statement: Node) -> str | None:
    source = statement.child_by_field_name("source")
    return text_of(source)[1:-1].removeprefix("node:") if source else None


REFERENCES = References(
    modules=Modules(
        keyword=re.compile(rb"(?:import|exports?|require)\b"),
        readers={
            "import_statement": _import,
            "export_statement": _export,
            "assignment_expression": _assignment,
            "variable_declarator": _declarator,
        },
        locate=locate,
        # They begin with the word itself, which is many times as quick to find as a boundary.
        offers=re.compile(r"export(?<!\wexport)(?:\s*(?:(?:type|const)\s*)?\{([^}]*)|\s+([\w\s*]*))"),
        forwards=re.compile(r"export(?<!\wexport)\s*(?:type\s*)?\*"),
        exports=EXPORTS,
    ),
    labelled=("pair", "pair_pattern", "jsx_attribute", "property_signature"),
    textual=("template_string",),
    binders=("for_in_statement", "catch_clause", "optional_parameter"),
    selves=("this",),
    supers=("super",),
    implicit_self=False,
    initialisers=("constructor",),
    preambles={"expression_statement": re.compile(rb"""["']use [\w :]+["']\s*;?$""")},
    overriders=("spread_element",),
)
