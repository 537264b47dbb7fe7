from functools import partial

from moorline.grammars.css.statements import Stylesheet
from moorline.grammars.references import NOT_CODE
from moorline.grammars.rules import Rules

RULES = Rules(reader=partial(Stylesheet, scss=True), revision=2, references=NOT_CODE)
