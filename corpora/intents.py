"""The bundled codebook of intents: asking for something, leaving, and reporting harm."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

Intent = Literal["request", "leaving", "danger"]
INTENTS: tuple[str, ...] = get_args(Intent)


class Entry(NamedTuple):
    intent: str
    name: str
    stricter: float  # added to its threshold
    description: str
    examples: tuple[str, ...]


class Bundled(NamedTuple):
    entries: list[Entry]
    others: tuple[str, ...]  # passages that have no intent


@cache
def bundled() -> Bundled:
    saved = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    entries = [Entry(**one | {"examples": _parts(one["examples"])}) for one in saved["entries"]]
    return Bundled(entries, _parts(saved["others"]))


def _parts(text: str) -> tuple[str, ...]:
    return tuple(one.strip() for line in text.strip().splitlines() for one in line.split("|"))
