import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from corpora import SAMPLES
from corpora.language import load_language
from opinion.evidence.quotability import SHORTLIST
from opinion.evidence.quotes import CELL, LONGEST, choose, passages_at
from opinion.text.tokens import Tokeniser


def passage(text, place, by_clause=False):
    tokeniser = Tokeniser(load_language("en"))
    review, places = np.array([0]), np.array([place])
    return passages_at(pd.Series([text]), review, places, np.array([by_clause]), tokeniser)[0]


def quotes_of(texts, tmp_path):
    extra = pd.DataFrame({"product_id": "x", "user_id": range(len(texts)), "text": texts})
    return (
        opinion.train([planted.corpus(), extra], tmp_path).aspects("x").set_index("aspect")["quote"]
    )


def test_every_quote_is_verbatim_and_traces_to_its_line(shop):
    lines = (SAMPLES / "reviews.csv").read_text("utf-8").splitlines()
    table = shop.aspects().dropna(subset="quote")
    assert len(table) > 50
    for row in table.itertuples():
        line = lines[int(row.review_id.removeprefix("reviews.csv:")) - 1]
        assert line.startswith(f"{row.product_id},") and row.quote in line
    assert not table.duplicated(["product_id", "quote"]).any()


@pytest.mark.parametrize(
    ("text", "place", "quote"),
    [
        ("The bed was soft.Sadly the tap dripped,it kept us up", 0, "The bed was soft."),
        (
            "The bed was soft.Sadly the tap dripped,it kept us up",
            8,
            "Sadly the tap dripped,it kept us up",
        ),
        ("He said 'thanks'.I left", 1, "He said 'thanks'."),
        ("Nice bed, but the tap dripped.", 1, "Nice bed"),
        ("Nice bed, but the tap dripped.", 4, "the tap dripped."),
        ("Fine.<br />Ben &amp; Jerry&#39;s is B&amp;amp;B good", 1, "Ben & Jerry's is B&B good"),
        ("R&D and <b>bold</b> stay", 0, "R&D and <b>bold</b> stay"),
    ],
)
def test_a_quote_is_its_whole_passage_as_a_reader_saw_it(text, place, quote):
    assert passage(text, place) == quote


def test_of_a_mixed_or_endless_passage_only_the_clause_is_quoted():
    assert passage("Great bed, and the tap was awful", 4, by_clause=True) == "the tap was awful"
    endless = passage("word " * 500 + "tap " + "word " * 500, 500).split()
    assert len(endless) == LONGEST and "tap" in endless


def test_the_quote_is_typical_and_not_the_most_gushing(tmp_path):
    usual = [f"The battery is great and lasts {time}." for time in ("days", "hours", "weeks")]
    gushing = "Perfect wonderful excellent battery!!!"
    assert quotes_of([gushing, *usual], tmp_path)["battery"] in usual


def test_of_equally_clear_quotes_the_one_most_like_the_others_is_chosen():
    texts = [
        "My uncle paints logos.",
        "It lasts days.",
        "It lasts for days and hours.",
        "It lasts hours.",
    ]
    cell = pd.DataFrame({"product": 0, "topic": 0, "side": 1, "merit": 1.0, "quote": texts})
    assert choose(cell, Tokeniser(load_language("en")))["quote"].tolist() == [texts[2]]


def test_one_passage_serves_one_aspect(tmp_path):
    quotes = quotes_of(
        ["A great screen and a great strap.", "great strap", "great screen"], tmp_path
    )
    assert quotes.is_unique and "A great screen and a great strap." in quotes.tolist()


def test_a_text_may_give_several_quotes_in_any_batch(monkeypatch):
    monkeypatch.setattr("opinion.evidence.quotes.BATCH", 2)
    texts = pd.Series(["Fine bed. Cold tea.", "...", "Never quoted.", "Loud street.", "!"])
    places, tokeniser = np.array([2, 0, 1, 0, 0]), Tokeniser(load_language("en"))
    found = passages_at(
        texts, np.array([0, 1, 3, 0, 4]), places, np.zeros(5, bool), tokeniser
    ).tolist()
    assert found == ["Cold tea.", "...", "Loud street.", "Fine bed.", "!"]


def test_a_product_in_several_parts_has_one_shortlist_with_its_best_first(tmp_path):
    reviews = planted.corpus()
    opinion.train(reviews[::2], tmp_path)
    opinion.update(reviews[1::2], tmp_path)
    model = opinion.Model(tmp_path)
    assert model.stored_reviews.placement["product"].duplicated().any()
    merits = model.evidence.shortlists(model.catalogue.numbered.index).groupby(CELL)["merit"]
    assert merits.size().max() == SHORTLIST
    assert merits.is_monotonic_decreasing.all()
