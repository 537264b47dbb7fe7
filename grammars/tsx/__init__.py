from moorline.grammars.shared.ecmascript import SHARED, repairs

RULES = SHARED._replace(prepare=repairs.script_with_jsx)
