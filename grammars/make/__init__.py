"""The bundled grammar fails on most function calls and conditionals, so Make is read line by line."""

from moorline.grammars.make.form import context, gap, statement
from moorline.grammars.make.scan import scan
from moorline.grammars.rules import Rules
from moorline.grammars.shared import skeleton

RULES = Rules(
    grammar=skeleton.GRAMMAR,
    prepare=lambda source: skeleton.draw(source, scan(source)),
    rewrite=dict.fromkeys(skeleton.NODES, statement),
    gap=gap,
    outline=lambda found, root, source: skeleton.define(scan(source), found),
    context=context,
)
