"""The first release's rules, for its baselines whose code is lost. An alias's name counted, and a condition did not."""

from moorline.grammars.rules import Definition, Form
from moorline.grammars.yaml import RULES as TODAY
from moorline.grammars.yaml import aliases


def _context(definition: Definition, form: Form) -> None:
    aliases.write_endings(definition.node, form)
    node = definition.node
    seen, pending = set(), [node]
    while pending:
        for target in aliases.targets_within(pending.pop(), form.source):
            if target.id not in seen and not node.start_byte <= target.start_byte < node.end_byte:
                seen.add(target.id)
                pending.append(target)
                form.node(target)


RULES = TODAY._replace(
    queries=("yaml",),
    rewrite={kind: write for kind, write in TODAY.rewrite.items() if kind != "alias"},
    context=_context,
)
