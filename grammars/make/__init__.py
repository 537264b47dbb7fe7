"""The bundled grammar fails on most function calls and conditionals, so Make is read line by line."""

import re
from functools import partial

from moorline.grammars.make.form import context, gap, statement
from moorline.grammars.make.scan import scan
from moorline.grammars.references import References
from moorline.grammars.rules import Rules
from moorline.grammars.shared.statements import Dialect, StatementReader

RULES = Rules(
    reader=partial(StatementReader, Dialect(scan, statement, gap, context)),
    references=References(word=re.compile(rb"[\w./%-]+"), accessors=(), selves=(), supers=()),
)
