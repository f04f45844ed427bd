"""Every count is a set of reviews."""

import pandas as pd
import planted
import pytest
import user
from hypothesis import given, settings
from hypothesis import strategies as st

import opinion
from corpora import InputError
from opinion import ProductQuery

FILTERS = st.fixed_dictionaries(
    {},
    optional={
        "since": st.just("2024-03"),
        "until": st.just("2024-10"),
        "where": st.sampled_from([{"stars": 5}, {"stars": [1, 2, 4]}, {"language": "english"}]),
    },
) | st.sampled_from([{"category": "hotels"}, {"city": "porto"}])
NEEDS = st.sampled_from(["quiet", "good breakfast", "battery", "no noise", "sound, price"])


def listed(model, row, **asked):
    sides = (None, "praise", "complaint")
    return [len(model.reviews(row.product_id or (), side=side, **asked)) for side in sides]


@settings(max_examples=20)
@given(FILTERS, st.none() | NEEDS, st.booleans(), st.data())
def test_aspects_counts_are_listed(shop, filters, need, by_category, data):
    table = shop.aspects(needs=need or (), by_category=by_category, **filters)
    if table.empty:
        assert shop.reviews(about=need, **filters).empty
        return
    row = data.draw(st.sampled_from(list(table.fillna({"product_id": ""}).itertuples())))
    topic = {"about": row.aspect} if need else {"aspect": row.aspect}
    found = listed(shop, row, **topic, **filters | {"category": row.category})
    assert found == [row.mentions, row.praise, row.complaints]


@settings(max_examples=6)
@given(FILTERS, st.data())
def test_a_rankings_counts_are_listed(shop, filters, data):
    needs = "quiet, room" if filters.keys() & {"category", "city"} else "quiet, battery"
    rows = shop.answer(ProductQuery(needs=needs, min_reviews=1, **filters)).rows
    row = data.draw(st.sampled_from(list(rows.itertuples())))
    assert len(shop.reviews(row.product_id, scored=True, **filters)) == row.reviews
    assert len(shop.reviews(row.product_id, about=needs, **filters)) == row.mentions
    for one in row.need_scores:
        found = listed(shop, row, about=one["need"], **filters)
        assert found == [one["mentions"], one["praise"], one["complaints"]]
    for at, counts in ((1, row.pro_counts), (2, row.con_counts)):
        for one in counts:
            found = listed(shop, row, aspect=one["aspect"], **filters)
            if one["theme_id"]:
                found = listed(shop, row, theme=one["theme_id"], **filters)
                found[0] = len(shop.reviews(row.product_id, **filters))
            assert (found[0], found[at]) == (one["mentions"], one["reviews"])


def test_counts_hold_after_an_update_and_for_reviews_without_a_score(tmp_path):
    opinion.train(planted.corpus(), tmp_path)
    texts = ["The strap is awful", "The strap came in a box", "非常好"]
    model = opinion.update(pd.DataFrame({"product_id": "p0", "text": texts}), tmp_path)
    assert len(model.reviews("p0")) == 153
    assert len(model.reviews("p0", scored=True)) == model.query("p0")["reviews"][0] < 153
    for row in model.aspects("p0").itertuples():
        found = listed(model, row, aspect=row.aspect)
        assert found == [row.mentions, row.praise, row.complaints]


def test_rising_counts_are_listed_from_the_day_that_is_named(tmp_path):
    table = planted.aspect_corpus()
    table["date"] = table["date"].min() + (table["date"] - table["date"].min()) / 7
    table.loc[::2, "city"], table.loc[1::2, "city"] = "Málaga", "MALAGA"
    model = opinion.train(table, tmp_path)
    answer = model.answer(opinion.AspectQuery(rising=True, city="malaga"))
    row, since = next(answer.rows.itertuples()), answer.notices[0].facts["since"]
    assert listed(model, row, aspect=row.aspect, since=since) == [
        row.mentions,
        row.praise,
        row.complaints,
    ]


def test_a_kept_column_filters_and_is_listed_also_after_an_update(tmp_path, file):
    table = planted.corpus().assign(**{"App Version": ["1.1", "1.10", ""] * 200})
    export = file("reviews.csv", table.to_csv(index=False))
    user.output("train", export, "--keep", "app_version", "--model", tmp_path / "m")
    new = {"product_id": "p0", "text": ["Great strap"], "app version": "1.10", "by": "a@b.org"}
    model = opinion.update(pd.DataFrame(new), tmp_path / "m", keep="by")
    rows = model.reviews(where={"App Version": "1.10"})
    assert rows["app_version"].tolist() == ["1.10"] * 201
    assert rows["by"].count() == 1 and "a@b.org" not in rows["by"].dropna().iloc[0]
    assert model.query(where={"app_version": "1.1"})["reviews"].sum() == 200


