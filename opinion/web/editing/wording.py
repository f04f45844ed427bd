"""The library's messages as the pages that edit give them: they name controls, and no parameter."""

from collections.abc import Mapping
from typing import TypedDict

from corpora.messages import Caution, Command, Message, Parameter

# Beside the roles, what else a column can be.
KEEP = "keep"
UNUSED = ""
# In the order of a column's menu.
ROLES = {
    UNUSED: "Not used",
    "text": "Review text",
    "title": "Review title",
    "pros": "What they liked",
    "cons": "What they disliked",
    "stars": "Rating",
    "nps": "NPS, from 0 to 10",
    "csat": "CSAT",
    "date": "Date",
    "product_id": "Product or branch",
    "product_title": "Its full name",
    "category": "Category",
    "city": "City",
    "country": "Country",
    "version": "Version",
    "language": "Language",
    KEEP: "Keep as a filter",
    "review_id": "Review id",
    "user_id": "Author (not kept)",
    "edited": "Date of the last edit",
    "helpful_votes": "Helpful votes",
    "unhelpful_votes": "Unhelpful votes",
    "total_votes": "All votes",
}
_CONTROLS = {
    "product": "“Name of the product”",
    "products": "a file of reviews",
    "keep": f"“{ROLES[KEEP]}”",
    "scale": "“Rating scale”",
    "date_order": "“Order of dates”",
    "encoding": "“Encoding”",
    "skip_bad_rows": "“Skip damaged rows”",
    "train": "“Start a new model”",
    "update": "“Add reviews”",
    "evaluate": "the page “Help”",
    "merge_into": "“Merge”",
    "restore": "“Show again”",
    "check": "“Label reviews”",
    "score": "Scoring a text",
    "method": "the classic method",
    "where": "filters",
    "by": "comparisons",
}
_ELSEWHERE = "the command line"  # for what no page can do
_NO_ENCODER = (
    "The themes are rougher than usual, because the sentence encoder could not be fetched. "
    "For better ones, go online and start a new model."
)


class Said(TypedDict):
    text: str
    caution: bool


def worded(message: Message) -> str:
    return message.worded(_control)


def said(message: Message) -> Said:
    text = _NO_ENCODER if getattr(message, "kind", "") == "no_encoder" else worded(message)
    return {"text": text, "caution": isinstance(message, Caution)}


def of_failure(error: OSError) -> str:
    """Without the path, which may be an upload's."""
    return f"That could not be saved: {error.strerror or error}."


def _control(named: Parameter | Command) -> str:
    value = named.value if isinstance(named, Parameter) else None
    if isinstance(value, Mapping):
        ((role, column),) = value.items()
        label = ROLES.get(role if column else UNUSED)
        return f"the choice “{label}”" if label else "the menu beside its name"
    control = _CONTROLS.get(named.name, _ELSEWHERE)
    is_example = value is not None and not str(value).isupper()  # and no placeholder, such as NAME
    return f"{control}: {value}" if is_example and named.name in ("product", "scale") else control
