"""The web app over some folders: a review model, and saved recommenders with their parameters."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from os import PathLike
from typing import Annotated, Any, ClassVar

from fastapi import FastAPI
from pydantic import Field

from corpora.errors import InputError
from corpora.reading.locations import StrPath
from opinion.web.editing.editor import Editor
from opinion.web.server.app import create_app
from opinion.web.server.guard import Access
from opinion.web.server.live import Live, LiveSite
from opinion.web.server.parameters import Parameters, Top
from opinion.web.site import Site
from recsys import rows, saved
from recsys.cities.guide import Guide
from recsys.reasons import TEXT_FIELDS

Point = Annotated[str, Field(description="LAT,LON")]


class _Recommendation(Parameters):
    text_fields: ClassVar[Any] = TEXT_FIELDS

    user: str | None = None
    top: Top = 10


class RecommendParameters(_Recommendation):
    """Recommend items for a user or for all users, or items like some others."""

    command, row = "recommend", rows.ItemRow

    like: list[str] = []
    all_users: bool = False
    new: bool = False
    new_items: bool = Field(False, description="Rank only the items that have no events.")
    exclude: list[str] = Field([], description="Item ids.")
    among: list[str] = Field([], description="Item ids. Only these are ranked.")
    category: str | None = None


class AdsParameters(_Recommendation):
    """Recommend classified ads from a browsing history."""

    command, row = "ads", rows.AdRow

    user: str
    category: str
    among: list[str] = Field([], description="Ad ids. Only these are ranked.")


class CitiesParameters(_Recommendation):
    """Find cities for some passions."""

    command, row = "cities", rows.CityRow

    text: str = Field("", description="Passions, in your own words.")
    among: list[str] = []


class OrdersParameters(_Recommendation):
    """Predict which restaurants an address will order from."""

    command, row = "orders", rows.VendorRow

    at: Point


class VenuesParameters(_Recommendation):
    """Find venues for a taste."""

    command, row = "venues", rows.VenueRow

    like: list[str] = []
    dislike: list[str] = []
    must: list[str] = []
    prefer: list[str] = []
    bonus: list[str] = []
    avoid: list[str] = []
    city: str | None = None
    near: Point | None = None
    within: float | None = Field(None, description="Kilometres.")
    start: str | None = Field(None, alias="from")
    refine: list[str] = []


_BY_COMMAND = {kind.command: kind for kind in _Recommendation.__subclasses__()}


def web_app(
    folders: StrPath | Sequence[StrPath], access: Access | None = None, *, edit: bool = False
) -> FastAPI:
    """An ASGI app. Of each kind of model, there may be one among the folders.

    With `edit`, its pages can change the review model, and make one if there is none yet.
    """
    access = access or Access()
    of_reviews: StrPath | None = None
    others: dict[type[Parameters], Callable[[], Any]] = {}
    for folder in [folders] if isinstance(folders, str | PathLike) else folders:
        if (kind := saved.class_in(folder)) is None and of_reviews is None:
            of_reviews = folder
        elif kind is not None and _BY_COMMAND[kind.command] not in others:
            others[_BY_COMMAND[kind.command]] = Live(folder, kind.load)
        else:
            template = "{} is no model, or a second one of its kind. Give it a server of its own."
            raise InputError(template, folder)
    site: Callable[[], Site] | None = None
    editor = None
    if edit:
        access.require_private()
        editor = Editor(of_reviews)
        site = editor.shelf.site
    elif of_reviews is not None:
        site = LiveSite(of_reviews)
    if site is not None and CitiesParameters not in others:
        guide = lru_cache(1)(Guide)  # made again only when the model changes
        reviews = site
        others[CitiesParameters] = lambda: guide(reviews().model)
    return create_app(site, others, access, editor)
