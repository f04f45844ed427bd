"""Listing themes, comparing products, and themes among the pros and cons."""

import io

import pandas as pd
import planted
import pytest
import user
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

import opinion
from corpora import InputError
from opinion.answers.products.top_themes import with_themes

FILTERS = st.sampled_from(
    [
        {},
        {"since": "2024-03"},
        {"where": {"stars": [1, 2, 4]}},
        {"category": "hotels"},
        {"city": "porto"},
    ]
)
SIDES = st.sampled_from(["praise", "complaint"])


def one_of(table, data):
    return data.draw(st.sampled_from(list(table.itertuples())))


@given(FILTERS, SIDES, st.sampled_from([(), "T1", ["T1", "T3"]]), st.data())
def test_a_themes_figures_are_those_of_its_reviews(shop, filters, side, products, data):
    row = one_of(shop.themes(products, side=side, **filters), data)
    every, own = (
        shop.reviews(products, **filters),
        shop.reviews(products, theme=row.theme_id, **filters),
    )
    assert (row.reviews, row.share) == (len(own), len(own) / len(every))
    assert row.stars == pytest.approx(own["stars"].mean())
    assert set(own["side"]) == {side} and set(row.review_ids) <= set(own["review_id"])
    assert sum(row.theme_id in ids for ids in every["theme_ids"]) == row.reviews


@given(FILTERS, st.sampled_from([["T1"], ["T1", "T3"]]), st.data())
def test_a_comparisons_counts_are_listed(shop, filters, products, data):
    row = one_of(shop.compare(products, **filters), data)
    point = {"theme": row.theme_id} if row.kind == "theme" else {"aspect": row.name}
    field = shop.reviews(products if len(products) > 1 else (), **filters | {"category": "hotels"})
    has = field["review_id"].isin(shop.reviews(side=row.side, **point)["review_id"])
    own = field["product_id"] == row.product_id
    assert (row.reviews, row.share, row.others) == (
        has[own].sum(),
        has[own].mean(),
        has[~own].mean(),
    )


def test_the_unexplained_are_the_complaining_reviews_without_a_complaint(shop):
    facts = shop.answer(opinion.ThemeQuery()).notices[0].facts
    ids = shop.reviews(side="complaint")["theme_ids"]
    assert facts["sided"] == len(ids)
    assert facts["unexplained"] == sum(not any(id[0] == "c" for id in own) for own in ids) > 0


def test_a_table_by_a_column_adds_up(kettles):
    total = kettles.themes().set_index("theme_id")["reviews"]
    for by, groups in (("month", 12), ("country", 2), ("product_id", 3)):
        table = kettles.themes(by=by)
        assert len(table) == len(total) * groups
        assert table.groupby("theme_id")["reviews"].sum().to_dict() == total.to_dict()
    row = kettles.themes(by="country").iloc[0]
    assert row["share"] == row["reviews"] / len(kettles.reviews(where={"country": row["country"]}))


def test_impact_puts_a_common_but_mild_complaint_last(kettles):
    by_reviews, by_impact = kettles.themes(), kettles.themes(sort="impact")
    assert "nois" not in by_reviews["name"].iloc[-1] and "nois" in by_impact["name"].iloc[-1]


def test_impact_is_how_far_the_score_moves_without_those_reviews(own_kettles):
    model = opinion.Model(own_kettles)
    row, every = model.themes("ash").iloc[0], model.reviews("ash").dropna(subset="score")
    rest = every[[row["theme_id"] not in ids for ids in every["theme_ids"]]]
    prior = model.settings.tuning.prior_reviews
    score = model.query("ash", recent=10_000)["score"][0]
    imagined = score * (len(every) + prior) - every["score"].sum()
    assert row["impact"] == pytest.approx(
        (rest["score"].sum() + imagined) / (len(rest) + prior) - score
    )


