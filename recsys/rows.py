"""The fields of each recommender's rows, for /openapi.json."""

from pydantic import ConfigDict, Field

from opinion.web.replies.rows import Row


class Reason(Row):
    """One reason. Its other fields depend on its kind."""

    model_config = ConfigDict(extra="allow")

    kind: str = Field(description="Such as fans, distance or goes_with.")


class _Recommended(Row):
    rank: int = Field(description="Its place in the list, from 1.")
    score: float | None = Field(description="Scores compare only within one list.")
    why: str = Field(description="`reasons` as a line of text.")
    reasons: list[Reason] = Field(description="Why it is recommended.")
    fallback: bool = Field(description="Whether nothing in the request speaks for it.")


class ItemRow(_Recommended):
    user_id: str | None = Field(description="Whose list it is in.")
    item_id: str = Field(description="The item's id.")
    name: str | None = Field(description="Its name.")
    category: str | None = Field(description="Its category.")


class AdRow(_Recommended):
    ad_id: str = Field(description="The ad's id.")


class CityRow(_Recommended):
    city: str = Field(description="The city's name.")
    total: float = Field(description="Its endorsements in all, or its number of texts.")
    thin: bool = Field(description="Whether fewer than three of those speak for it.")


class VendorRow(_Recommended):
    vendor_id: str = Field(description="The restaurant's id.")
    name: str | None = Field(description="Its name.")
    tags: str | None = Field(description="What it serves.")


class VenueRow(_Recommended):
    venue_id: str = Field(description="The venue's id.")
    name: str | None = Field(description="Its name.")
    city: str | None = Field(description="Its city.")
    price: float | None = Field(description="Its price level.")
