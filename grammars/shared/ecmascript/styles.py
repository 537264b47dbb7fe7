"""Templates that hold CSS, as styled-components and Emotion write them and Prettier formats them."""

import re

from tree_sitter import Node

from moorline.grammars.css.statements import Stylesheet
from moorline.grammars.rules import Form

_TAG = re.compile(rb"(?:css|keyframes|createGlobalStyle)(?:<.*>)?|styled[.(<].*[\w)>]", re.DOTALL)
# Stands in for a substitution. The stylesheet reads it as part of a word.
_HOLE = b"\xff"


def template(node: Node, form: Form) -> None:
    # JavaScript reads an escape before CSS does.
    if not _is_style(node, form) or node.has_error or b"\\" in form.text(node):
        form.branch(node, spaced=True)
        return
    holes = [child for child in node.children if child.type == "template_substitution"]
    pieces = [_HOLE if child in holes else form.text(child) for child in node.children[1:-1]]
    form.open("styles")
    Stylesheet(b"".join(pieces), scss=True).write_statements(form)
    for hole in holes:
        form.node(hole)
    form.close()


def _is_style(template: Node, form: Form) -> bool:
    """Told by the text, as the grammar may take a tag's type arguments for two comparisons."""
    call = template.parent
    return call is not None and bool(_TAG.fullmatch(form.source, call.start_byte, template.start_byte))
