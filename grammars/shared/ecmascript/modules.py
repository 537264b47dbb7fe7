"""The file that a module's name stands for: by a relative path, a path alias, or a package of the workspace."""

import re
from collections.abc import Iterator
from posixpath import join, normpath, splitext
from typing import Any, NamedTuple

from moorline.base.errors import InputError
from moorline.base.reading import parse_json
from moorline.grammars.references import Chain, Files, Place, folder_of, folders_round
from moorline.grammars.shared.ecmascript.names import DEFAULT

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_SETTINGS = ("tsconfig.json", "tsconfig.app.json", "jsconfig.json", "tsconfig.base.json")
_MOST_EXTENDED = 8
_LISTED_FOLDER = re.compile(r"""^\s*-\s*["']?([\w./*-]+)""", re.MULTILINE)


class _Alias(NamedTuple):
    """A `*` in the pattern stands for the same text in each target, which is a path from the root."""

    pattern: str
    targets: list[str]
    settings_file: str


def locate(files: Files, importer: str, module: str, chain: Chain) -> Iterator[Place]:
    if place := files.once(_find, folder_of(importer), module):
        yield place._replace(chain=chain or DEFAULT)


def _find(files: Files, folder: str, module: str) -> Place | None:
    if module.startswith("."):
        file = _file(files, join(folder, module))
        return Place(file, ()) if file else None
    for above in folders_round(join(folder, "_")):
        for alias in files.once(_aliases, above):
            prefix, star, suffix = alias.pattern.partition("*")
            if not (module.startswith(prefix) and module.endswith(suffix) if star else module == prefix):
                continue
            matched = module.removeprefix(prefix).removesuffix(suffix)
            for target in alias.targets:
                if file := _file(files, target.replace("*", matched)):
                    return Place(file, (), (alias.settings_file,) if alias.settings_file else ())
    return None


def _file(files: Files, path: str) -> str | None:
    path = normpath(path)
    stem, suffix = splitext(path)
    # TypeScript is imported by the name that it will be compiled to.
    candidates = [path, *((stem if suffix in _SUFFIXES else path) + ending for ending in _SUFFIXES)]
    candidates += [normpath(f"{path}/index{ending}") for ending in _SUFFIXES]
    listed = (file for file in candidates if file.rpartition("/")[2] in files.names(folder_of(file)))
    return next(filter(files.has, listed), None)


def _aliases(files: Files, folder: str) -> list[_Alias]:
    """Those that the settings in one folder give, in the order to try them."""
    aliases = []
    for name in _SETTINGS:
        if name in files.names(folder):
            aliases += _compiler_aliases(files, join(folder, name))
    if "package.json" in files.names(folder):
        aliases += _package_aliases(files, folder)
    return aliases


def _compiler_aliases(files: Files, file: str) -> list[_Alias]:
    # Each option comes from the nearest file that sets it.
    options: dict[str, tuple[Any, str]] = {}
    for source in _extended(files, file):
        for option, value in _object(files.once(_json, source).get("compilerOptions")).items():
            options.setdefault(option, (value, source))
    paths, paths_file = options.get("paths", ({}, file))
    base_url, base_file = options.get("baseUrl", (".", paths_file))
    base = join(folder_of(base_file), str(base_url))
    aliases = [
        _Alias(pattern, [join(base, target) for target in _strings(targets)], paths_file)
        for pattern, targets in _object(paths).items()
    ]
    aliases.sort(key=lambda alias: -len(alias.pattern.partition("*")[0]))
    return [*aliases, _Alias("*", [join(base, "*")], base_file)] if "baseUrl" in options else aliases


def _extended(files: Files, file: str) -> list[str]:
    lineage = [file]
    for source in lineage:
        for name in reversed(_strings(files.once(_json, source).get("extends"))):
            if len(lineage) < _MOST_EXTENDED:
                lineage.append(normpath(join(folder_of(source), name.removesuffix(".json") + ".json")))
    return lineage


def _package_aliases(files: Files, folder: str) -> Iterator[_Alias]:
    """A package's own `#names`, and the packages of the workspace that it heads."""
    manifest = files.once(_json, join(folder, "package.json"))
    for pattern, targets in _object(manifest.get("imports")).items():
        yield _Alias(pattern, [join(folder, target) for target in _strings(targets)], "")
    patterns = _strings(manifest.get("workspaces"))
    patterns += _LISTED_FOLDER.findall(files.text(join(folder, "pnpm-workspace.yaml")))
    for pattern in patterns:
        parent = normpath(join(folder, pattern.partition("*")[0]))
        for package in [join(parent, name) for name in files.names(parent)] if "*" in pattern else [parent]:
            member = files.once(_json, join(package, "package.json"))
            if isinstance(name := member.get("name"), str):
                # What the manifest names is often built, and not in git, so the customary sources come first.
                entries = ["src/index", "index", *_strings(member.get("main")), *_strings(member.get("exports"))]
                yield _Alias(name, [join(package, entry) for entry in entries], "")
                yield _Alias(f"{name}/*", [join(package, "src/*"), join(package, "*")], "")


def _json(files: Files, file: str) -> dict[str, Any]:
    try:
        return _object(parse_json(files.text(file), file))
    except InputError:
        return {}


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    """Every string in a value, which these formats let be one, a list, or a table of conditions."""
    if isinstance(value, (list, dict)):
        return [text for inner in (value.values() if isinstance(value, dict) else value) for text in _strings(inner)]
    return [value] if isinstance(value, str) else []
