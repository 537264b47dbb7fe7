"""Secrets that are known by the name that they stand with.

A value that is plainly given to the name goes even if it is a mere word. Since no list of syntaxes is complete, a
random value goes too if it is anywhere in the name's statement.
"""

import re
from collections.abc import Iterator

from moorline.base.redact import values
from moorline.base.redact.names import Name, Strength, names_in, words_of
from moorline.base.redact.values import Stretch, compiled

_QUOTED = (
    r"(?:[bruL@]|r#)?(?P<quote>\"{3}|'{3}|\\?[\"']|`(?=[^\s`]+`))(?:(?<=\"\"\"|''')\n[ \t]*)?"
    r"(?P<quoted>(?:(?!(?P=quote))(?:[^\\\n]|\\.)){1,500}+)(?:\n[ \t]*(?=\"\"\"|'''))?(?P=quote)"
)
_BARE = r"(?P<bare>[^\s\"'`,;&()\[\]{}<>]{1,500}+)(?![(\[{]|<(?!/))"
_CLOSED = r"(?:\\?[\"'`\]]){0,2}"
# ": str | None", " string" or "[]".
_TYPE = r"(?:[?!]?: ?[&\w][\w &'|\[\]<>.?]{0,60}?| +(?:\[\]byte|[Aa]s String|string|String|str)|\[\w{0,20}\])?"
_GIVEN = r"[ \t]{0,40}(?::=|=>|<-|(?:\?\??|\|\|)?=(?!=)|:(?![:-]))[ \t]{0,40}"
# "String::from(" or "[]byte(", but no call that looks the secret up by its name.
_WRAPPER = r"\[\]byte|(?:\w+(?:::|\.))?(?:Some|String|Secret\w*|Buffer|bytes|str)(?:(?:::|\.)(?:from|new|of))?"
_WRAPPED = rf"(?:(?:new )?(?:{_WRAPPER})?\(\s{{0,80}}){{0,3}}"
# Not a docstring, after a signature that ends in a type such as PrivateKey.
_NEXT_LINE = r"(?:\\?\n[ \t]{1,80}+(?!\"{3}|'{3}))?"
_OTHERWISE = r"(?:\|\||\?\?|\?:|\bor\b|\belse\b|\bdefault\w{0,5} ?[=:(]?|(?:unwrap_or|[oO]rElse)\w{0,5}\((?:\|_?\|)?)"
_VALUE_OF_PAIR = r"[\"']?,?\s{1,80}(?:(?:type|description)\b[^\n]{0,200}\s{1,80}){0,2}[\"']?(?i:value|default)"

# What may follow a name.
_ASSIGNED = (
    rf"{_CLOSED}{_TYPE}{_GIVEN}{_NEXT_LINE}{_WRAPPED}{_QUOTED}",
    rf"{_CLOSED}(?:: ?(?:str|string|String))?{_GIVEN}(?:[|>][-+]?\n[ \t]{{1,80}})?{_BARE}",
    r"[\"']?>\s{0,80}(?:<value>)?(?P<quoted>[^<>\s]{1,500}+)\s{0,80}</",
    # A name and a value as two fields of one record, or Terraform's variable with its default.
    rf"(?:\" \{{)?{_VALUE_OF_PAIR}[\"']?{_GIVEN}(?:{_QUOTED}|{_BARE})",
    # What an expression falls back on.
    rf"(?:(?:[\"'][\]),]|{_GIVEN})[^\n;#]{{0,120}}?)?\s{{0,80}}{_OTHERWISE}\s{{0,80}}{_WRAPPED}{_QUOTED}",
)
# What may follow a name, if this stands before it.
_INTRODUCED = {
    r"#define[ \t]+$": rf"[ \t]+{_QUOTED}",
    r"\$\{[\w.]*$": r":?[-=]?(?<=[-=:])(?!\?)(?P<quoted>[^\s{}\"']{1,500}+)\}",
    r"(?i:env\w*|environ\.\w+|fetch|config|define|property|put|setdefault)\(\s*[\"'][\w.]*$": rf"[\"'],\s*{_QUOTED}",
    r"(?m:^ENV +)$": rf" +(?:{_QUOTED}|{_BARE})",
    r"(?i:\b(?:user|role|login) [^\n]*|with )$": r" '(?P<quoted>[^\s']{1,500})'",
}
_OPTION = rf" (?!-)(?:{_QUOTED}|{_BARE})"
_ARGUMENT = rf"\(\s{{0,80}}{_WRAPPED}{_QUOTED}"
_COMPARED = rf"{_CLOSED}(?: ?[!=]==? ?|\.equals\(){_QUOTED}"
_SAID = rf"`? (?:is|was|(?:is set|defaults) to) `?(?:{_QUOTED}|{_BARE})"
# As in an environment file, where nothing but the line's end ends a value.
_REST_OF_LINE = r"(?m:=(?P<bare>[^\s\"'`$<({\[][^\s\"'`]{5,500}+)(?<![,;)])$)"

