from moorline.grammars.shared.ecmascript import SHARED, repairs
from moorline.grammars.shared.ecmascript.expressions import WORD_OR_NUMBER, keyed

# JavaScript is read with the TSX grammar, as its own rejects `class="a"` in JSX and every Flow annotation.
RULES = SHARED._replace(
    prepare=repairs.script_with_jsx,
    rewrite={
        **SHARED.rewrite,
        # Only TypeScript's `keyof` tells the key 1 from the key "1".
        **dict.fromkeys(("pair", "pair_pattern"), keyed("key", WORD_OR_NUMBER)),
        **dict.fromkeys(("method_definition", "public_field_definition"), keyed("name", WORD_OR_NUMBER)),
    },
)
