"""The options that commands share, declared once so that each means the same everywhere."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from corpora.errors import InputError

if TYPE_CHECKING:
    from corpora.reading.sources import Reading


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


class Method(StrEnum):
    default = "default"
    classic = "classic"


class Side(StrEnum):
    praise = "praise"
    complaint = "complaint"


class Intent(StrEnum):
    request = "request"
    leaving = "leaving"
    danger = "danger"


class DateOrder(StrEnum):
    dmy = "dmy"
    mdy = "mdy"
    ymd = "ymd"


def text(flag: str, metavar: str, help: str) -> object:
    """An option that takes a value, and whose help shows no default."""
    return Option(flag, metavar=metavar, help=help, show_default=False)


AsFormat = Annotated[Format, Option("--format", case_sensitive=False, help="How to print rows.")]
AsMethod = Annotated[
    Method, Option("--method", case_sensitive=False, help="classic is the published recipe.")
]
AsDateOrder = Annotated[
    DateOrder | None,
    Option("--date-order", case_sensitive=False, help="For files whose dates could be either."),
]
Encoding = Annotated[
    str | None, text("--encoding", "NAME", "Of files that aren't Unicode, if it isn't cp1252.")
]
Top = Annotated[int, Option("--top", metavar="N", help="How many to list.")]
ModelFolder = Annotated[str, text("--model", "DIR", "The model's folder.")]
Category = Annotated[str | None, text("--category", "NAME", "Keep to this category.")]
City = Annotated[str | None, text("--city", "NAME", "Keep to this city's reviews.")]
Since = Annotated[str | None, text("--since", "DATE", "The first day, month or year.")]
Until = Annotated[str | None, text("--until", "DATE", "The last day, month or year.")]
Where = Annotated[
    list[str] | None,
    text("--where", "CONDITION", "Such as stars=1 or 'stars<=2'. Also <, >, >= and !=."),
]
About = Annotated[
    list[str] | None, text("--about", "NEED", "Keep to the reviews that are counted for a need.")
]
WithIntent = Annotated[
    Intent | None,
    Option("--intent", case_sensitive=False, help="Keep to those that ask, leave or report harm."),
]
ProductNames = Annotated[
    list[str] | None, Argument(metavar="PRODUCT", help="Ids, or enough of each name.")
]
Needs = Annotated[list[str] | None, text("--for", "NEEDS", 'Such as "quiet, free parking".')]
Columns = Annotated[
    list[str] | None,
    text("--column", "ROLE=NAME", "Name a column, such as text=Body. ROLE= leaves one out."),
]
Keep = Annotated[
    list[str] | None, text("--keep", "COLUMN", "Store a column, for --where and --by.")
]
Products = Annotated[str | None, text("--products", "FILE", "Titles and categories by product id.")]
Product = Annotated[str | None, text("--product", "NAME", "The product of rows that name none.")]
Scale = Annotated[str | None, text("--scale", "LOW-HIGH", "The ratings' scale, such as 1-7.")]
SkipBadRows = Annotated[
    bool, Option("--skip-bad-rows", help="Pass over damaged rows, and list them.")
]
Cluster = Annotated[str | None, text("--cluster", "ADDRESS", "A Dask scheduler, or local.")]
Out = Annotated[str | None, text("--out", "FILE", "The file to write.")]
User = Annotated[str | None, text("--user", "ID", "Use this user's history.")]
Good = Annotated[list[str] | None, text("--good", "EVENTS", "Events that count as likes.")]
Bad = Annotated[list[str] | None, text("--bad", "EVENTS", "Events that count as dislikes.")]
Items = Annotated[str | None, text("--items", "FILE", "Names and categories by item id.")]
Save = Annotated[str | None, text("--save", "DIR", "Keep the fitted recommender in this folder.")]
Saved = Annotated[str | None, text("--model", "DIR", "Answer from a saved recommender.")]
Evaluate = Annotated[bool, Option("--evaluate", help="Measure the methods on a split of the data.")]


def reading(encoding: str | None, date_order: DateOrder | None = None) -> "Reading":
    from corpora.reading.sources import Reading

    return Reading(encoding, date_order and date_order.value)


def filters(
    category: str | None,
    city: str | None,
    since: str | None,
    until: str | None,
    where: list[str] | None,
    about: list[str] | None,
    intent: Intent | None,
) -> dict[str, Any]:
    """The shared filters, as the keyword arguments of any question."""
    from opinion.answers.filters import conditions

    return {
        "category": category,
        "city": city,
        "since": since,
        "until": until,
        "where": conditions(where),
        "about": about or (),
        "intent": intent.value if intent else None,
    }


def roles(columns: list[str] | None) -> dict[str, list[str]]:
    chosen: dict[str, list[str]] = {}
    for entry in columns or ():
        role, equals, name = entry.partition("=")
        if not equals:
            raise InputError(f"--column takes ROLE=NAME, such as text=Body, not {entry!r}.")
        chosen.setdefault(role.strip().lower(), []).append(name.strip())
    return chosen


def only_one(**given: object) -> None:
    """Refuse options that exclude each other."""
    used = [f"--{name.replace('_', '-')}" for name, value in given.items() if value]
    if len(used) > 1:
        raise InputError(f"{' and '.join(used)} don't go together. Choose one.")
