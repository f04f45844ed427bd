"""The templates that the app and the report share, and how they spell numbers."""

from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from corpora.messages import Caution
from opinion.web import charts
from opinion.web.addresses import FILTERS
from opinion.web.wording import for_page

FOLDER = Path(__file__).parent / "templates"
CONTEXT = 220  # characters on each side of a passage, before a review is opened


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def parts(template: str, **values: Any) -> Any:
    """The shared macros, for Python to call."""
    return _environment().get_template(template).make_module(values)


def asset(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """With None for what is missing."""
    names = list(rows.columns)
    cells = rows.to_numpy(object, na_value=None)
    return [dict(zip(names, row, strict=True)) for row in cells]


def _signed(value: float, digits: int = 2) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def _percent(share: float) -> str:
    """With a decimal only below 10%, after rounding."""
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def _day(day: pd.Timestamp | str) -> str:
    day = pd.Timestamp(day)
    return f"{day.day} {day:%b %Y}"


def _around(text: str, passage: str | None) -> tuple[str, str, str]:
    """What comes before the passage, the passage, and what follows."""
    before, found, after = text.partition(passage or "\0")
    return (before, found, after) if found else ("", "", text)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "signed": _signed,
        "percent": _percent,
        "number": "{:,}".format,
        "day": _day,
        "around": _around,
        "worded": for_page,
    }
    environment.tests |= {"caution": lambda notice: isinstance(notice, Caution)}
    environment.globals |= {"charts": charts, "CONTEXT": CONTEXT, "FILTERS": FILTERS}
    return environment
