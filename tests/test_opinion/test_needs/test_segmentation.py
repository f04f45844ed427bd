import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import InputError
from opinion import ProductQuery, ReviewQuery


@pytest.mark.parametrize(
    ("request_", "names"),
    [
        ("pool and good food", ["pool", "good food"]),
        ("pool; view + food", ["pool", "view", "food"]),
        ("room with a view", ["room with a view"]),
        ("pool with free parking", ["pool", "free parking"]),
        (
            "I am looking for a nice place with a pool but no dogs or kebab",
            ["pool", "no dogs", "no kebab"],
        ),
        (
            "somewhere quiet for light sleepers, near the lake",
            ["quiet", "light sleepers", "near the lake"],
        ),
        ("parking -park +valet", ["parking -park +valet"]),
        ("parking, -park", ["parking -park"]),
        ("pet-friendly", ["pet-friendly"]),
        ("parking -park and pool", ["parking -park", "pool"]),
        ("pool/parking", ["pool", "parking"]),
        ("I don't care about the pool, and can't stand dogs", ["no dogs"]),
        ("for my mother who uses a wheelchair", ["wheelchair"]),
        ("pool, Pool", ["pool"]),
    ],
)
def test_a_request_falls_into_its_needs(traps, request_, names):
    assert [need.name for need in traps.search.read(request_).needs] == names


def test_a_sentence_that_holds_one_word_asks_for_that_word(traps):
    assert traps.search.read("my mother needs a pool").needs == traps.search.read("pool").needs


def test_a_term_keeps_its_small_words(traps):
    phrases = [need.phrase for need in traps.search.read("a quick check in, log in").needs]
    assert phrases == [("quick", "check", "in"), ("log", "in")]


def test_what_is_left_out_is_told(traps):
    notices = traps.answer(ProductQuery(needs="somewhere with a pool, helipad")).notices
    assert [(notice.kind, notice.facts) for notice in notices[1:]] == [
        ("left_out", {"words": ["somewhere"]}),
        ("not_mentioned", {"needs": ["helipad"]}),
    ]


@pytest.mark.parametrize("request_", ["the", "-park", "???", "please recommend something for me"])
def test_a_request_without_a_need_is_refused(traps, request_):
    with pytest.raises(InputError, match="names no need"):
        traps.query(needs=request_)


def test_an_endless_request_is_refused(traps):
    with pytest.raises(InputError, match="may have 80 words, not 81"):
        traps.query(needs="pool, " * 81)


WORDS = """pool no not too free parking with a and or of in room view rude staff bad good the check
for it cold poor"""
PIECES = [*WORDS.split(), "-pool", "+valet", '+"bed bugs"', "-", ",", "é", "😀", "12", "{", "xqzzy"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map(" ".join))
def test_any_request_is_answered_or_refused_and_each_name_finds_its_own_reviews(traps, request_):
    try:
        rows = traps.answer(ProductQuery(needs=request_, top=99)).rows
    except InputError as error:
        assert "no need" in str(error) or "Nobody mentions" in str(error)
        return
    assert rows["score"].between(-1, 1).all()
    for row in rows.head(1).itertuples():
        for one in getattr(row, "need_scores", []):
            listed = traps.answer(ReviewQuery(row.product_id, about=one["need"])).rows
            assert len(listed) == one["mentions"]


def names_in(model, request_):
    return [need.name for need in model.search.read(request_).needs]


@pytest.mark.parametrize(
    ("request_", "names"),
    [
        ("cold, pool, view -hot", ["cold -hot", "pool", "view"]),
        ("pool, parking -table", ["pool -table", "parking"]),
        ("pool, parking -pool", ["parking"]),
        ("-pool, parking, pools", ["parking"]),
    ],
)
def test_a_strike_reaches_the_need_that_counts_its_word(traps, request_, names):
    assert names_in(traps, request_) == names


def test_a_strike_that_changes_nothing_is_told(traps):
    notices = traps.answer(ProductQuery(needs="pool -zebra")).notices
    assert [n.facts for n in notices if n.kind == "struck_unused"] == [{"struck": "zebra"}]


def test_no_denial_reaches_from_one_request_to_the_next(traps):
    assert names_in(traps, ["no dogs", "pool or parking"]) == ["no dogs", "pool", "parking"]


@pytest.mark.parametrize("request_", ["the pool is terrible", "I hate the pool", "no pool or dogs"])
def test_a_name_asks_for_the_same_need_again(traps, request_):
    for need in traps.search.read(request_).needs:
        (again,) = traps.search.read(need.name).needs
        assert (again.phrase, again.kind) == (need.phrase, need.kind)


def test_a_place_is_a_filter(shop):
    asked = shop.answer(ProductQuery(needs="a quiet hotel in Porto"))
    filtered = shop.answer(ProductQuery(needs="quiet", city="Porto"))
    assert asked.rows["product_id"].tolist() == filtered.rows["product_id"].tolist()
    assert asked.notices[0].facts == {"places": ["Porto"], "wanted": True, "request": "porto"}
    elsewhere = shop.query(needs="quiet, but not in Porto", category="hotels")
    assert len(elsewhere) and "Porto" not in set(elsewhere["city"])
    listed = shop.reviews(about="quiet in Porto")["review_id"]
    assert listed.tolist() == shop.reviews(about="quiet", city="Porto")["review_id"].tolist()


def test_a_place_alone_ranks_its_products(shop):
    assert shop.query(needs="the best hotel in Porto").equals(shop.query(city="Porto"))
