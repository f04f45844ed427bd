"""The fields of each endpoint's rows, for /openapi.json. Replies are made without these classes.

A field without a default is in every row, though it may be null.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from opinion.answers.answer import Side


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _OfProduct(Row):
    product_id: str = Field(description="The product's id.")
    title: str | None = Field(description="Its name.")


class Point(Row):
    """A pro or a con."""

    aspect: str = Field(description="The name of its aspect or theme.")
    reviews: int = Field(description="The reviews that take this side on it.")
    mentions: int = Field(description="Those that speak of the aspect or, for a theme, all.")
    theme_id: str | None = Field(description="Null for an aspect.")


class NeedScore(Row):
    """How a product fares on one need."""

    need: str = Field(description="The need, as it can be asked for.")
    score: float | None = Field(description="From -1 to 1. Null if it is not discussed.")
    mentions: int = Field(description="The reviews that are counted for it.")
    praise: int = Field(description="Those that praise it.")
    complaints: int = Field(description="Those that complain of it.")
    evidence: bool = Field(description="Whether any review praises it.")


class ProductRow(_OfProduct):
    rank: int | None = Field(description="Its place from 1, or null if no need is discussed.")
    category: str | None = Field(description="Its category.")
    city: str | None = Field(None, description="Its city, in a model that has cities.")
    score: float | None = Field(description="From -1 to 1. With `for`, it is for those needs.")
    low: float | None = Field(description="The low end of the score's 95% interval.")
    high: float | None = Field(description="The high end.")
    reviews: int = Field(description="Its scored reviews that pass the filters.")
    counted: int = Field(description="The newest of those, which the score uses.")
    stars: float | None = Field(description="Their mean rating.")
    pros: str | None = Field(description="`pro_counts` as a line of text.")
    pro_counts: list[Point] = Field(description="Up to three things that are praised.")
    pro_aspect: str | None = Field(description="What `pro_quote` is about.")
    pro_quote: str | None = Field(description="A passage that praises.")
    pro_review_id: str | None = Field(description="The review that it is from.")
    cons: str | None = Field(description="`con_counts` as a line of text.")
    con_counts: list[Point] = Field(description="Up to three things that are faulted.")
    con_aspect: str | None = Field(description="What `con_quote` is about.")
    con_quote: str | None = Field(description="A passage that complains.")
    con_review_id: str | None = Field(description="The review that it is from.")
    overall: float | None = Field(None, description="With `for`: its score without the needs.")
    evidence: bool | None = Field(None, description="With `for`: whether the needs have praise.")
    mentions: int | None = Field(None, description="With `for`: the reviews that speak of any.")
    needs: str | None = Field(None, description="With `for`: `need_scores` as a line of text.")
    need_scores: list[NeedScore] = Field([], description="With `for`: one for each need.")


class _Checked(Row):
    estimate: int | None = Field(None, description="After a check: the reviews that truly have it.")
    low: int | None = Field(None, description="The low end of the estimate's 95% interval.")
    high: int | None = Field(None, description="The high end.")
    precision: float | None = Field(None, description="The share of the counted that is right.")
    recall: float | None = Field(None, description="The share of those having it that is counted.")
    support: int | None = Field(None, description="The checked reviews that have it.")
    checked_by: str | None = Field(None, description="Who labelled the check.")


class _Theme(Row):
    theme_id: str | None = Field(description="Its id, which lasts. Null for an aspect.")
    name: str = Field(description="Its name.")
    aspect: str | None = Field(description="The aspect that it lies under.")
    side: Side = Field(description="The side that it takes.")
    reviews: int = Field(description="The reviews that have it.")
    share: float = Field(description="Their share of the reviews in view, from 0 to 1.")
    stars: float | None = Field(description="Their mean rating.")
    words: list[str] = Field(description="Its typical words.")
    scope: str | None = Field(description="Its categories or language, if it isn't of all.")
    language: str = Field(description="The languages in which it is counted.")
    quotes: list[str] = Field(description="Passages that make its point.")
    review_ids: list[str] = Field(description="The review of each quote.")
    kind: Literal["aspect", "theme"] | None = Field(None, description="With `tree`: which it is.")
    impact: float | None = Field(None, description="How far the score would move without them.")
    stars_gain: float | None = Field(None, description="How far the mean rating would move.")
    stars_gain_low: float | None = Field(None, description="The low end of its 95% interval.")
    stars_gain_high: float | None = Field(None, description="The high end.")
    nps_gain: float | None = Field(None, description="How far NPS would move, in points.")
    nps_gain_low: float | None = Field(None, description="The low end of its 95% interval.")
    nps_gain_high: float | None = Field(None, description="The high end.")
    since: str | None = Field(None, description="With `rising`: the rise's first day or version.")
    until: str | None = Field(None, description="With `rising`: its last.")
    before: float | None = Field(None, description="With `rising`: the share before it.")
    chance: float | None = Field(None, description="With `rising`: the adjusted p-value.")
    ongoing: bool | None = Field(None, description="With `rising`: whether it lasts to the end.")
    product_id: str | None = Field(None, description="With `rising` by version: whose it is.")


class ThemeRow(_Checked, _Theme):
    """With `by`, a row also has that column."""

    model_config = ConfigDict(extra="allow")


class DifferenceRow(_OfProduct):
    kind: Literal["aspect", "theme"] = Field(description="What the point is.")
    theme_id: str | None = Field(description="Null for an aspect.")
    name: str = Field(description="The point's name.")
    side: Side = Field(description="The side that it takes.")
    reviews: int = Field(description="The product's reviews that make it.")
    share: float = Field(description="Their share of its reviews, from 0 to 1.")
    others: float = Field(description="The same share for the other products.")
    chance: float = Field(description="The adjusted p-value. Up to 0.05 is beyond chance.")
    language: str | None = Field(None, description="In a model of several: those that count.")


class AspectRow(Row):
    product_id: str | None = Field(description="Null with `by_category`.")
    title: str | None = Field(description="The product's name.")
    category: str | None = Field(description="Its category.")
    aspect: str = Field(description="The aspect, or the need.")
    score: float | None = Field(description="The mean verdict on it, from -1 to 1.")
    mentions: int = Field(description="The reviews that speak of it.")
    praise: int = Field(description="Those that praise it.")
    complaints: int = Field(description="Those that complain of it.")
    quote: str | None = Field(description="A passage on the side of the score.")
    review_id: str | None = Field(description="The review that it is from.")
    words: list[str] = Field(description="The aspect's words.")
    before: float | None = Field(None, description="With `rising`: the share that complained.")
    lately: float | None = Field(None, description="With `rising`: the share that does now.")
    chance: float | None = Field(None, description="With `rising`: the adjusted p-value.")
    language: str | None = Field(None, description="In a model of several: those that count.")


class ReviewRow(_OfProduct):
    """A row also has the columns that the model keeps, such as `city` or `version`."""

    model_config = ConfigDict(extra="allow")

    review_id: str = Field(description="The review's id.")
    date: str | None = Field(description="When it was written, in ISO 8601 without a time zone.")
    stars: float | None = Field(description="Its rating, from 1 to 5.")
    score: float | None = Field(description="How it reads, from -1 to 1.")
    side: Side | Literal["neutral"] | None = Field(description="Its side on what was asked about.")
    verdict: float | None = Field(description="Its verdict on that, from -1 to 1.")
    passage: str | None = Field(description="The passage that made it count.")
    text: str = Field(description="The whole review.")
    aspects: list[str] = Field(description="The aspects that it speaks of.")
    aspect_scores: list[float] = Field(description="Its verdict on each.")
    themes: list[str] = Field(description="The names of its themes.")
    theme_ids: list[str] = Field(description="Their ids.")


class BriefRow(Row):
    section: str = Field(
        description="measure, explains, new, stopped, unchanged, fix, product or danger."
    )
    name: str = Field(description="The measure, the theme or the product.")
    value: float | None = Field(description="The measure, a share, or a gain in stars or NPS.")
    before: float | None = Field(description="The same for the period before.")
    low: float | None = Field(description="The low end of the value's 95% interval.")
    high: float | None = Field(description="The high end.")
    changed: bool = Field(description="Whether it has moved by more than chance explains.")
    reviews: int = Field(description="The reviews that it rests on.")
    theme_id: str | None = Field(description="The theme that it speaks of.")
    product_id: str | None = Field(description="The product that it speaks of.")
    sentence: str = Field(description="The line in words.")
    quote: str | None = Field(description="A passage that shows it.")
    review_id: str | None = Field(description="The review that it is from.")


class _Entry(Row):
    name: str = Field(description="Its name.")
    description: str = Field(description="The user's own, or empty.")
    examples: str = Field(description="Passages, with | between them.")
    parent: str = Field(description="The aspect that it lies under, or empty.")
    side: Side | Literal[""] = Field(description="Empty for an aspect.")
    theme_id: str = Field(description="Its id, which lasts.")
    reviews: int = Field(description="The reviews that have it.")


class EntryRow(_Checked, _Entry):
    pass


class ScoreRow(Row):
    text: str | None = Field(description="The text that was given.")
    score: float | None = Field(description="From -1 to 1. Null if no word has an opinion.")
    polarity: Literal[-1, 0, 1] = Field(description="The score's sign.")
    why: str | None = Field(None, description="With `explain`: the words that weigh most.")
