"""Secrets that are known by their own shape, wherever they stand."""

from collections.abc import Iterator

from moorline.base.redact.values import Stretch, compiled, is_hexadecimal, is_placeholder, is_random

# Not \b, which finds no boundary after an underscore or a Chinese character.
_START = "(?<![A-Za-z0-9])"
# A token is a word of this length or more. Only those are searched, which keeps bulk writes fast.
_LONG_WORD = "w" * 15 + "+"
# Spelled in two letters, a text is searched for long words ten times as fast.
_SPELLING = b"".join(b"w" if bytes([byte]).isalnum() or byte in b"_.~+/=:-" else b" " for byte in range(256))

# Each pattern runs only if its lower-case clue is in the text.
_SETTINGS = {
    "private key": r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----)[\s\S]){0,20000}+-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"|(?:(?:\s|\\n)++[A-Za-z0-9+/=]{16,}+)++))",
    "://": r"://[^\s/:@'\"]{0,200}+:(?!\d+[?#])(?P<secret>[^\s/'\"]{1,300})@",
    "@tcp(": r"\w:(?P<secret>[^\s/:'\"]{1,300})@tcp\(",
    "hooks.slack.com": r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[A-Za-z0-9/]{20,})",
    "/api/webhooks/": r"/api/webhooks/\d+/(?P<secret>[\w-]{30,})",
    "bearer ": r"\b[Bb]earer (?P<secret>(?=[\w.~+/-]{0,200}?\d)[\w.~+/-]{20,}+=*)",
    "basic ": r"(?i:authorization)\W{1,6}Basic (?P<secret>[A-Za-z0-9+/]{12,}+=*)",
    "curl ": r"curl [^\n]{0,200}?(?<!\S)(?:-u|--user)[ =]?[\"']?[^\s:'\"]{1,100}:(?P<secret>[^\s'\"]{1,300})",
    "mysql": r"mysql\w{0,8} [^\n|;]{0,200}?(?<!\S)-p[\"']?(?P<secret>[^\s'\"`]{4,300})",
    "identified ": r"(?i:identified (?:with \w+ )?by) ['\"]?"
    r"(?P<secret>(?<=['\"])[^'\"\n]{1,300}(?=['\"])|\w*\d\w*(?=;))",
}
# Tokens that `_PREFIXED` would miss: the short, the hexadecimal, and those with nothing after their prefix.
_PROVIDERS = (
    r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}|gl(?:pat|dt|rt|ptt|ft|soat|cbt|imt|oas|agent)-[\w-]{20,}",
    r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}",
    r"(?<!-)sk-(?:(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,})",
    r"(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{16,}",
    r"AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}",
    r"npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z0-9]{30,}|SG\.[\w-]{20,}\.[\w-]{20,}",
    r"(?:do[opr]_v1_|shp(?:at|ca|pa|ss)_|dapi|rubygems_|pul-|sbp_|sntryu_|xkeysib-|PMAK-|key-|SK|sgp_)[a-fA-F0-9]{24,}[\w-]*",
    r"(?:AGE-SECRET-KEY-1|AKCp|ATATT3|ATBB|LTAI|NRAK-|dckr_pat_|sq0(?:atp|csp)-|hv[sb]\.|dp\.(?:pt|st)\.)[\w=-]{20,}",
    r"(?:glc_|ops_)eyJ[\w+/=-]{30,}|dt0c01\.\w{24}\.\w{64}|pat\w{14}\.[a-f0-9]{64}|\w{14}\.atlasv1\.[\w=-]{60,}",
    r"(?:ABSK|EAA[A-Z]|EZ[AT]K|eyJrIjoi|sha256~)[\w+/=-]{40,}|[\w~.]{3}\dQ~[\w~.-]{31,34}",
    r"\d{8,10}:AA[\w-]{32,}",
    r"(?<!-)eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
)
_PROVIDER = _START + f"(?P<secret>{'|'.join(_PROVIDERS)})"
# Most providers issue a short prefix and a long random body. The ids of their objects are shorter.
_PREFIXED = (
    r"(?<![A-Za-z0-9+/_.-])(?P<prefix>(?:[A-Za-z][A-Za-z0-9]{0,11}[_-]){1,3})(?P<body>[A-Za-z0-9]{12}[\w-]{20,}+)"
)
_SHORTEST_PREFIXED = 34
_PUBLIC_PREFIX = r"(?i)(?:sha\d*|md5|pk|pub|public|id|nonce)[_-]"


def shaped_secrets(text: str, lowered: str) -> Iterator[Stretch]:
    for clue, pattern in _SETTINGS.items():
        if clue in lowered:
            for found in compiled(pattern).finditer(text):
                if not is_placeholder(found["secret"]):
                    yield found.span("secret")
    spelled = text.encode("ascii", "replace").translate(_SPELLING).decode()
    for word in compiled(_LONG_WORD).finditer(spelled):
        at = word.start()
        for start, end in _tokens_in(text[at : word.end()]):
            yield at + start, at + end


def _tokens_in(word: str) -> list[Stretch]:
    tokens = [found.span("secret") for found in compiled(_PROVIDER).finditer(word)]
    for found in compiled(_PREFIXED).finditer(word) if len(word) >= _SHORTEST_PREFIXED else ():
        body = found["body"]
        if is_random(body) and not is_hexadecimal(body) and not compiled(_PUBLIC_PREFIX).match(found["prefix"]):
            tokens.append(found.span())
    return tokens
