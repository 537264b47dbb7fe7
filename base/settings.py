"""`.moorline.toml`, as docs/settings.md describes it."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from moorline.base import limits
from moorline.base.errors import InputError, did_you_mean

FILE = ".moorline.toml"
Count = Annotated[int, Meta(ge=0, le=10**9)]


class BrokenAnchors(StrEnum):
    ALL = "all"
    ANY = "any"


class EmbedderName(StrEnum):
    ONNX = "onnx"
    SENTENCE_TRANSFORMERS = "sentence-transformers"
    NONE = "none"


class FreshnessSettings(Struct, frozen=True):
    broken_anchors: BrokenAnchors = BrokenAnchors.ALL
    search_budget_ms: Count = 2000


class StalenessSettings(Struct, frozen=True):
    inline_budget_ms: Count = 1000
    refuse_after_intersecting: Count | bool = 0
    strict: bool = False


class RetrievalSettings(Struct, frozen=True):
    embedder: EmbedderName = EmbedderName.ONNX
    model: str | None = None


class StoreSettings(Struct, frozen=True):
    lock_timeout_s: Annotated[float, Meta(ge=0, le=10**9)] = 120.0


class MaintenanceSettings(Struct, frozen=True):
    """None leaves a stage dormant."""

    daily_at: Annotated[str, Meta(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")] | None = None
    review_after_days: Count = 180
    episodic_decay_days: Annotated[int, Meta(ge=1, le=10**9)] = 30
    volatile_decay_days: Annotated[int, Meta(ge=1, le=10**9)] = 7
    demote_stale_after_days: Count | None = None
    retire_orphans_after_days: Count | None = None
    max_claims: Count | None = None


class DocsSettings(Struct, frozen=True):
    ignore_documents: tuple[str, ...] = ()
    ignore_references: tuple[str, ...] = ()


class Settings(Struct, frozen=True):
    freshness: FreshnessSettings = FreshnessSettings()
    staleness: StalenessSettings = StalenessSettings()
    retrieval: RetrievalSettings = RetrievalSettings()
    store: StoreSettings = StoreSettings()
    maintenance: MaintenanceSettings = MaintenanceSettings()
    docs: DocsSettings = DocsSettings()


_DEFAULTS = Settings()


def load_settings(root: Path) -> Settings:
    path = os.path.join(root, FILE)
    settings = _read(path) if os.path.isfile(path) else _DEFAULTS
    if name := os.environ.get("MOORLINE_EMBEDDER", "").strip():
        embedder = _choice(name, EmbedderName, "MOORLINE_EMBEDDER")
        retrieval = msgspec.structs.replace(settings.retrieval, embedder=embedder)
        return msgspec.structs.replace(settings, retrieval=retrieval)
    return settings


def _read(path: str) -> Settings:
    import tomllib

    from moorline.base.reading import read_text

    try:
        document = tomllib.loads(read_text(path, "settings file", limits.SETTINGS_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{FILE} is not valid TOML: {error}.") from None
    given: dict[str, dict[str, Any]] = {}
    problems: list[str] = []
    for section, table in document.items():
        for key, value in table.items() if isinstance(table, dict) else [("", table)]:
            try:
                given.setdefault(section, {})[key] = _setting(section, key, value)
            except InputError as error:
                problems += error.problems
    if problems:
        raise InputError(*problems)
    return msgspec.convert(given, Settings)


def _setting(section: str, key: str, value: object) -> object:
    name = f"{section}.{key}".rstrip(".")
    default = getattr(_DEFAULTS, section) if section in Settings.__struct_fields__ else None
    if default is None or key not in default.__struct_fields__:
        known = [f"{s}.{k}" for s in Settings.__struct_fields__ for k in getattr(_DEFAULTS, s).__struct_fields__]
        raise InputError(f'{FILE}: unknown setting "{name}".{did_you_mean(name, known)}')
    if isinstance(current := getattr(default, key), StrEnum):
        return _choice(str(value), type(current), f"{FILE}: {name}")
    try:
        return getattr(msgspec.convert({key: value}, type(default)), key)
    except msgspec.ValidationError as error:
        raise InputError(f"{FILE}: {name}: {str(error).partition(' - at ')[0]}.") from None


def _choice(value: str, choices: type[StrEnum], where: str) -> Any:
    try:
        return choices(value.strip().lower().replace("_", "-"))
    except ValueError:
        raise InputError(f'{where}: "{value}" is not one of {", ".join(choices)}.') from None