# A command's output, an interpolation, the code between two strings, or the version of a package.
_NOT_A_LITERAL = r"\$\(|#\{|\)[.;, ]|, |[~^]?\d{1,2}(?:\.\d{1,3}){1,2}$"

_CREDENTIALS = ("token", "pass", "pwd", "credential", "credentials")

_REACH = 200
# A statement goes on past a line that ends in an operator or a bracket, or before one that starts with an operator.
_STATEMENT = r"(?:[^\n]|(?<=[=(\[|?+\\])\n|(?<=[\"'],)\n(?=[ \t]*[\"'][^\n\"']*[\"'],?\s*\))|\n(?=[ \t]*[|?.+]))*"
_RUN = r"(?<![\w+/.-])[\w+/][\w+/!@#$%^*~.-]{9,}+={0,2}"


def named_secrets(text: str, lowered: str, doubtful: bool) -> Iterator[Stretch]:
    """With `doubtful`, also the values that read as prose or as names, which the first release took for secrets."""
    for name in names_in(text, lowered):
        before = text[max(name.start - _REACH, 0) : name.start]
        for found, strength in _bindings(text, name, before):
            stretch = _value_of(found)
            if _is_secret(found, name, strength, before, doubtful):
                yield stretch
        if name.strength > Strength.FAINT:
            yield from _random_values_near(text, name, before)


def _bindings(text: str, name: Name, before: str) -> Iterator[tuple[re.Match[str], Strength]]:
    """Each value that is given to the name, with how surely that makes it a secret."""
    weakened = min(name.strength, Strength.WEAK)
    patterns = [(_SAID, weakened)]
    # In prose a name is followed by a space and a word, and then few of the patterns can match.
    if not compiled(r" (?![Aa]s |[Ss]tr|[Vv]alue)[A-Za-z]|[.,] |\.?$").match(text, name.end) or "ENV" in before:
        patterns += [(pattern, name.strength) for pattern in _ASSIGNED]
        patterns += [(pattern, name.strength) for pattern in _introduced(text, name, before)]
        patterns += [(_COMPARED, weakened), (_ARGUMENT, _strength_of_call(name, before))]
    if name.text.startswith("-"):
        patterns.append((_OPTION, weakened))
    if name.text.isupper():
        patterns.append((_REST_OF_LINE, weakened))
    for pattern, strength in patterns:
        if found := compiled(pattern).match(text, name.end):
            yield found, strength


def _introduced(text: str, name: Name, before: str) -> Iterator[str]:
    """What follows is tried first, since that takes one match and what goes before takes a search."""
    for lead, after in _INTRODUCED.items():
        if compiled(after).match(text, name.end) and compiled(lead).search(before):
            yield after


def _strength_of_call(name: Name, before: str) -> Strength:
    """A setter or a builder is given the secret. Any other call is more likely given its name, or a prompt."""
    verb, *rest = words_of(name.text)
    if verb in ("set", "with"):
        return name.strength
    is_builder = before.endswith(".") and (not rest or verb in ("api", "access", "auth", "bearer", "client", "secret"))
    return min(name.strength, Strength.WEAK if is_builder else Strength.FAINT)


def _value_of(found: re.Match[str]) -> Stretch:
    if found.groupdict().get("quoted"):
        return found.span("quoted")
    # The full stop of a sentence is not part of the password.
    return found.start("bare"), found.start("bare") + len(found["bare"].rstrip("."))


def _is_secret(found: re.Match[str], name: Name, strength: Strength, before: str, doubtful: bool) -> bool:
    start, end = _value_of(found)
    value = found.string[start:end]
    if values.is_placeholder(value):
        return False
    if strength is Strength.FAINT:
        return len(value) >= 16 and " " not in value and values.is_random(value) and not _is_an_id(name, value)
    if found.groupdict().get("quoted"):
        return _is_quoted_secret(value, name, strength, doubtful)
    return _is_bare_secret(found, value, name, strength, before, doubtful)


