"""The filters on what a review says, and on the places that a request names."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd

from corpora.errors import InputError
from corpora.intents import INTENTS
from corpora.messages import Notice, Parameter
from opinion.answers import coverage
from opinion.answers.filters import Filters, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.understanding import is_asked, understand
from opinion.evidence.evidence import Evidence
from opinion.needs.places import request_for
from opinion.needs.search import NeedSearch
from opinion.requests.parser import Wish
from opinion.themes.members import ThemeStore

Asked = TypeVar("Asked", bound=Filters)


def resolved(
    filters: Asked, catalogue: Catalogue, evidence: Evidence, search: NeedSearch, themes: ThemeStore
) -> tuple[Asked, list[Notice]]:
    """With `about` and `intent` replaced by `among`: the reviews that pass them."""
    if filters.intent is None and not is_asked(filters.about):
        return filters, []
    others = replace(filters, about=(), intent=None)
    # Reviews before the `since` of a rise are its baseline, and have to be filtered too.
    selecting = replace(others, since=None) if getattr(filters, "rising", False) else others
    selection = select(selecting, catalogue, evidence.reviews)
    reviews = selection.reviews(evidence.reviews)
    notices = []
    among = reviews.index
    if filters.intent is not None:
        among = among[among.isin(having(filters.intent, evidence, themes)["review"])]
        notices += coverage.without_intents(reviews, evidence)
        if among.empty:
            template = "None of these reviews has the intent {!r}, which is read in English only."
            plain = "None of these reviews has the intent {!r}."
            raise InputError(template if notices else plain, filters.intent)
    if is_asked(filters.about):
        asked = understand(filters.about, search, replace(selection, window=reviews.loc[among]))
        among = among[among.isin(asked.all_tallies["review"])]
        notices += asked.all_notices
        if among.empty:
            named = [repr(need.name) for need in asked.tallies]
            template = "None of these reviews mentions {}. Change {}, or leave it out."
            raise InputError(template, named, Parameter("about"))
    return replace(others, among=among), notices


def in_places(filters: Asked, search: Callable[[], NeedSearch]) -> tuple[Asked, list[Notice]]:
    """With the reviews of the places that its requests name as `among`."""
    notices = []
    for name in ("needs", "about"):
        request = getattr(filters, name, ())
        if is_asked(request) and (read := search().read(request)).places:
            places = search().places
            among = places.reviews_in(read.places)
            among = among if filters.among is None else among.intersection(filters.among)
            rest: dict[str, Any] = {} if read.needs else {name: ()}
            filters = replace(filters, among=among, **rest)
            notices += [_as_placed(wish, places.labels(wish.text)) for wish in read.places]
    return filters, notices


def _as_placed(wish: Wish, labels: list[str]) -> Notice:
    """Its `request` asks for just this place again."""
    wanted, request = wish.wanted, request_for(wish)
    template = "Only reviews of {places} count." if wanted else "Reviews of {places} are left out."
    return Notice("place", template, places=labels, wanted=wanted, request=request)


def having(intent: str, evidence: Evidence, themes: ThemeStore) -> pd.DataFrame:
    """Its members, each with its `review` and the `place` that shows it."""
    evidence.require_clauses()
    return themes.of_intents[themes.of_intents["theme"] == INTENTS.index(intent)]
