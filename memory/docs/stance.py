"""Whether a statement says that what it names is there. It may call it gone, planned, forbidden or an example."""

import re

from moorline.memory.docs.references import Reference
from moorline.memory.docs.statements import Form, without_code
from moorline.results.docs import ReferenceKind


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/-])(?:{pattern})(?![\w/-])", re.IGNORECASE)


# These patterns see each code span as one backtick.
_LISTED = r"(?:`[, /]*(?:or |and )?)*"
_TAKEN_AWAY = r"(?:removed|deleted|dropped|renamed|moved|replaced|retired|superseded|deprecated|obsolete|gone)"
_DISOWNED_BEFORE = _words(
    r"(?:(?:not|never|\w+n['’]t|longer) (?:use|call|import|add|reference|re-?introduce)s?|avoid|instead of|rather than"
    r"|, not|replaces|creates?|old|older|legacy|former(?:ly)?|previously|deprecated|obsolete"
    r"|the (?:removed|deleted|retired))"
    rf"\W*(?:\w+ ){{0,2}}\W*{_LISTED}$"
)
_DISOWNED_AFTER = re.compile(
    rf"[`*, /]*(?:or |and )?{_LISTED} ?(?:\w+ )?(?:(?:is|are|was|were|been|be) (?:now |being )?{_TAKEN_AWAY}"
    rf"(?! (?:by|when|after|on)\b)|[(:—–-] ?(?:{_TAKEN_AWAY}|legacy)|(?:is |are )?no longer)",
    re.IGNORECASE,
)
_GONE = _words(
    rf"(?:was|were|been|is|are|now|be|got|and|the) (?:\w+ )?{_TAKEN_AWAY}|{_TAKEN_AWAY}(?= ?[:)|*]|$)"
    rf"|(?:{_TAKEN_AWAY}|extracted|migrated|ported|split) (?:in|from|by|to|with|`)|replaces|supersedes"
    r"|no longer|any ?more|former(?:ly)?|previously|originally|used to be|old|older|legacy|historical(?:ly)?"
    r"|(?:does not|doesn't|do not|don't|never) exist(?:ed)?|was `|there is no|re-?introduce|(?:bring|brought) back"
)
_GONE_SECTION = _words(
    r"removed|deleted|deprecated|obsolete|historical|changelog|breaking|migrat(?:ion|ing) (?:from|guide|notes)"
    r"|upgrading|renamed|superseded|(?:version|change|release) history"
)
_UNREAL = _words(
    r"will|would|could|might|planned|plan to|proposed|future|todo|not yet|upcoming|eventually|consider|deliberately"
    r"|optional(?:ly)?|if (?:present|needed|any|it exists|available)|out of scope|instead of|rather than|prefer"
    r"|your|upstream|external|third-party|naming|conventions?|prefix|suffix"
    r"|(?:that|other|another|their|sibling|separate) repo(?:sitory)?"
)
# What these are said of is a file that need not be committed. A function may well do any of them.
_MADE = _words(
    r"create[sd]?|creating|generate[sd]?|generating|writes|written|produce[sd]?|outputs?|emit(?:s|ted)?|saved?|saves"
    r"|download(?:s|ed)|copied|installed|(?:git-?)?ignored|untracked|artifacts?|named?"
)
_EXAMPLE = r"e\.g|eg|ex|for (?:example|instance)|examples?|such as|like|say|suppose|imagine"
_UNREAL_BEFORE = _words(
    rf"{_EXAMPLE}|not|no|never|\w+n['’]t|avoid|without|unlike|vs|nor|new|if|❌|generated"
    r"|(?:add|create|define|implement|name[ds]?|called|an?|over|\w+['’]s)(?= `?$)"
)
_ANOTHER_PROGRAMS = re.compile(
    r"`\W*(?:mcp )?(?:tool|crate|package|library|gem|header|event|callback)s?\b", re.IGNORECASE
)
_UNREAL_SECTION = _words(
    r"examples?|future|planned|roadmap|todo|proposed|proposal|ideas|next steps|naming|conventions?|style|tutorial"
    r"|adding|creating|add|create|new|avoid|don['’]t|never|not|bad|wrong|anti-?patterns?|your"
)
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(?:foo|bar|baz|qux|my|your|some|xxx?|xyz|yyy|abc|acme|example|sample|specific|path/to|new)(?![a-z])"
    r"|(?:Foo|Bar|Baz|My|Your|Some|Xxx|Xyz|Example|Sample)(?![a-z])"
    r"|(?<![A-Z])(?:FOO|MY|YOUR|ENV_VAR|VAR_NAME|NAME(?=[./])|X{1,4}|N{2,}|YYYY)(?![A-Za-z])"
    r"|(?:[fF]eature|[mM]odule|[cC]omponent|[pP]ackage|file|[sS]ervice|provider|project|tool|[tT]est|method|[cC]lass)"
    r"[-_]?[nN]ame"
)
# The words above are English, so a doubt in another script would go unread.
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]{2}")
_IS_EXAMPLE = _words(_EXAMPLE)
# Words further from a reference than this are taken to be about something else.
_REACH = 120
# Code spans do not count towards that.
_SCANNED = 1000


