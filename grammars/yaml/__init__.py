from moorline.grammars.references import NOT_CODE
from moorline.grammars.rules import Rewrite, Rules
from moorline.grammars.yaml import aliases, nodes, rows, templates

_WRITERS: dict[str, Rewrite] = {
    "document": nodes.collection("document"),
    "block_sequence": nodes.collection("sequence"),
    "flow_sequence": nodes.flow_sequence,
    "block_sequence_item": nodes.item,
    "alias": aliases.alias,
    "block_scalar": nodes.block_scalar,
    "block_mapping": nodes.collection("mapping"),
    "flow_mapping": nodes.flow_mapping,
    **dict.fromkeys(("block_mapping_pair", "flow_pair"), nodes.pair),
    **dict.fromkeys(("block_node", "flow_node"), nodes.value),
    **dict.fromkeys(("plain_scalar", "single_quote_scalar", "double_quote_scalar"), nodes.scalar),
}

RULES = Rules(
    grammar="yaml",
    revision=2,
    first_rules="yaml.first",
    rewrite={kind: nodes.sound(write) for kind, write in _WRITERS.items()} | {"comment": nodes.comment},
    repair=templates.repair,
    parse=rows.parse,
    outline=nodes.keys,
    context=aliases.context,
    references=NOT_CODE,
)
