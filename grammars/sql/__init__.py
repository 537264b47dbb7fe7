"""The bundled grammar knows too few statements, and an error swallows those after it. So SQL is read as tokens."""

from functools import partial

from moorline.grammars.rules import Rules
from moorline.grammars.shared.statements import Dialect, StatementReader
from moorline.grammars.sql.form import gap, statement
from moorline.grammars.sql.symbols import scan

RULES = Rules(reader=partial(StatementReader, Dialect(scan, statement, gap)))
