"""A brief's lines, and their text as a page."""

import re
from dataclasses import dataclass
from math import nan

import pandas as pd

from corpora.output import printable
from opinion.answers.themes.measures import ASSOCIATION

HEADINGS = {
    "measure": "Where it stands",
    "explains": "What explains the change",
    "new": "New or growing",
    "stopped": "Stopped or fading",
    "unchanged": "New or stopped",
    "fix": "What to fix first",
    "overall_fix": "What to fix first, by all the reviews",
    "product": "Which stand out",
    "danger": "Reports of harm",
}
# Marks that Markdown would act on, and those that would make a link of a bare address.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|:(?=//)|(?<=www)\.|^[#+-]|(?<=^\d)[.)]")


@dataclass(frozen=True)
class Line:
    section: str
    name: str
    value: float
    before: float
    reviews: int
    sentence: str
    theme_id: str | None = None
    low: float = nan
    high: float = nan
    changed: bool = False  # beyond what chance explains
    product_id: str | None = None
    quote: str | None = None
    review_id: str | None = None


def as_rows(lines: list[Line]) -> pd.DataFrame:
    rows = pd.DataFrame(lines)
    rows.insert(rows.columns.get_loc("sentence"), "theme_id", rows.pop("theme_id"))
    return rows.astype(dict.fromkeys(("theme_id", "product_id", "quote", "review_id"), "str"))


def page(title: str, rows: pd.DataFrame, markdown: bool) -> str:
    """As Markdown, or as plain text. Users' text stays text in both."""

    def text(own: str) -> str:
        own = " ".join(printable(own).split())
        return _MARKUP.sub(r"\\\g<0>", own) if markdown else own

    def marked(mark: str, own: str) -> str:
        return f"{mark} {own}" if markdown else own

    def item(row: Line) -> str:
        bullet = f"- {text(row.sentence)}"
        if not isinstance(row.quote, str):
            return bullet
        quote = f'"{text(row.quote)}" ({text(str(row.review_id))})'
        return f"{bullet}\n  {marked('>', quote)}"

    paragraphs = [marked("#", text(title))]
    for section, own in rows.groupby("section", sort=False):
        paragraphs += [marked("##", HEADINGS[section]), "\n".join(map(item, own.itertuples()))]
    gains = rows["section"].str.endswith("fix") & rows["low"].notna()
    if gains.any() or rows["section"].eq("explains").any():
        paragraphs.append(ASSOCIATION)
    return "\n\n".join(paragraphs) + "\n"
