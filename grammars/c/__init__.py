"""C and C++ are read as the preprocessor reads them, as tokens.

Macros make most real files ungrammatical, and the grammar's recovery from that depends on layout. So symbols and
fingerprints rest on tokens and brackets, and the grammar only locates the errors in a file that is visibly damaged.
"""

from functools import partial

from moorline.grammars.c.reader import SourceFile
from moorline.grammars.c.references import REFERENCES
from moorline.grammars.rules import Rules

RULES = Rules(grammar="c", reader=partial(SourceFile, language="c"), unordered=True, references=REFERENCES)
