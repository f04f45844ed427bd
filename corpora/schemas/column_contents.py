"""What a column's cells look like. Each check reads a sample of the filled ones."""

import re

import pandas as pd

from corpora.cells import worded_dates
from corpora.cells.dates import could_be_dates
from corpora.cells.ratings import read_ratings
from corpora.cells.values import LINKED_ID, as_text, fold, is_missing, parse_numbers
from corpora.language import BUNDLED, as_written

SAMPLE = 200  # cells
DATES_SAMPLE = 20  # fewer, since a date in words takes a while to read
FEWEST_ROWS = 5  # rows, below which nothing can be said to repeat
PROSE_WORDS = 5  # in the median cell
ROWS_PER_NAME = 4  # from which a column repeats as products' names do, and texts don't
ROWS_PER_ID = 2  # the same, for a column whose name already suggests a product's id
NEARLY_ALL = 0.9  # of the cells; real exports have a few odd ones
NO_AUTHOR = (
    r"(?i)anon(?:ym\w*|\.)?|guest|unknown"
    r"|(?:an? |amazon |google |kindle |verified )*(?:customer|user|buyer)"
)

LONGEST_DATE = 60  # characters, with a weekday, a time and a zone
YEARS = range(1900, 2100)

# In any script's digits. 4.2.10 is a version, and 04.02.10 a date.
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_WITH_SHORT_YEAR = re.compile(r"(?:\d\d?[-/](?:\d\d?|[^\W\d]{3})[-/]|\d\d\.\d\d\.)\d\d(?:,? .*)?")
_RESOURCE_PATH = r"(?:[a-z]+s/[^\s/]+/?)+"


def sample(cells: pd.Series) -> pd.Series:
    text = as_text(cells.dropna())
    filled = text[~is_missing(text) & (text != "[]")]
    return filled.iloc[:: len(filled) // SAMPLE + 1]


def are_words(text: pd.Series) -> bool:
    """Not counts, flags or lists of objects, which is what `reviews` and `likes` may hold."""
    other = parse_numbers(text).notna() | text.str.fullmatch("(?i)true|false|yes|no")
    return other.mean() < 0.5 and not hold_objects(text)


def hold_objects(text: pd.Series) -> bool:
    return text.str.match(r'\[+\{"').mean() > 0.5


def are_prose(text: pd.Series) -> bool:
    varied = text.nunique() > len(text) / ROWS_PER_NAME
    return varied and are_words(text) and text.str.count(" ").median() + 1 >= PROSE_WORDS


def are_ratings(text: pd.Series) -> bool:
    return read_ratings(text)["unread"].mean() <= 0.5


def are_dates(text: pd.Series) -> bool:
    return could_be_dates(text.iloc[:: len(text) // DATES_SAMPLE + 1]).mean() >= 0.5


def are_relative_dates(text: pd.Series) -> bool:
    return bool(text.head(DATES_SAMPLE).map(worded_dates.is_relative).any())


def look_like_dates(text: pd.Series) -> bool:
    """For a column whose name says nothing, so that any number would pass `are_dates`."""
    return bool(len(text)) and text.map(_has_shape_of_date).mean() > 0.5 and are_dates(text)


def _has_shape_of_date(cell: str) -> bool:
    if len(cell) > LONGEST_DATE or cell.replace(".", "", 1).isdigit():
        return False
    dated = any(int(year) in YEARS for year in _YEAR.findall(cell))
    return dated or bool(_WITH_SHORT_YEAR.fullmatch(cell))


def are_ratios(text: pd.Series) -> bool:
    shares = parse_numbers(text)
    return bool(shares.between(0, 1).all() and (shares % 1 > 0).any())


def are_resource_paths(text: pd.Series) -> bool:
    """Google's APIs call `places/p0` a name."""
    return bool(len(text) and text.str.fullmatch(_RESOURCE_PATH).all())


def link_reviews(text: pd.Series) -> bool:
    return text.str.match(LINKED_ID).mean() > 0.5


def are_row_numbers(text: pd.Series) -> bool:
    """They start again in the next export, where they stand for other reviews."""
    return bool(text.str.isdigit().all() and parse_numbers(text).min() <= 1)


def repeat(cells: pd.Series, times: float = ROWS_PER_NAME) -> bool:
    return len(cells) >= FEWEST_ROWS and cells.nunique() <= len(cells) / times


def come_in_runs(cells: pd.Series) -> bool:
    return (cells != cells.shift()).sum() <= 2 * cells.nunique()


def are_runs_of_decimals(cells: pd.Series) -> bool:
    """As a product's average rating is, down its reviews."""
    return repeat(cells) and come_in_runs(cells) and bool((parse_numbers(cells) % 1 > 0).any())


def hold_no_opinions(names: pd.Series) -> bool:
    """Headlines that repeat are "Great" and "Five Stars". Few names are "The Great Gatsby"."""
    verdicts = {"star", "stars"}.union(*(as_written(code).seeds for code in BUNDLED))
    words = pd.Series(names.unique(), dtype=object).str.lower().str.findall(r"\w+")
    return words.map(verdicts.isdisjoint).mean() > 0.5


def follow(cells: pd.Series, products: pd.Series) -> bool:
    """Whether a product's rows agree on the cell, as far as enough products repeat to tell."""
    own = cells[(cells != "") & (products != "")].groupby(products)
    later = own.cumcount() > 0
    agreeing = (own.transform("first") == cells[later.index])[later]
    return bool(len(agreeing) >= FEWEST_ROWS - 1 and agreeing.mean() > NEARLY_ALL)


def start_with(titles: pd.Series, products: pd.Series) -> bool:
    """Whether most titles only extend their product's name: "Air Canada Lounge, Toronto"."""
    pairs = zip(titles.head(SAMPLE).map(fold), products.head(SAMPLE).map(fold), strict=True)
    extending = [title.startswith(name) and name.isalpha() for title, name in pairs]
    most_extend = len(extending) >= FEWEST_ROWS and sum(extending) > len(extending) / 2
    return most_extend and hold_no_opinions(titles)
