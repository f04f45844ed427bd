"""Each endpoint's parameters, which are its command's flags, and the question that they ask."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from corpora.errors import InputError
from corpora.intents import Intent
from corpora.limits import ANSWER_ROWS
from corpora.messages import Parameter
from opinion.answers.answer import Answer, Side
from opinion.answers.comparison import AspectQuery
from opinion.answers.products.query import ProductQuery
from opinion.answers.review_lookup import ReviewQuery
from opinion.answers.text_fields import REVIEW_FIELDS, TEXT_FIELDS, THEME_FIELDS, TextField
from opinion.answers.themes.contrast import CompareQuery
from opinion.answers.themes.question import Order, ThemeQuery
from opinion.model import Model

Top = Annotated[int, Field(ge=1, le=ANSWER_ROWS, description="How many to list.")]
Count = Annotated[int, Field(ge=0, le=10**9)]
Offset = Annotated[Count, Field(description="How many to pass over, for a later page.")]
Products = Annotated[list[str], Field(alias="product", description="Ids or titles.")]
Needs = Annotated[list[str], Field(alias="for", description='Such as "quiet, free parking".')]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")
    command: ClassVar[str]
    text_fields: ClassVar[Mapping[str, TextField]] = TEXT_FIELDS

    format: Literal["json", "csv"] = "json"

    def answer(self, model: Any) -> Answer:
        return model.answer(**self.given())

    def given(self) -> dict[str, Any]:
        """By their names in Python."""
        return self.model_dump(exclude={"format"})


class _Question(Parameters):
    question: ClassVar[type]

    category: str | None = None
    city: str | None = None
    since: str | None = Field(None, description="The first day, month or year.")
    until: str | None = Field(None, description="The last day, month or year.")
    where: list[str] = Field([], description="Such as stars=1 or stars<=2. Also <, >, >= and !=.")
    about: list[str] = Field([], description="Those that are counted for a need.")
    intent: Intent | None = Field(None, description="Those that ask, leave or report harm.")

    def answer(self, model: Model) -> Answer:
        return model.answer(self.question(**self.given()))


class Query(_Question):
    """Rank products, with pros, cons and quotes."""

    command, question = "query", ProductQuery

    words: str = Field("", description="Words of the title.")
    needs: Needs = []
    products: Products = []
    worst: bool = False
    recent: Count = ProductQuery.recent
    min_reviews: Count = ProductQuery.min_reviews
    top: Top = ProductQuery.top
    offset: Offset = 0


class Themes(_Question):
    """List what people complain about or praise, with counts and quotes."""

    command, question, text_fields = "themes", ThemeQuery, THEME_FIELDS

    products: Products = []
    side: Side = "complaint"
    rising: bool = False
    by: str | None = Field(None, description="month, version or any kept column.")
    sort: Order = "reviews"
    tree: bool = Field(False, description="With a row for each aspect, above its themes.")
    top: Top = ANSWER_ROWS
    offset: Offset = 0


class Compare(_Question):
    """Show what sets products apart, beyond chance. One is set against its peers."""

    command, question = "compare", CompareQuery

    products: Products
    side: Side | None = None
    top: Top = ANSWER_ROWS


class Aspects(_Question):
    """Set products side by side, aspect by aspect."""

    command, question = "aspects", AspectQuery

    products: Products = []
    needs: Needs = []
    by_category: bool = False
    rising: bool = False


class Reviews(_Question):
    """List the reviews behind a count, each with its passage."""

    command, question, text_fields = "reviews", ReviewQuery, REVIEW_FIELDS

    products: Products = []
    aspect: str | None = None
    theme: str | None = None
    side: Side | None = None
    scored: bool = False
    ids: list[str] = Field([], alias="review", description="Those with these ids.")
    top: Top = ANSWER_ROWS
    offset: Offset = 0


class Score(Parameters):
    """Score each text from -1 to 1."""

    command = "score"

    text: list[str] = []
    category: str | None = Field(None, description="Use this category's words.")
    explain: bool = False

    def answer(self, model: Model) -> Answer:
        if not self.text:
            raise InputError("Give a review to score as {}.", Parameter("text"))
        return Answer(model.score(self.text, category=self.category, explain=self.explain))


class ScoreBody(Score):
    """Score each text from -1 to 1. Many or long texts fit in a body and not in an address."""

    text: Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


OF_REVIEWS = (Query, Themes, Compare, Aspects, Reviews, Score)
