from moorline.grammars.markdown import fences, prose, sections
from moorline.grammars.references import NOT_CODE
from moorline.grammars.rules import Rules

_BLOCKS = (
    "atx_heading setext_heading paragraph list block_quote pipe_table thematic_break html_block"
    " fenced_code_block indented_code_block link_reference_definition"
)

RULES = Rules(
    grammar="markdown",
    revision=2,
    libraries=("markdown_it_py",),
    embeds=fences.LANGUAGES,
    comments=(),
    verbatim=("plus_metadata",),
    flattened=("section",),
    rewrite={
        **dict.fromkeys(_BLOCKS.split(), prose.block),
        "minus_metadata": lambda node, form: form.embed(node, "yaml"),
    },
    # The grammar rejects a last heading that no newline ends.
    prepare=lambda source: source if source.endswith(b"\n") else source + b"\n",
    outline=sections.definitions,
    extent=sections.extent,
    context=sections.link_context,
    references=NOT_CODE,
)
