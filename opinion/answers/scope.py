"""The products whose reviews a question can touch, so that a large model reads only their parts."""

import pandas as pd
from more_itertools import always_iterable

from opinion.answers.aspects.listing import AspectQuery
from opinion.answers.product_lookup import Catalogue
from opinion.answers.products.query import ProductQuery
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.themes.comparison import CompareQuery
from opinion.answers.themes.question import ThemeQuery
from opinion.answers.understanding import is_asked

Question = ProductQuery | AspectQuery | ReviewQuery | ThemeQuery | CompareQuery

LARGE = 200_000  # reviews; a smaller model is read whole, once, for all questions


def products_of(question: Question, catalogue: Catalogue) -> pd.Index | None:
    """Their numbers, or None for all."""
    table = catalogue.numbered
    if question.category is not None:
        return table.index[catalogue.in_category(question.category)]
    # Which words are counted for a need depends on the reviews in view. Naming a product must not
    # change that, or its list would differ from its count in a ranking.
    request = getattr(question, "about", ()) or getattr(question, "needs", ())
    if is_asked(request) or isinstance(question, ProductQuery) or not question.products:
        return None
    named = table.loc[list(map(catalogue.number, always_iterable(question.products)))]
    against_each_other = isinstance(question, CompareQuery) and len(named) > 1
    if against_each_other or isinstance(question, ReviewQuery):
        return named.index
    return table.index[table["category"].isin(named["category"])]  # with their peers
