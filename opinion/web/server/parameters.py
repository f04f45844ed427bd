"""Each endpoint's parameters, which are its command's flags, and the question that they ask."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from corpora.errors import InputError
from corpora.intents import Intent
from corpora.limits import ANSWER_ROWS
from corpora.messages import Parameter
from opinion.answers.answer import Answer, Side
from opinion.answers.aspects.listing import AspectQuery
from opinion.answers.brief.periods import PeriodName
from opinion.answers.brief.query import BriefQuery
from opinion.answers.products.query import ProductQuery
from opinion.answers.review_lookup import ReviewQuery, in_batches
from opinion.answers.text_fields import REVIEW_FIELDS, TEXT_FIELDS, THEME_FIELDS, TextField
from opinion.answers.themes.comparison import CompareQuery
from opinion.answers.themes.question import Order, ThemeQuery
from opinion.model import Model
from opinion.web.replies import rows

Top = Annotated[int, Field(ge=1, le=ANSWER_ROWS, description="How many to list.")]
Count = Annotated[int, Field(ge=0, le=10**9)]
Offset = Annotated[Count, Field(description="How many to pass over, for a later page.")]
Products = Annotated[list[str], Field(alias="product", description="Ids or titles.")]
Rising = Annotated[bool, Field(description="Only what has grown by more than chance explains.")]
Needs = Annotated[list[str], Field(alias="for", description='Such as "quiet, free parking".')]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")
    command: ClassVar[str]
    row: ClassVar[type[rows.Row]]
    text_fields: ClassVar[Mapping[str, TextField]] = TEXT_FIELDS

    format: Literal["json", "csv"] = "json"
    download: str | None = Field(None, description="A name, to get a CSV file for a spreadsheet.")

    @property
    def is_csv(self) -> bool:
        return self.format == "csv" or self.download is not None

    def answer(self, model: Any) -> Answer:
        return model.answer(**self.given())

    def batches(self, model: Any) -> Iterator[Answer]:
        yield self.answer(model)

    def given(self) -> dict[str, Any]:
        """By their names in Python."""
        return self.model_dump(exclude={"format", "download"})


class _Question(Parameters):
    question: ClassVar[type]

    category: str | None = Field(None, description="Only the products of this category.")
    city: str | None = Field(None, description="Only the reviews of this city.")
    since: str | None = Field(None, description="The first day, month or year.")
    until: str | None = Field(None, description="The last day, month or year.")
    where: list[str] = Field([], description="Such as stars=1 or stars<=2. Also <, >, >= and !=.")
    about: list[str] = Field([], description="Those that are counted for a need.")
    intent: Intent | None = Field(None, description="Those that ask, leave or report harm.")

    def answer(self, model: Model) -> Answer:
        return model.answer(self.question(**self.given()))


class QueryParameters(_Question):
    """Rank products, with pros, cons and quotes."""

    command = "query"
    question = ProductQuery
    row = rows.ProductRow

    words: str = Field("", description="Words of the title.")
    needs: Needs = []
    products: Products = []
    worst: bool = Field(False, description="The worst first.")
    recent: Count = Field(ProductQuery.recent, description="How many reviews a score uses.")
    min_reviews: Count = Field(ProductQuery.min_reviews, description="Of a listed product.")
    top: Top = ProductQuery.top
    offset: Offset = 0


class ThemesParameters(_Question):
    """List what people complain about or praise, with counts and quotes."""

    command = "themes"
    question = ThemeQuery
    row = rows.ThemeRow
    text_fields = THEME_FIELDS

    products: Products = []
    side: Side = "complaint"
    rising: Rising = False
    by: str | None = Field(None, description="month, version or any kept column.")
    sort: Order = "reviews"
    tree: bool = Field(False, description="With a row for each aspect, above its themes.")
    top: Top = ANSWER_ROWS
    offset: Offset = 0


class CompareParameters(_Question):
    """Show what sets products apart, beyond chance. One is set against its peers."""

    command = "compare"
    question = CompareQuery
    row = rows.DifferenceRow

    products: Products
    side: Side | None = None
    top: Top = ANSWER_ROWS


class AspectsParameters(_Question):
    """Set products side by side, aspect by aspect."""

    command = "aspects"
    question = AspectQuery
    row = rows.AspectRow

    products: Products = []
    needs: Needs = []
    by_category: bool = Field(False, description="Categories in place of products.")
    rising: Rising = False


class ReviewsParameters(_Question):
    """List the reviews behind a count, each with its passage."""

    command = "reviews"
    question = ReviewQuery
    row = rows.ReviewRow
    text_fields = REVIEW_FIELDS

    products: Products = []
    aspect: str | None = Field(None, description="Those that speak of this aspect.")
    theme: str | None = Field(None, description="Those that have this theme, by id or name.")
    side: Side | None = None
    scored: bool = Field(False, description="Those that have a score.")
    unexplained: bool = Field(False, description="Those that have no theme on `side`.")
    ids: list[str] = Field([], alias="review", description="Those with these ids.")
    top: Top = ANSWER_ROWS
    offset: Offset = 0

    def batches(self, model: Model) -> Iterator[Answer]:
        return in_batches(ReviewQuery(**self.given()), model.answer)


class BriefParameters(_Question):
    """Say what changed in the latest whole period, and what to fix first."""

    command = "brief"
    question = BriefQuery
    row = rows.BriefRow

    products: Products = []
    period: PeriodName = "month"


class CodebookParameters(Parameters):
    """List every theme and own aspect, with its examples and its count."""

    command = "codebook"
    row = rows.EntryRow

    def answer(self, model: Model) -> Answer:
        model.evidence.require_clauses()
        return model.entries.answer()


class ScoreParameters(Parameters):
    """Score each text from -1 to 1."""

    command = "score"
    row = rows.ScoreRow

    text: list[str] = Field([], description="The reviews to score.")
    category: str | None = Field(None, description="Use this category's words.")
    explain: bool = Field(False, description="With the words that weigh most.")

    def answer(self, model: Model) -> Answer:
        if not self.text:
            raise InputError("Give a review to score as {}.", Parameter("text"))
        return Answer(model.score(self.text, category=self.category, explain=self.explain))


class ScoreBody(ScoreParameters):
    """Score each text from -1 to 1. Many or long texts fit in a body and not in an address."""

    text: Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


OF_REVIEWS = (
    QueryParameters,
    ThemesParameters,
    CompareParameters,
    AspectsParameters,
    ReviewsParameters,
    BriefParameters,
    CodebookParameters,
    ScoreParameters,
)