@pytest.mark.parametrize(("keep", "message"), [("User ID", "no authors"), ("size", "no file has")])
def test_an_author_or_a_missing_column_is_not_kept(tmp_path, keep, message):
    with pytest.raises(InputError, match=message):
        opinion.train(planted.corpus(), tmp_path, keep=keep)


def test_filters_agree_with_the_input(hotels):
    table = planted.aspect_corpus()
    wanted = table[(table["city"] == "Inland") & table["date"].between("2023-02-01", "2023-02-28")]
    found = hotels.reviews(city="inland", since="2023-02", until="2023-02")
    assert sorted(found["review_id"]) == sorted(wanted["review_id"])
    assert found["date"].is_monotonic_decreasing
    assert len(hotels.reviews()) == len(table)
    assert len(hotels.reviews(where={"Product ID": ["CALM", "loud"], "city": "Sandby"})) == 120


def test_a_row_has_its_passage_and_its_aspects(hotels):
    rows = hotels.reviews("loud", about="quiet", side="complaint", top=5)
    assert set(rows["passage"]) == {"It was horribly noisy, sadly."}
    for row in rows.itertuples():
        assert row.passage in row.text and row.side == "complaint" and row.verdict < 0
        assert sorted(row.aspects) == ["bed", "breakfast", "noisy", "pool", "shower"]
        assert row.aspect_scores[row.aspects.index("noisy")] < 0


def test_a_reviews_first_aspect_is_what_it_speaks_of_most(tmp_path):
    opinion.train(planted.aspect_corpus(), tmp_path)
    texts = [
        f"The {a} was awful. The {b} is blue. We saw the {b}. The {b} is there."
        for a, b in (("bed", "pool"), ("pool", "bed"))
    ]
    model = opinion.update(pd.DataFrame({"product_id": "new", "text": texts}), tmp_path)
    assert model.reviews("new").set_index("text")["aspects"][texts].tolist() == [
        ["pool", "bed"],
        ["bed", "pool"],
    ]


def test_an_analyst_can_pivot_on_aspects(hotels):
    long = hotels.reviews().explode(["aspects", "aspect_scores"])
    pivot = long.pivot_table("aspect_scores", "product_id", "aspects")
    expected = hotels.aspects().pivot(index="product_id", columns="aspect", values="score")
    assert pivot.to_numpy(float) == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_a_need_and_an_aspect_must_both_be_met(hotels):
    both = hotels.reviews(about="quiet", aspect="POOL", side="praise")["review_id"]
    each = (
        hotels.reviews(side="praise", **one) for one in ({"about": "quiet"}, {"aspect": "pool"})
    )
    assert set(both) == set.intersection(*(set(one["review_id"]) for one in each)) != set()


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"aspect": "showr"}, "Did you mean 'shower'"),
        ({"city": "Atlantis"}, "Choose from: Inland, Sandby"),
        ({"where": {"colour": "red"}}, "no column 'colour'"),
        ({"where": {"stars": 5}}, "have no stars"),
        ({"where": {"product_id": "lod"}}, "no review whose product_id is 'lod'"),
        ({"where": {"city": []}}, "no value"),
        ({"city": "Sandby", "where": {"product_id": "loud"}}, "No review passes all"),
        ({"side": "both"}, "praise or complaint"),
        ({"top": 0}, "1 or more"),
    ],
)
def test_a_mistaken_filter_is_named(hotels, asked, message):
    with pytest.raises(InputError, match=message):
        hotels.reviews(**asked)


def test_the_command_marks_the_passage_and_only_its_table_is_cut_short(hotels):
    command = "reviews", "calm", "--about", "beach", "--model", hotels.store.folder
    done = user.run(*command, COLUMNS="400")
    assert done.stdout.count("«We loved the wonderful beach.»") == 20
    assert "Reviews: 120; 20 listed." in done.stderr
    rows = user.rows(*command)
    assert len(rows) == 120 and {"beach", "bed", "pool"} <= set(rows[0]["aspects"])
    assert len(user.output(*command, "--format", "csv").splitlines()) == 121
    assert user.rows(*command, "--side", "complaint") == []
    assert "COLUMN=VALUE" in user.error(*command, "--where", "stars")
