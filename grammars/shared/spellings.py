"""Names as a language's users write them, turned into the paths that symbols have."""

import re

from moorline.grammars.rules import Respell

_PACKAGE = re.compile(rb"^[ \t]*(?:<\?php\s+)?(?:package|namespace)[ \t]+([\w.\\]+)[ \t]*(?:;|//|$)", re.MULTILINE)


def replacing(pattern: str, replacement: str = "") -> Respell:
    return lambda written, source: re.sub(pattern, replacement, written)


def without_package(written: str, source: bytes) -> str:
    """`com.example.Account` is `Account` in a file of that package."""
    found = _PACKAGE.search(source)
    return written.removeprefix(found[1].decode().replace("\\", ".") + ".") if found else written


def _angles(depth: int) -> str:
    nested = "|" + _angles(depth - 1) if depth else ""
    return f"<(?:->|[^<>]{nested})*+>"


without_signature = replacing(r"(?<=[^\s.:#])\s*\((?:[^()]|\([^()]*\))*\)(?:\s*(?:->|:).*|(?:\s*(?:\w+|&&?))*)$")
without_type_arguments = replacing(r"(?:::)?" + _angles(4) + r"(?=\.|::|#|$)")
