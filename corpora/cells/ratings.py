"""Ratings in any usual form: numbers, fractions, percentages, words and drawn stars."""

import pandas as pd

from corpora.cells.scales import Scale
from corpora.cells.values import is_missing, parse_numbers

_WORDS = {
    1: "one|not recommended|no|n|false|negative|neg|thumbs down|thumb down|down|dislike|👎|terrible"
    "|bad",
    2: "two|poor",
    3: "three|neutral|average|mixed|fair",
    4: "four|good|very good|great",
    5: "five|recommended|yes|y|true|positive|pos|thumbs up|thumb up|up|like|👍|excellent",
}
# The usual scales of satisfaction, and Zendesk's. Whoever is satisfied has at least 4.
_SATISFACTION = {
    1: "(?:very|extremely|completely|highly) (?:dissatisfied|unsatisfied|unhappy|poor|bad)"
    "|not at all satisfied|not satisfied at all|bad with(?:out)? comment",
    2: "(?:somewhat |slightly |fairly |moderately )?(?:dissatisfied|unsatisfied|unhappy)"
    "|(?:not|not so|not very|slightly) satisfied",
    3: "neither \\w+ n?or \\w+|moderately satisfied|ok|okay",
    4: "(?:somewhat |fairly |quite |mostly )?(?:satisfied|happy)|good with(?:out)? comment",
    5: "(?:very|extremely|completely|highly) (?:satisfied|happy)",
}
_STARS = {word: float(stars) for stars, words in _WORDS.items() for word in words.split("|")}
_OUT_OF = r"(?:\s*(?:/|out of|of|sur|von|de)\s*(\d+))?"
_NUMBER = rf"^(?:rated\s+)?([-+]?\d+(?:[.,]\d+)?){_OUT_OF}(?:(?:\s*|\s+-\s+)[^\d\s:/.-].*)?$"
_LABEL_FIRST = r"^[^\d]+ - (\d+)$"  # SurveyMonkey's "Extremely likely - 10"
_UNRATED = (
    r"(?:not |un)rated|no rating|.*unspecified|(?:not |un)?offered|not applicable|not sure"
    r"|(?:i )?don['’]t know|no (?:answer|opinion)|prefer not to (?:say|answer)"
)


def read_ratings(cells: pd.Series) -> pd.DataFrame:
    """`stars` where a cell states its own scale, as "4/5" does, and else its `bare_rating`.

    A cell that holds something else is `unread`.
    """
    codes, distinct = cells.factorize()
    text = pd.Series(distinct, dtype="str").str.lower().str.replace("−", "-")
    text = text.str.replace(_LABEL_FIRST, r"\1", regex=True)
    parts = text.str.extract(_NUMBER).fillna("")
    number = parse_numbers(parts[0])
    top = parse_numbers(parts[1]).mask(text.str.endswith("%"), 100)
    drawn = text.str.count("[★⭐]").where(lambda stars: stars > 0)
    words = text.str.replace("_", " ").str.replace(" stars?$|[\ufe0f🏻-🏿]", "", regex=True)
    stars = words.map(_STARS).astype(float).fillna((5 * number / top).clip(lower=1))
    stars = stars.fillna(drawn.mask(number.notna()))
    for level, worded in _SATISFACTION.items():
        stars = stars.mask(words.str.fullmatch(worded), level)
    unrated = is_missing(text) | text.str.fullmatch(_UNRATED)
    unread = (stars.isna() & number.isna() & ~unrated) | (stars > 5)
    ratings = {"stars": stars.mask(unread), "bare_rating": number.where(stars.isna())}
    return pd.DataFrame(ratings | {"unread": unread}).take(codes).set_axis(cells.index)


def in_stars(ratings: pd.DataFrame, scale: Scale | None) -> pd.Series:
    """What `read_ratings` gave, from 1 to 5. Without a scale, bare numbers are left out."""
    stars = ratings["stars"]
    return stars if scale is None else stars.fillna(scale.stars(ratings["bare_rating"]))