def test_what_every_product_has_is_not_the_news(kettles):
    assert "leak" in kettles.themes("ash")["name"][0]
    first = kettles.compare("ash").iloc[0]
    assert "rust" in first["name"] and first["others"] == 0 and first["chance"] < 1e-6


def test_products_side_by_side_have_a_row_each(kettles):
    rows = kettles.compare(["birch", "ash"], side="complaint", top=2)
    assert rows["product_id"].tolist()[:2] == ["ash", "birch"] and len(rows) == 4
    ash = rows.iloc[0]
    alone = fisher_exact([[ash["reviews"], 300 - ash["reviews"]], [0, 300]]).pvalue
    assert "rust" in ash["name"] and alone <= ash["chance"] < 100 * alone


def test_like_products_do_not_differ(kettles):
    answer = kettles.answer(opinion.CompareQuery(["birch", "cedar"]))
    assert answer.notices[-1].kind == "no_difference" and answer.rows["chance"].min() > 0.05


def test_a_comparison_needs_something_to_compare(kettles):
    for asked, message in [
        ({"products": []}, "Name from 1"),
        ({"products": "ash", "where": {"product_id": "ash"}}, "no peers"),
        ({"products": ["ash", "birch"], "where": {"product_id": "ash"}}, "No review of 'birch'"),
    ]:
        with pytest.raises(InputError, match=message):
            kettles.compare(**asked)


def test_cons_speak_in_themes_where_that_says_more(kettles, hotels):
    row = kettles.answer(opinion.ProductQuery("ash")).rows.iloc[0]
    rust = kettles.themes("ash").set_index("name").filter(like="rust", axis=0).iloc[0]
    entry = {
        "aspect": rust.name,
        "reviews": rust["reviews"],
        "mentions": 300,
        "theme_id": rust["theme_id"],
    }
    assert entry in row["con_counts"]
    assert row["con_review_id"] in set(
        kettles.reviews("ash", aspect=row["con_aspect"])["review_id"]
    )
    # "Shower was poor" says no more than "shower".
    assert "shower was" in " ".join(hotels.themes("grim")["name"])
    assert "was" not in hotels.query("grim")["cons"][0]


def test_a_small_theme_does_not_push_out_a_large_aspect():
    aspects = pd.DataFrame({"product": [0], "aspect": "breakfast", "complaint": 17, "mentions": 20})
    theme = {"product": 0, "theme": 0, "theme_id": "c1", "name": "cold eggs", "aspect": "breakfast"}
    theme |= {"all": 30, "bare": False, "marks_out": False, "words": ["eggs"]}
    for reviews, listed in ((8, "breakfast"), (9, "cold eggs")):
        cons = with_themes(aspects, pd.DataFrame([theme | {"reviews": reviews}]), "complaint")
        assert cons["aspect"].tolist() == [listed]


def test_the_commands_give_lists_in_json_and_text_in_csv(kettles):
    model = "--model", kettles.store.folder
    rows, expected = user.rows("themes", *model), kettles.themes()
    assert [row["quotes"] for row in rows] == expected["quotes"].tolist()
    table = pd.read_csv(io.StringIO(user.output("themes", *model, "--format", "csv")))
    assert table["words"].tolist() == expected["words"].map(", ".join).tolist()
    across = user.output("themes", "--by", "country", "--top", 2, *model).splitlines()
    assert [line.split()[0] for line in across[2:]] == ["Ireland", "UK"]
    assert user.rows("compare", "ash", *model, "--top", 1)[0]["product_id"] == "ash"


def test_version_country_and_language_are_kept_by_default(tmp_path):
    columns = {
        "reviewCreatedVersion": ["1.9", "1.10"] * 300,
        "Country": "DE",
        "Reviewer Language": "en",
    }
    model = opinion.train(planted.corpus().assign(**columns), tmp_path)
    assert len(model.reviews(where={"version": "1.10", "country": "de", "language": "en"})) == 300
