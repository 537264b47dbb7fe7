"""Whether a statement says that what it names is there. It may call it gone, planned, forbidden or an example."""

import re

from moorline.memory.docs.references import Reference
from moorline.memory.docs.statements import Form, without_code


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/-])(?:{pattern})(?![\w/-])", re.IGNORECASE)


_GONE = _words(
    r"(?:was|were|been|is|are|now|be|got|and) (?:\w+ )?(?:removed|deleted|dropped|renamed|moved|replaced|retired|gone)"
    r"|(?:removed|deleted|dropped|renamed|moved|replaced|retired|extracted|migrated|ported|split)"
    r" (?:in|from|by|to|with|`+)"
    r"|(?:removed|deleted|retired|renamed|gone)(?= ?[:)|*]|$)|the (?:removed|deleted|retired)|replaces|superseded?s?"
    r"|no longer|any ?more|former(?:ly)?|previously|originally|used to be"
    r"|old|older|legacy|obsolete|deprecated|historical(?:ly)?"
    r"|(?:does not|doesn't|do not|don't|never) exist(?:ed)?|was `+|there is no|re-?introduce|(?:bring|brought) back"
)
_GONE_SECTION = _words(
    r"removed|deleted|deprecated|obsolete|history|historical|changelog|breaking|migrat(?:ion|ing) (?:from|guide|notes)"
    r"|upgrading|renamed|old|superseded"
)
_UNREAL = _words(
    r"will|would|could|might|planned|plan to|proposed|future|todo|not yet|upcoming|eventually|later|consider"
    r"|optional(?:ly)?|if (?:present|needed|any|it exists|available)|create[sd]?|creating|generate[sd]?|generating"
    r"|writes|written|produce[sd]?|outputs?|emit(?:s|ted)?|saved?|saves|download(?:s|ed)|copied|installed"
    r"|(?:git-?)?ignored|untracked|your|upstream|external|third-party|nam(?:e|ed|ing)|conventions?|prefix|suffix"
)
_UNREAL_BEFORE = _words(
    r"not|no|never|\w+n['’]t|avoid|without|instead of|rather than|over|unlike|vs|nor|new|add(?: an?)?(?= `)"
    r"|e\.g|eg|ex|for (?:example|instance)|examples?|such as|like|say|suppose|imagine|if|an?(?= `+$)|❌"
)
_UNREAL_SECTION = _words(
    r"examples?|future|planned|roadmap|todo|proposed|proposal|ideas|next steps|naming|conventions?|style|tutorial"
    r"|adding|creating|add|create|new|avoid|don['’]t|never|not|bad|wrong|anti-?patterns?|generated|generates|outputs?|your"
)
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(?:foo|bar|baz|qux|my|your|some|xxx?|xyz|yyy|abc|example|sample|path/to|new)(?![a-z])"
    r"|(?:Foo|Bar|Baz|My|Your|Some|Xxx|Xyz|Example|Sample)(?![a-z])|(?<![A-Z])(?:FOO|MY|YOUR|NAME(?=\.|/)|X{1,4}|N{2,}|YYYY)(?![A-Za-z])"
    r"|(?:feature|module|component|package|file|service|provider|project|tool|test|method|class)[-_]?[nN]ame"
)
# Words further from a reference than this are taken to be about something else.
_REACH = 120


def is_called_gone(reference: Reference) -> bool:
    before, after = _surroundings(reference)
    if _GONE.search(f"{before}`{after}") or before.count("~~") % 2:
        return True
    return bool(_GONE_SECTION.search(_setting(reference)) or _GONE.search(without_code(reference.statement.lead)))


def is_placeholder(reference: Reference) -> bool:
    return bool(_PLACEHOLDER.search(reference.name))


def is_asserted(reference: Reference) -> bool:
    """Whether the words round it leave no doubt that it should be there today."""
    before, after = _surroundings(reference)
    if is_placeholder(reference) or _UNREAL.search(f"{before}`{after}") or _UNREAL_BEFORE.search(before):
        return False
    return not _UNREAL_SECTION.search(_setting(reference))


def _surroundings(reference: Reference) -> tuple[str, str]:
    statement, offset = reference.statement, reference.mention.offset
    end = offset + len(reference.written)
    if statement.form in (Form.PROSE, Form.ROW):
        prose = without_code(statement.text)
        before, after = (re.sub(r"`+", "`", " ".join(part.split())) for part in (prose[:offset], prose[end:]))
        return before[-_REACH:], after[:_REACH]
    # In a fenced block the only prose is a comment, on the line or just above it.
    lines_before = statement.text[:offset].split("\n")
    above = lines_before[-2].strip() if len(lines_before) > 1 else ""
    rest = statement.text[end:].partition("\n")[0]
    note = re.search(r"(?:#|//|\(|←|<-).*", rest)
    return above if above.startswith("#") else "", note[0] if note else ""


def _setting(reference: Reference) -> str:
    """The nearest headings, and what introduces the statement."""
    statement = reference.statement
    return without_code("\n".join([*statement.headings[-2:], statement.lead]))