def _is_an_id(name: Name, value: str) -> bool:
    """The key of a cache, a row or a list's item is often a hash or a UUID."""
    words = words_of(name.text)
    is_plain = len(words) == 1 or words[-2] in ("cache", "primary", "idempotency", "partition", "object", "row")
    return is_plain and values.is_hexadecimal(value) and "salt" not in words


def _is_quoted_secret(value: str, name: Name, strength: Strength, doubtful: bool) -> bool:
    if compiled(_NOT_A_LITERAL).match(value) and not doubtful:
        return False
    if strength is Strength.STRONG:
        return doubtful or not _is_about(value, name)
    if len(value) < 6 or " " in value or not values.is_mixed(value):
        return False
    is_a_place = value.startswith("/") or "://" in value
    return (doubtful and not value.startswith("/")) or not (is_a_place or values.is_terms(value))


def _is_about(value: str, name: Name) -> bool:
    """Whether the string is a label or a message, or only spells the name again, as a constant for a field does."""
    said, called = words_of(value), words_of(name.text)
    if said == called and not name.text.islower():
        return True
    is_a_sentence = " " in value.strip() and value[0].isupper()
    return (is_a_sentence or value.istitle()) and called[-1] in said and not values.is_mixed(value)


def _is_bare_secret(
    found: re.Match[str], value: str, name: Name, strength: Strength, before: str, doubtful: bool
) -> bool:
    """Unquoted, it may as well be a variable, a type or the next word of a sentence."""
    if len(value) < 6 or values.is_code(value):
        return False
    between = found.string[name.end : found.start("bare")]
    ends_line = compiled(r"[ \t]*(?:#[^\n]*)?(?:\n|$)").match(found.string, found.end()) is not None
    is_a_line = ends_line and compiled(r"(?m:^)[ \t-]*(?:(?:name|key): )?[\w.]*\Z").search(before) is not None
    is_a_setting = is_a_line and (between == "=" or ":" in between) and not found["bare"].endswith(".")
    if values.is_mixed(value):
        if name.text.lower().endswith("token") and len(value) < 12:
            return False
        return doubtful or (is_a_setting and strength is Strength.STRONG) or not _reads_as_words(value, between)
    return _is_plain_word_secret(value, name, strength, is_a_setting, between)


def _reads_as_words(value: str, between: str) -> bool:
    is_a_variable = between != "=" and "=" in between and compiled(r"[a-z_]+(?:[A-Z_][a-z]+)+\d{0,3}").fullmatch(value)
    return bool(is_a_variable) or values.is_terms(value) or "://" in value


def _is_plain_word_secret(value: str, name: Name, strength: Strength, is_a_setting: bool, between: str) -> bool:
    last_word = words_of(name.text)[-1]
    if values.is_random(value) and len(value) >= 12:
        return True
    if name.text.isupper() and between == "=":
        is_the_secret = strength is Strength.STRONG or last_word in _CREDENTIALS
        return is_the_secret and "_" not in value
    is_password = last_word.startswith(("pass", "pwd"))
    if value.isdigit():
        return is_password
    is_a_word = len(value) >= 8 and value.replace("-", "").isalpha() and value.islower()
    return is_password and is_a_setting and is_a_word and ":" in between and last_word not in value


def _random_values_near(text: str, name: Name, before: str) -> Iterator[Stretch]:
    lines_before = before.rsplit("\n", 2)
    start = name.start - len(lines_before[-1])
    # The value of a pair may come before its name.
    if len(lines_before) > 1 and compiled(r"(?i)\W*value\W").match(lines_before[-2]) and "name" in lines_before[-1]:
        start -= len(lines_before[-2]) + 1
    statement = compiled(_STATEMENT).match(text, name.end, name.end + _REACH)
    end = statement.end() if statement else name.end
    for run in compiled(_RUN).finditer(text, start, end + _REACH * 10):
        if run.start() >= end:
            break
        value = run[0].rstrip(".")
        is_the_name = run.start() < name.end and name.start < run.end()
        if not is_the_name and _stands_out(value):
            yield run.start(), run.start() + len(value)


def _stands_out(value: str) -> bool:
    """Hashes, paths and identifiers are near the word "token" every day."""
    in_words = sum(map(len, compiled("[A-Z]?[a-z]{4,}").findall(value)))
    if not values.is_random(value) or values.is_code(value) or value.startswith("//") or in_words > 0.6 * len(value):
        return False
    has_hash = any(map(values.is_hexadecimal, compiled("[A-Za-z0-9]{7,}").findall(value)))
    return not has_hash and (values.is_mixed(value) or len(value) >= 16)
