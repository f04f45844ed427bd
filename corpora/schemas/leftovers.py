"""Roles that no name has filled, for columns whose cells show what they are."""

import pandas as pd

from corpora.cells.values import as_text, fold, parse_numbers
from corpora.reading.nesting import OUTER
from corpora.schemas import column_contents as contents
from corpora.schemas.casting import Casting, cells_of
from corpora.schemas.column_names import PRODUCT_ROLES, parts_of, subject_of, suggested

# Words in the name of a date that isn't the review's, or of numbers that only look like one.
_OTHER_DATES = """birth birthday birthdate dob born joined join member registered registration
    signup account release released launch launched premiere founded opened listed available
    manufactured manufacture expiry expires expiration due reply replied response answer answered
    scraped scrape crawled crawl fetched retrieved exported export downloaded
    version build firmware"""
_OF_DAYS = {"date", "day"}  # under such a name, a spreadsheet's day numbers are dates
_OF_MOMENTS = {"time", "timestamp", "datetime", "ts", "created", "posted", "submitted"}
_UNIX_TIME = 1e9  # seconds, in 2001. A smaller number under such a name is a duration.
_LAST_CENTURY = 0.25  # of a column's dates, from which they are births or releases

# What people comment on. Such an id needs to repeat less often, and may have one value.
_COMMENTED = "video post article story episode podcast track song photo recipe page thread event"
# Words in the name of an id that repeats, and is no product's.
_OTHER_IDS = """commenter respondent participant person owner creator sender poster from visitor
    client patient student employee passenger rider player reader subscriber contact account channel
    agent moderator order transaction purchase invoice booking reservation payment cart ticket case
    parent root reply response conversation session device browser request batch job import source
    survey form question collector type status state label class sentiment group"""


def settle(cast: Casting) -> None:
    for role, find in (("product_id", _subjects), ("date", _dates), ("review_id", _links)):
        if not cast.is_open(role):
            continue
        columns = [c for c in cast.free if cast.filled(c) and not c.startswith(OUTER)]
        served = [column for column in columns if cast.before.get(fold(column)) == role]
        if len(found := find(cast, columns, served)) == 1:
            cast.roles[role] = found
            if role == "product_id":
                _take_title(cast, found[0])


def _subjects(cast: Casting, columns: list[str], served: list[str]) -> list[str]:
    """The ids that may say what the reviews are about, as `Video ID` does."""
    # A model that was made without a product column has these reviews under their file's name.
    unnamed = cast.before and {*cast.before.values()}.isdisjoint(PRODUCT_ROLES)
    if cast.has(*PRODUCT_ROLES) or unnamed:
        return []
    ids = [column for column in columns if _owner(column)]
    if known := [column for column in ids if column in served]:
        return known
    cells = {column: cast.once_a_text(as_text(cast.chunk[column])) for column in ids}
    ids = [column for column in ids if (cells[column] != "").mean() > contents.NEARLY_ALL]
    commented = [c for c in ids if _owner(c)[-1] in _COMMENTED.split()]
    authors = cells_of(cast.chunk, cast.roles, "user_id")
    if repeating := [c for c in commented if contents.repeat(cells[c], contents.ROWS_PER_ID)]:
        return repeating
    return [
        column
        for column in ids
        if contents.repeat(cells[column])
        and cells[column].nunique() > 1
        and not contents.follow(authors, as_text(cast.chunk[column]))
    ]


def _owner(column: str) -> list[str]:
    """The words before "id" in a name, unless they speak of something that we know."""
    *words, last = parts_of(column) or [""]
    if last.endswith("id") and last.removesuffix("id") in _COMMENTED.split():  # "videoid"
        words.append(last.removesuffix("id"))
        last = "id"
    if last not in ("id", "uuid") or not words or subject_of(column) in ("author", ""):
        return []
    has_role = words[-1] not in _COMMENTED.split() and suggested(words[-1])
    return [] if has_role or not {*words}.isdisjoint(_OTHER_IDS.split()) else words


def _take_title(cast: Casting, id_column: str) -> None:
    """`Video Title` beside `Video ID`."""
    names = [[*_owner(id_column)[-1:], word] for word in ("title", "name")]
    titles = [column for column in cast.free if parts_of(column)[-2:] in names]
    if titles and cast.is_open("product_title"):
        cast.roles["product_title"] = titles[:1]


def _dates(cast: Casting, columns: list[str], served: list[str]) -> list[str]:
    found = [column for column in columns if _may_date_reviews(cast, column)]
    return [column for column in found if column in served] or found


def _may_date_reviews(cast: Casting, column: str) -> bool:
    words = {*parts_of(column)}
    cells = cast.sample(column)
    if subject_of(column) in ("author", "") or not words.isdisjoint(_OTHER_DATES.split()):
        return False
    timed = words & _OF_MOMENTS and (parse_numbers(cells) >= _UNIX_TIME).all()
    named = words & _OF_DAYS or timed
    if not (contents.are_dates(cells) if named else contents.look_like_dates(cells)):
        return False
    # In any language, these are the marks of a date of birth and of a product's own date.
    old = cells.str.contains(r"(?:^|\D)19\d\d(?:\D|$)").mean() > _LAST_CENTURY
    return not old and not _is_products(as_text(cast.chunk[column]), cast.products)


def _is_products(dates: pd.Series, products: pd.Series) -> bool:
    return dates.nunique() > 1 and contents.follow(dates, products)


def _links(cast: Casting, columns: list[str], _: list[str]) -> list[str]:
    links = (c for c in columns if not {"link", "url", "uri"}.isdisjoint(parts_of(c)))
    return [column for column in links if contents.link_reviews(cast.sample(column))][:1]