def is_disowned(reference: Reference) -> bool:
    """Whether the words next to it call it gone, not to be used, or the reader's to make."""
    before, after = _surroundings(reference)
    if _DISOWNED_BEFORE.search(before.removesuffix("`")) or _DISOWNED_AFTER.match(after) or before.count("~~") % 2:
        return True
    return bool(_GONE_SECTION.search(_setting(reference)))


def is_example(reference: Reference) -> bool:
    before, _ = _surroundings(reference)
    return bool(_PLACEHOLDER.search(reference.name) or _IS_EXAMPLE.search(before))


def is_asserted(reference: Reference) -> bool:
    """Whether the words round it leave no doubt that it should be there today."""
    before, after = _surroundings(reference)
    if _OTHER_SCRIPT.search(before + after):
        return False
    if _PLACEHOLDER.search(reference.name) or _UNREAL_BEFORE.search(before) or _ANOTHER_PROGRAMS.match(after):
        return False
    # A comment above a command says what the command does.
    near = f"{before} {after}" if reference.statement.form in (Form.PROSE, Form.ROW) else after
    setting = _setting(reference)
    if reference.kind is ReferenceKind.PATH and _MADE.search(f"{near}\n{setting}"):
        return False
    lead = _prose(reference.statement.lead)
    return not (_GONE.search(f"{near}\n{lead}") or _UNREAL.search(near) or _UNREAL_SECTION.search(setting))


def _surroundings(reference: Reference) -> tuple[str, str]:
    statement, offset = reference.statement, reference.mention.offset
    end = offset + len(reference.written)
    if statement.form in (Form.PROSE, Form.ROW):
        prose = without_code(statement.text)
        sides = prose[max(offset - _SCANNED, 0) : offset], prose[end : end + _SCANNED]
        before, after = (re.sub(r"`+", "`", " ".join(side.split())) for side in sides)
        return before[-_REACH:], after[:_REACH]
    # In a fenced block the only prose is a comment, on the line or just above it.
    line_start = statement.text.rfind("\n", 0, offset)
    above = statement.text[statement.text.rfind("\n", 0, line_start) + 1 : line_start].strip() if line_start > 0 else ""
    note = re.search(r"(?:#|//|\(|←|<-).*", statement.text[end : end + _REACH].partition("\n")[0])
    return above[-_REACH:] + "." if above.startswith("#") else "", note[0] if note else ""


def _setting(reference: Reference) -> str:
    """The nearest headings, and what introduces the statement."""
    statement = reference.statement
    return _prose("\n".join([*statement.headings[-2:], statement.lead]))


def _prose(text: str) -> str:
    return re.sub(r"`+", "`", without_code(text))
