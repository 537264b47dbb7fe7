"""English as programmers use it in a query. Applied to queries only, so changing it needs no new snapshot."""

from moorline.wording.terms import stem

# Words that frame a task. Claims seldom use them, so idf would take them for the rarest part of a query.
_FRAMING = """add after all already also another any back before change currently debug each even every find first fix
    get give help implement instead investigate keep know let like look make more need new now off one only other out
    over people put right same someone still support thing though through time today try understand up update use
    want way without work write"""

# Abbreviations, and names for one thing.
_SYNONYMS = """
config configuration settings preferences; db database; repo repository codebase; dir directory folder
env environment; app application; auth authentication login signin; signup registration; logout signout
org organization organisation tenant team; doc documentation readme; dependency dep library
param parameter argument arg; func function method; var variable; msg message; err error exception failure
id identifier; info information; init initialize initialise setup; dev development; prod production
spec specification; admin administrator; pkg package; lib library; k8s kubernetes; js javascript; ts typescript
postgres postgresql; regex regexp; i18n translation localization locale; a11y accessibility
perf performance latency speed; stats statistics metrics analytics; cli terminal shell console
ui interface frontend gui; backend server; ci pipeline; e2e integration; async asynchronous; dialog modal popup
dropdown picker selector switcher; sidebar rail drawer; header toolbar topbar; page screen view; button control
tooltip hint; chart graph plot; image picture photo thumbnail; icon glyph; theme style css; color colour
toast notification alert; menu navigation nav; mobile phone; browser web; url link route; refresh reload refetch
mock fake stub; retry attempt try; delete remove erase purge; save store persist; cancel abort stop
start launch boot startup; quit exit shutdown; create generate; fetch retrieve download; validate verify check
parse decode; serialize marshal encode; sort order; search lookup query; filter exclude; cache memoize
deploy release ship publish; install installer packaged; upgrade migrate; rollback revert undo; log logging trace
job task worker; schedule cron periodic; queue backlog; parallel concurrent; lock mutex; timeout deadline
expire expiry ttl; limit quota cap throttle; duplicate dedupe deduplicate; flaky intermittent transient; crash panic
hang freeze deadlock stuck; slow latency; bug defect; size dimensions bounds; field column attribute property
row record; user customer account; permission authorization access role; secret credential password; token jwt
email mail; payment billing charge; cart basket; price cost; encrypt cipher; hash digest checksum; flag toggle
plugin extension addon; hook callback listener; endpoint route handler; schema contract; timestamp datetime date
"""

FRAMING = frozenset(map(stem, _FRAMING.split()))


def _synonyms() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for row in _SYNONYMS.replace("\n", ";").split(";"):
        group = frozenset(map(stem, row.split()))
        for term in group:
            found[term] = found.get(term, frozenset()) | group - {term}
    return found


SYNONYMS = _synonyms()
