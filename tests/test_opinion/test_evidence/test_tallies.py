import pandas as pd
import planted
import pytest

import opinion
from opinion.evidence import tallies
from opinion.tuning import Tuning


@pytest.fixture(scope="module")
def aspects(tmp_path_factory):
    """Each text is the one review of a product that is named for what it shows."""
    texts = {
        "borrows": "The screen and the strap are excellent",
        "mixed": "The battery is great. My sister said that the battery in the box that came to "
        "our home in March is awful",
        "quoted": "The handle is in a box. The handle is wonderful. The handle came in March",
    }
    extra = pd.DataFrame({"product_id": list(texts), "text": list(texts.values())})
    model = opinion.train(pd.concat([planted.corpus(), extra]), tmp_path_factory.mktemp("m"))
    return model.aspects(list(texts)).set_index(["product_id", "aspect"])


def test_a_clause_without_a_verdict_borrows_from_its_passage(aspects):
    assert aspects.loc[("borrows", "screen"), "score"] > 0.1


def test_a_short_clause_outweighs_a_long_one(aspects):
    assert aspects.loc[("mixed", "battery"), "praise"] == 1


def test_the_quote_is_the_most_decided_clause(aspects):
    assert aspects.loc[("quoted", "handle"), "quote"] == "The handle is wonderful."


def test_a_faint_verdict_counts_only_if_its_review_agrees(gadgets):
    mentions = (
        gadgets.stored_reviews.mentions(["strap"])
        .drop_duplicates("row")
        .assign(topic=0, central=True)
    )
    reviews = gadgets.stored_reviews.ranked
    for verdict, everywhere in ((-0.25, False), (-0.35, True)):
        tally = tallies.by_review(mentions.assign(verdict=verdict), reviews, Tuning())
        unhappy = reviews["score"][tally["review"]].to_numpy() < 0
        assert (tally["complaint"] == (unhappy | everywhere)).all() and not unhappy.all()
