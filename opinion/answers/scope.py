"""The products whose reviews a question can touch, so that a large model reads only their parts."""

import pandas as pd

from opinion.answers.aspects.listing import AspectQuery
from opinion.answers.product_lookup import Catalogue
from opinion.answers.products.query import ProductQuery
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.themes.comparison import CompareQuery
from opinion.answers.themes.question import ThemeQuery
from opinion.answers.understanding import is_asked

Question = ProductQuery | AspectQuery | ReviewQuery | ThemeQuery | CompareQuery

LARGE = 200_000  # reviews


def products_of(question: Question, catalogue: Catalogue) -> pd.Index | None:
    """Their numbers, or None for all."""
    table = catalogue.numbered
    if question.category is not None:
        return table.index[catalogue.in_category(question.category)]
    # Which words are counted for a need depends on the reviews in view. Naming a product must not
    # change that, or its list would differ from its count in a ranking.
    request = getattr(question, "about", ()) or getattr(question, "needs", ())
    names = [question.products] if isinstance(question.products, str) else question.products
    if is_asked(request) or isinstance(question, ProductQuery) or not names:
        return None
    named = table.loc[list(map(catalogue.number, names))]
    if isinstance(question, ReviewQuery) or (isinstance(question, CompareQuery) and len(named) > 1):
        return named.index
    return table.index[table["category"].isin(named["category"])]
