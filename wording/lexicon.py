"""The English that tells a restatement from a contradiction. Changing it needs no new snapshot."""

from moorline.wording.terms import stem


def _rows(table: str) -> list[list[str]]:
    return [row.split() for row in table.replace("\n", ";").split(";") if row.strip()]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words(
    """not no never none nothing nobody nowhere neither cannot without non unless
    nicht kein keine nie pas jamais sans nunca nao sin sem niet geen не нет 不 没 无 未 非"""
)
RESTRICTIONS = frozenset(map(stem, ["only", "except", "some", "too", "whether"]))
# Words that weaken, undo, count or order a statement, so that even a long one cannot gain or lose them.
QUALIFIERS = frozenset(
    map(
        stem,
        _words("""almost nearly barely hardly scarcely rarely seldom sometimes occasionally usually often mostly most
        few partly partially maybe perhaps probably possibly likely unlikely supposedly allegedly apparently seem
        formerly previously originally initially temporarily eventually soon fail stop cease quit refuse avoid forget
        neglect pretend try attempt plan intend hope want lack unable skip ignore prevent deprecated wrongly
        incorrectly mistakenly accidentally half double triple several before after until first last finally reverse
        backwards opposite"""),
    )
)
# Words that a restatement may add or drop freely.
FILLERS = frozenset(
    map(
        stem, _words("also currently now each every all get total todo fixme note already still actually really simply")
    )
)
# After a name, these only say what it is: "the Retry-After header".
LABELS = frozenset(map(stem, _words("function method class module attribute variable constant flag header command")))
# Each row holds the spellings of one mood, named by the first.
MOODS = {
    word: row[0]
    for row in _rows("""can cannot can't may able; might could couldn't; should shouldn't ought; will won't
    would wouldn't; must mustn't shall need needs needed require requires required mandatory""")
    for word in row
}
PAST_AUXILIARIES = _words("was were had did wasn't weren't hadn't didn't got")
FORMS_OF_HAVE = _words("has have had")
# After these, "stored" is a participle and tells no tense.
AUXILIARIES = PAST_AUXILIARIES | FORMS_OF_HAVE | _words("is are be been being get gets isn't aren't hasn't haven't")
PARTICIPLES = _words("been chosen written thrown taken given seen shown hidden done gone")
IRREGULAR_VERBS = PARTICIPLES | _words(
    "kept chose wrote sent built ran threw held made took gave found caught lost went"
)
QUESTION_OPENERS = _words("is are was were does did has can could should will would why how")
# Longer ways to say a small word.
PHRASES = {"as well as": "and", "along with": "and", "alongside": "and", "in order to": "to", "up to": "most"}
FORMS_OF_BE = _words("is are was were be been being get")
PREPOSITIONS = _words("by in on at to into onto from with as for than")
# A phrase that starts with one of these says the same at either end of its sentence.
PHRASE_OPENERS = (
    PREPOSITIONS
    | _words("if when while because not")
    | frozenset(map(stem, _words("since before after until during every each")))
)
# Small words that tie a clause, or a noun, to the rest of a claim. Those of one row can stand in for each other.
CLAUSE_TIES = {word: row[0] for row in _rows(f"if when; while; having; because {stem('since')}") for word in row}
NOUN_TIES = {word: row[0] for row in _rows("in into on onto at to; from; by with via; for") for word in row}
# After these, "once" means "when".
CLAUSE_OPENERS = _words("the they it all we you this that there")
IRREGULAR = dict(
    _rows("""kept keep; chose choose; chosen choose; wrote write; written write; sent send; built build; ran run
    threw throw; thrown throw; held hold; made make; took take; taken take; gave give; given give; seen see
    shown show; found find; hidden hide; caught catch; got get; lost lose; children child; indices index
    went go; goes go; whenever when; storage store""")
)

NUMBERS = {
    word: value
    for value, row in enumerate(
        _rows("""zero; one once; two twice; three thrice; four; five; six; seven; eight; nine; ten; eleven
        twelve dozen; thirteen; fourteen; fifteen; sixteen; seventeen; eighteen; nineteen; twenty""")
    )
    for word in row
} | {word: 30 + 10 * at for at, word in enumerate(_rows("thirty forty fifty sixty seventy eighty ninety")[0])}
MULTIPLIERS = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

