"""A language's rules, grammar and symbol query, each loaded on first use."""

import os
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any, cast

from tree_sitter import Language, Query

from moorline.grammars.detect import FOLDER
from moorline.grammars.rules import Rules

PACK = "tree_sitter_language_pack"
# These grammars come from packages of their own.
PACKAGES = {"csharp": "tree_sitter_c_sharp", "swift": "tree_sitter_swift", "yaml": "tree_sitter_yaml"}


@cache
def rules(language: str) -> Rules:
    return cast(Rules, import_module(f"moorline.grammars.{language}").RULES)


@cache
def grammar(language: str) -> Language:
    name, pack = rules(language).grammar, find_spec(PACK)
    if name in PACKAGES:
        return Language(import_module(PACKAGES[name]).language())
    # Importing the pack itself loads three other grammars, and takes longer than parsing most files.
    folders = [os.path.join(folder, "bindings") for folder in (pack and pack.submodule_search_locations) or ()]
    binding = PathFinder.find_spec(f"{PACK}.bindings.{name}", folders)
    if binding:
        with suppress(ImportError):
            return Language(module_from_spec(binding).language())
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, name))


def prove(language: str) -> None:
    """Load all that reading the language needs, so that a broken installation raises."""
    if rules(language).grammar:
        grammar(language)
        query(language)


@cache
def query(language: str) -> Query | None:
    """None for a language that offers only whole-file anchors."""
    texts = []
    for folder in rules(language).queries or (language,):
        path = os.path.join(FOLDER, folder, "symbols.scm")
        if os.path.exists(path):
            with open(path, encoding="utf-8") as file:
                texts.append(file.read())
    return Query(grammar(language), "\n".join(texts)) if texts else None
