"""C++ is read as C is. So is `.h`, where the reader tells the two apart by context: `class` may be a field's name."""

from functools import partial

from moorline.grammars import c
from moorline.grammars.c.reader import SourceFile
from moorline.grammars.shared import spellings

RULES = c.RULES._replace(
    grammar="cpp", reader=partial(SourceFile, language="cpp"), spellings=(spellings.without_type_arguments,)
)