# Each row is a set of alternatives, and `|` joins the spellings of one. Two claims that pick differently disagree.
_ALTERNATIVES = """
ns|nanosecond microsecond ms|millisecond sec|second|s min|minute hour|hourly|hr|h day|daily|nightly week|weekly
 month|monthly year|yearly|annually
bit byte kb|kilobyte kib mb|megabyte mib gb|gigabyte gib tb|terabyte tib
first|1st second|2nd third|3rd fourth|4th fifth|5th last|final
monday tuesday wednesday thursday friday saturday sunday
before|prior|precede|earlier after|follow|later during
always|all|every|each sometimes|some|occasionally|rarely|few usually|often|most
must|require|mandatory|need may|can|optional|optionally; and|both or|either; get|access set
enable|on disable|off; true false; allow|permit|accept deny|reject|forbid|refuse|block|prohibit|prevent
include exclude|omit|skip|ignore; add|create|insert remove|delete|drop; keep|retain|preserve discard|drop|delete|remove
increase|grow decrease|reduce|shrink; maximum|max|most minimum|min|least; more|greater|above|over|larger|exceed
 less|fewer|below|under|smaller
high|higher|highest low|lower|lowest; large|larger|largest|big small|smaller|smallest; fast|faster slow|slower
long|longer|longest short|shorter|shortest; new|newer|newest|latest old|older|oldest|earliest; ascending descending
start|begin|startup|boot stop|end|shutdown|exit; open close; read write; input output; import export; upload download
push pull; send receive; request response; client|frontend|browser server|backend; local|locally remote|global
public private; internal|inside external|outside; succeed|success|successful|pass fail|failure; show|visible hide|hidden
sync|synchronous async|asynchronous; parallel|concurrent|concurrently sequential|serial|sequentially
lazy|lazily eager|eagerly
encrypt decrypt; encode decode; left right; top bottom; upper|uppercase lower|lowercase; absolute relative
automatic|automatically manual|manually; present|exist absent|missing; same different|separate; static dynamic
production|prod staging development|dev; parent child; old|previous current next; up down; single multiple|many
in|into out; from to|into|onto by
"""

# Words that stand in for each other in notes on software.
_SYNONYMS = """
try attempt retry; store save persist keep hold live reside; use employ rely; call invoke; run execute perform
delete remove drop erase purge strip; create make build construct generate produce; return yield give provide; get fetch
 retrieve load read; check verify validate ensure; show display render print; send post emit dispatch transmit
start begin launch; stop halt terminate end; raise throw; error exception failure; need require must; allow permit let
reject refuse deny; contain include hold have; change modify update alter edit; folder directory dir
config configuration setting; define declare specify set; handle process manage; happen occur; choose pick select
function method routine; argument parameter; app application; db database; repo repository; doc documentation
each every all per; big large; fast quick; main primary; expire lapse; convert transform turn; expose offer
release free; find locate; fix repair; bug defect; log record write; clear flush wipe; via through using
job task; total overall; remain stay; prefer favor favour; name call; should ought; because since; limit cap maximum
with using via; rely depend; use access rely; rather instead over; write save
"""


def _stemmed(table: str) -> list[list[list[str]]]:
    """A line that starts with a space continues the row above."""
    return [[[stem(word) for word in cell.split("|")] for cell in row] for row in _rows(table.replace("\n ", " "))]


def _choices() -> dict[str, frozenset[tuple[int, int]]]:
    found: dict[str, frozenset[tuple[int, int]]] = {}
    for number, row in enumerate(_stemmed(_ALTERNATIVES)):
        for choice, spellings in enumerate(row):
            for word in spellings:
                found[word] = found.get(word, frozenset()) | {(number, choice)}
    return found


def _senses() -> dict[str, frozenset[object]]:
    found: dict[str, frozenset[object]] = dict(CHOICES)
    for number, row in enumerate(_stemmed(_SYNONYMS)):
        for (word,) in row:
            found[word] = found.get(word, frozenset()) | {number}
    return found


# A stem's (row, alternative) pairs.
CHOICES = _choices()
# Stems that share a sense can mean the same.
SENSES = _senses()
NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "de", "non", "anti")
