"""Ratings in any usual form, on a scale of 1 to 5."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.cells.values import as_text, fold, is_missing, parse_numbers, refuse
from corpora.messages import Message, column_for

STRAY_SHARE = 0.05  # of a column's ratings may pass 5 before its scale is taken for 10

_WORDS = {
    1: "one|not recommended|no|false|negative|thumbs down|terrible|bad",
    2: "two|poor",
    3: "three|neutral|average|mixed|fair",
    4: "four|good|very good|great",
    5: "five|recommended|yes|true|positive|thumbs up|excellent",
}
_STARS = {word: float(stars) for stars, words in _WORDS.items() for word in words.split("|")}
_OUT_OF = r"(?:\s*(?:/|out of|of|sur|von|de)\s*(\d+))?"
_NUMBER = rf"^(?:rated\s+)?(\d+(?:[.,]\d+)?){_OUT_OF}(?:\s*[^\d\s:/.-].*)?$"
_NO_RATING = Message(
    "is not a rating up to 5 or 10. Correct it, or leave the ratings out with {}",
    column_for("stars", ""),
)


@dataclass
class RatingReader:
    """Reads the chunks of one column. Its scale is known once all of them have been seen."""

    rated: int = 0
    above_five: int = 0

    def read(self, table: pd.DataFrame, column: str) -> pd.DataFrame:
        """`stars` where a cell states its own scale, as "4/5" does, and else its `bare_rating`."""
        codes, distinct = as_text(table[column]).factorize()
        text = pd.Series(distinct, dtype="str").str.lower()
        parts = text.str.extract(_NUMBER).fillna("")
        number, top = parse_numbers(parts[0]), parse_numbers(parts[1])
        drawn = text.str.count("[★⭐]").where(lambda stars: stars > 0)
        stars = text.str.replace(r"[ _]stars?$", "", regex=True).map(_STARS).astype(float)
        stars = stars.fillna((5 * number / top).clip(lower=1)).fillna(drawn.mask(number.notna()))
        if fold(column) in ("recommended", "recommendation", "votedup"):
            stars = stars.fillna(number.map({0: 1.0, 1: 5.0}))
        bare = number.where(stars.isna())
        unread = stars.isna() & bare.isna() & ~is_missing(text)
        refuse(table, column, (unread | (stars > 5) | (bare > 10)).take(codes), _NO_RATING)
        ratings = pd.DataFrame({"stars": stars, "bare_rating": bare}).take(codes)
        self.rated += int(ratings["bare_rating"].count())
        self.above_five += int((ratings["bare_rating"] > 5).sum())
        return ratings.set_axis(table.index)

    @property
    def scale(self) -> int:
        """A few ratings above 5 don't make a scale of 10: some sites changed theirs midway."""
        return 10 if self.above_five > self.rated * STRAY_SHARE else 5

    @property
    def note(self) -> str:
        if self.scale == 10:
            return "ratings out of 10"
        return f"ratings out of 5, but {self.above_five} out of 10" if self.above_five else ""


def in_stars(ratings: pd.DataFrame, scale: int) -> pd.Series:
    """What `RatingReader.read` gave, from 1 to 5. Where 5 is the top, 0 means "not rated"."""
    bare = ratings["bare_rating"]
    scaled = bare / 2 if scale == 10 else bare.replace(0, np.nan).mask(bare > 5, bare / 2)
    return ratings["stars"].fillna(scaled.clip(lower=1))
