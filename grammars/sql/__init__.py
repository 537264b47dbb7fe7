"""The bundled grammar knows too few statements, and an error swallows those after it. So SQL is read as tokens."""

from moorline.grammars.rules import Rules
from moorline.grammars.shared import skeleton
from moorline.grammars.sql.form import gap, piece
from moorline.grammars.sql.symbols import scan

RULES = Rules(
    grammar=skeleton.GRAMMAR,
    prepare=lambda source: skeleton.draw(source, scan(source)),
    rewrite=dict.fromkeys(skeleton.NODES, piece),
    gap=gap,
    outline=lambda found, root, source: skeleton.define(scan(source), found),
)
