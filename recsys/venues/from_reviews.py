"""A review model in place of a table of venues: what each is praised for becomes its features."""

import numpy as np
import pandas as pd

from opinion.evidence import mentions
from opinion.model import Model
from opinion.needs.senses import in_a_term
from opinion.storage.language_store import LanguageStore
from opinion.text.names import stem
from recsys.review_models import known_for, praised_themes, praising

WORDS = 5_000  # the commonest, of which the praised ones may be features
_COLUMNS = (
    *("clause", "rest", "negated", "absent", "last", "supposed", "name"),
    *("before", "after", "name_goes_on"),
)


def venues_of(model: Model) -> pd.DataFrame:
    """`venue_id`, `name`, `city`, `features` and, as `rating`, the score on a scale of 1 to 5.

    A venue has a feature if its reviews praise that thing at least as often as all reviews do.
    """
    model.evidence.require_clauses()
    words = (_words(model, one) for one in model.languages.learned)
    known = known_for(
        pd.concat([praising(praised_themes(model)), *words], ignore_index=True), model
    )
    features = known["feature"].str.replace("|", " ").groupby(known["product"]).agg("|".join)
    products = model.catalogue.numbered
    score = model.ranking.overall["score"]
    return pd.DataFrame(
        {
            "venue_id": products["product_id"],
            "name": products["title"],
            "city": products["city"],
            # The bar at the end tells the reader that commas are no separators.
            "features": features.reindex(products.index).fillna("") + "|",
            "rating": (3 + 2 * score).round(2),
        }
    )


def _words(model: Model, language: LanguageStore) -> pd.DataFrame:
    """By product, the words that more reviews praise than fault. Themes have only large points."""
    commonest = model.evidence.uses(language).nlargest(WORDS).index
    said = model.stored_reviews.mentions(commonest, language.entry.prefix, _COLUMNS)
    said = said[~said["supposed"] & ~said["name"]]
    if language.lexicon.dictionary:  # good hot dogs say nothing of dogs
        said = said[~in_a_term(said, frozenset(), language.lexicon)]
    verdict = mentions.verdicts_on_things(said, np.zeros(len(said)), model.settings.tuning)
    forms = said["word"].value_counts().index.to_series().astype("str")
    sides = pd.DataFrame(
        {
            "product": model.stored_reviews.ranked["product"].to_numpy()[said["row"]],
            "feature": said["word"].map(forms.groupby(forms.map(stem)).transform("first")),
            "review": said["row"],
            "side": np.sign(np.where(mentions.is_denied(said), -1, verdict.round(1))),
        }
    ).drop_duplicates()
    counts = sides.assign(praising=sides["side"] > 0).groupby(["product", "feature"], observed=True)
    counts = counts[["praising", "side"]].sum().reset_index()
    return counts[counts["side"] > 0].drop(columns="side").astype({"feature": "str"})
