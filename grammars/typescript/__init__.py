from functools import partial

from moorline.grammars.shared.ecmascript import SHARED, repairs

RULES = SHARED._replace(grammar="typescript", prepare=partial(repairs.script, "typescript"))
