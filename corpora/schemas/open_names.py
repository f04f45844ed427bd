"""Columns called `id`, `name` and `title`. Only their cells can say whose they are."""

import pandas as pd

from corpora.cells.values import as_text, fold
from corpora.schemas import column_contents as contents
from corpora.schemas.casting import Casting, column_of
from corpora.schemas.column_names import PRODUCT_ROLES, parts_of

# Beside the id of one of these, a title is its name.
_TITLED = {"book", "movie", "film", "game", "album", "place"}


def settle(cast: Casting) -> None:
    """A table that is too short to tell goes by the roles that these names had before."""
    usual = cast.before if len(cast.chunk) < contents.FEWEST_ROWS else {}
    called = {" ".join(parts_of(column)): column for column in reversed(cast.columns)}
    for name, judge in (("id", _of_id), ("name", _of_name)):
        if (column := called.get(name, "")) in cast.free and cast.filled(column):
            role = usual.get(name) or judge(cast, as_text(cast.chunk[column]))
            inner = role == "review_id" and "." in column_of(cast.roles, role)  # a reply's
            if role and (cast.is_open(role) or (inner and role not in cast.closed)):
                cast.roles[role] = [column]
    title = called.get("title", "")
    if "title" in cast.closed or cast.roles.get("title") != [title]:
        return
    role = usual.get("title") or _of_title(cast, as_text(cast.chunk[title]))
    if role != "title":
        del cast.roles["title"]
        cast.columns.remove(title)
        cast.fill("title")
        if role and cast.is_open(role) and (cast.has("product_id") or cast.is_open("product_id")):
            cast.roles[role] = [title]


def _of_id(cast: Casting, cells: pd.Series) -> str | None:
    if contents.repeat(cast.once_a_text(cells), contents.ROWS_PER_ID):
        return None if cast.has(*PRODUCT_ROLES) else "product_id"
    return None if contents.are_row_numbers(cells) else "review_id"


def _of_name(cast: Casting, cells: pd.Series) -> str:
    if cells.str.contains("/reviews/", regex=False).all():  # a path, as Google's APIs give
        return "review_id"
    if cells.str.fullmatch(contents.NO_AUTHOR).any():
        return "user_id"
    if cast.has(*PRODUCT_ROLES):
        return "product_title" if contents.follow(cells, cast.products) else "user_id"
    backed = cast.has("user_id", "category", "city") or contents.come_in_runs(cells)
    return "product_title" if contents.repeat(cells) and backed else "user_id"


def _of_title(cast: Casting, cells: pd.Series) -> str | None:
    """Headlines vary, and hold opinions. Beside another headline, a title is a name too."""
    if cast.has(*PRODUCT_ROLES):
        titled = not _TITLED.isdisjoint(parts_of(column_of(cast.roles, "product_id")))
        agreeing = cells.groupby(cast.products).nunique().max() == 1
        named = contents.follow(cells, cast.products) or (titled and agreeing)
    else:
        everywhere = (cells != "").mean() > contents.NEARLY_ALL
        neutral = cells.nunique() == 1 or contents.hold_no_opinions(cells)
        named = contents.repeat(cells) and everywhere and neutral
    headlines = [column for column in cast.named("title") if fold(column) != "summary"]
    if named or any(map(cast.filled, headlines)):
        return "product_title"
    return None if contents.start_with(cells, cast.products) else "title"
