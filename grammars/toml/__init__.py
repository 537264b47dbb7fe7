from moorline.grammars.references import NOT_CODE
from moorline.grammars.rules import Rules
from moorline.grammars.toml import keys, values

RULES = Rules(
    grammar="toml",
    rewrite={"pair": values.entry, "table": values.table, "table_array_element": values.table},
    literals=dict.fromkeys(values.SCALARS, values.scalar),
    optional={"array": (",",), "inline_table": (",",)},
    errors_matter=True,
    outline=keys.outline,
    context=keys.element,
    references=NOT_CODE,
)
