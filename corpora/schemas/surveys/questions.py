"""Open questions, whose answers are read, and closed ones, whose few values make segments."""

import pandas as pd

from corpora.cells.ratings import read_ratings
from corpora.schemas import column_contents as contents
from corpora.schemas.surveys import wording

MOST_CHOICES = 20  # of a closed question
FEWEST_WORDS = 3  # in the mean answer, where the wording doesn't show that a question is open
LONGEST_CHOICE = 100  # characters
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]{2}"  # about a word of Chinese or Japanese
_ADDRESS = r"\S+@\S+|https?://\S+"


def is_open(header: str, cells: pd.Series) -> bool:
    """The less the wording says, the more the answers must look like people's own words."""
    if wording.asks_who(header) or cells.empty:
        return False
    if not contents.are_words(cells) or _are_values(cells):
        return False
    if wording.side_of(header):
        return True
    words = (cells.str.count(" ") + 1 + cells.str.count(_UNSPACED)).mean()
    varied = cells.nunique() > min(MOST_CHOICES, len(cells) / 2) and not _are_ticks(cells)
    if wording.invites_words(header):
        return varied or words >= FEWEST_WORDS
    # A name or an address is short, and an answer about "the driver" or "our e-mails" is not.
    least = 2 * contents.PROSE_WORDS if wording.is_personal(header) else FEWEST_WORDS
    sentences = cells.str.contains(r"[.!。]$").mean() > 0.5 and cells.nunique() > 1
    return (varied or sentences) and words >= least


def is_segment(header: str, cells: pd.Series) -> bool:
    """`cells` are all the filled ones. Values that few share could single someone out."""
    if wording.is_personal(header) or not 1 < cells.nunique() <= MOST_CHOICES:
        return False
    values = cells.drop_duplicates()
    plain = values.str.len().max() <= LONGEST_CHOICE and not values.str.contains(_ADDRESS).any()
    dated = contents.look_like_dates(values)
    return plain and contents.repeat(cells) and not dated and not contents.hold_objects(values)


def _are_values(cells: pd.Series) -> bool:
    """Ratings in words, addresses or dates. "5 minutes was too long" only starts like a rating."""
    rated = ~read_ratings(cells)["unread"] | cells.str.fullmatch(_ADDRESS)
    return rated.mean() > contents.NEARLY_ALL or contents.look_like_dates(cells)


def _are_ticks(cells: pd.Series) -> bool:
    """Many combinations of a few boxes, as in "Pool;Gym"."""
    boxes = cells.drop_duplicates().str.split("[;,|]", regex=True).explode().str.strip()
    few = boxes.nunique() <= MOST_CHOICES and boxes.nunique() < cells.nunique()
    return few and not cells.str.contains("[.!]$").any()
