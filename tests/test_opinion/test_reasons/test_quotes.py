import pytest

from corpora import SAMPLES
from corpora.language import load_language
from opinion.reasons.quotes import clause_at
from opinion.text.tokens import Tokeniser


def test_every_quote_is_verbatim_and_traces_to_its_line(shop):
    lines = (SAMPLES / "reviews.csv").read_text("utf-8").splitlines()
    table = shop.aspects()
    assert len(table) > 50
    for row in table.itertuples():
        line = lines[int(row.review_id.removeprefix("reviews.csv:")) - 1]
        assert line.startswith(f"{row.product_id},") and row.quote in line


@pytest.mark.parametrize(
    ("place", "quote"),
    [(0, "The bed was soft."), (4, "Sadly the tap dripped"), (8, "it kept us up")],
)
def test_a_quote_is_its_clause_even_without_spaces(place, quote):
    assert (
        clause_at(
            "The bed was soft.Sadly the tap dripped,it kept us up",
            place,
            Tokeniser(load_language("en")),
        )
        == quote
    )
