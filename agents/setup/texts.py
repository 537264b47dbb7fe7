"""What agents are told."""

from pathlib import Path


def instructions() -> str:
    return _read("instructions.md")


def procedure() -> str:
    return _read("digest.md")


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
