from functools import partial

from moorline.grammars.html import flow, tags
from moorline.grammars.references import NOT_CODE
from moorline.grammars.rules import Rewrite, Rules


def writers(dialect: flow.Dialect) -> dict[str, Rewrite]:
    return {"document": partial(flow.write, dialect=dialect), "attribute": tags.attribute}


RULES = Rules(
    grammar="html",
    revision=2,
    embeds=tags.LANGUAGES,
    # The grammar rejects a bare ampersand, which pages are full of.
    prepare=lambda source: source.replace(b"&", b"_"),
    rewrite=writers(flow.Dialect(blocks=(b"script", b"style", b"noscript", b"template"))),
    references=NOT_CODE,
)
