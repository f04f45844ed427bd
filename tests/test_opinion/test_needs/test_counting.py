"""Which reviews count for a need, and on which side. `planted.TRAPS` has the texts."""

import pandas as pd
import planted
import pytest

import opinion
from opinion import ReviewQuery


def counts(model, need):
    """By product: mentions, praise and complaints."""
    table = model.aspects(needs=need).set_index("product_id")
    return {p: tuple(row) for p, row in table[["mentions", "praise", "complaints"]].iterrows()}


def test_a_name_is_not_the_thing(traps):
    assert counts(traps, "parking").keys() == {"garage", "meter"}
    assert counts(traps, "park") == {}


def test_a_quality_belongs_to_its_own_noun_and_its_denial_complains(traps):
    assert counts(traps, "free parking") == {"garage": (7, 7, 0), "meter": (2, 0, 2)}


def test_half_a_phrase_does_not_count(traps):
    assert counts(traps, "pet friendly") == {"kennel": (3, 3, 0)}
    assert counts(traps, "room service") == {"curry": (2, 0, 2)}
    assert counts(traps, "free biryani") == {}


def test_neither_a_sibling_nor_another_sense_counts(traps):
    assert counts(traps, "biryani").keys() == {"curry"}
    assert counts(traps, "dog").keys() == {"kennel"}


def test_absence_counts_against_a_thing_and_not_trying_it_says_nothing(traps):
    assert counts(traps, "pool -table") == {"dry": (6, 0, 4), "wet": (5, 4, 1)}


@pytest.mark.parametrize("need", ["no bed bugs", "without bed bugs", "bed bugs"])
def test_the_absence_of_a_fault_is_praise(traps, need):
    assert counts(traps, need) == {"bitten": (4, 0, 4), "spared": (2, 2, 0)}


def test_a_wish_for_absence_turns_a_good_thing_around(traps):
    assert counts(traps, "no pool -table") == {"dry": (6, 4, 0), "wet": (5, 0, 5)}


def test_a_fault_does_not_come_back_as_praise_of_its_noun(traps):
    assert counts(traps, "rude staff") == {
        "surly": (6, 0, 6),
        "kind": (3, 3, 0),
        "locked": (1, 0, 1),
    }
    assert counts(traps, "cold food") == {"surly": (3, 0, 3)}
    assert counts(traps, "terrible pool") == {"dry": (4, 0, 4), "wet": (1, 0, 1)}


def test_a_failure_counts_only_where_it_is_reported(traps):
    assert counts(traps, "can't log in") == {"locked": (1, 0, 1)}
    assert counts(traps, "log in")["locked"][0] == 2


def test_one_word_and_two_find_each_other(traps):
    assert counts(traps, "bedbugs")["bitten"] == counts(traps, "bed bugs")["bitten"]
    assert counts(traps, "free wifi") == counts(traps, "free Wi-Fi") == {"meter": (3, 3, 0)}


def test_two_negatives_ask_for_the_thing(traps):
    assert counts(traps, "not a bad pool") == counts(traps, "pool")


def test_a_slip_that_some_reviewer_made_too_finds_the_word(tmp_path, caplog):
    table = planted.corpus()
    table.loc[0, "text"] += " Great batery."
    model = opinion.train(table, tmp_path)
    assert counts(model, "batery") == counts(model, "battery")
    assert "Read 'batery' as 'battery'" in caplog.text


def test_room_with_a_view_is_one_need_within_one_clause(traps):
    assert counts(traps, "room with a view") == {"lake": (4, 4, 0)}


def test_a_word_can_be_added_and_struck(traps):
    assert counts(traps, "parking +valet")["garage"][0] == counts(traps, "parking")["garage"][0] + 1
    assert counts(traps, "parking +valet -parking") == {"garage": (1, 1, 0)}
    assert counts(traps, "service -room").keys() == {"wall"}


def test_the_counted_words_are_told_with_their_numbers(traps):
    counted = traps.answer(ReviewQuery(about="no bed bugs")).notices[0]
    assert counted.facts == {
        "need": "no bed bugs",
        "reviews": 6,
        "avoided": True,
        "wordings": {"bed bugs": 4, "bedbugs": 2},
    }
    assert "bed bugs 4, bedbugs 2" in str(counted)


def test_a_topic_is_not_its_own_verdict(tmp_path):
    table = planted.corpus()
    angry = table["stars"] == 1
    table.loc[angry, "text"] += " The pint is in the bin."
    said = "It is the pint glass from the farm shop."  # too unlike the others to join their theme
    told = pd.DataFrame({"product_id": "told", "user_id": list("abcde"), "text": said})
    model = opinion.train([table, told], tmp_path, aspects="pint=pint")
    assert model.words("pint")["weight"][0] < -0.3
    assert counts(model, "pint")["told"] == (5, 0, 0)
    assert model.aspects("told").set_index("aspect")["complaints"]["pint"] == 0


def test_a_word_that_first_appears_in_an_update_is_found(tmp_path):
    opinion.train(planted.corpus(), tmp_path)
    texts = ["The screen is great and the lanyard is excellent", "The screen is fine. No lanyards"]
    model = opinion.update(pd.DataFrame({"product_id": "p0", "text": texts}), tmp_path)
    assert counts(model, "lanyard") == {"p0": (2, 1, 1)}


@pytest.fixture(scope="module")
def twofold(tmp_path_factory):
    table = planted.with_said(
        planted.corpus([1] * 6 + [0] * 2, each=40),
        p0=["We stayed at the Natura Park again"] * 6,
        p1=["We love the Garden a lot"] * 2,
        p2=["It is easy to park", "There is a lovely park", "The garden is lovely"],
        p3=["We felt safe", "The safe was in a box"],
        p4=["We had asked for quiet", "There is little noise"] * 2,
        p5=["The noise is great", "There is no noise"] * 4,
    )
    table.loc[table["product_id"] == "p1", "product_title"] = "The Garden"
    return opinion.train(table, tmp_path_factory.mktemp("twofold"), aspects="din=noise")


def test_a_products_own_name_and_the_wrong_part_of_speech_do_not_count(twofold):
    assert counts(twofold, "park") == counts(twofold, "garden") == {"p2": (1, 1, 0)}
    assert counts(twofold, "safe") == {"p3": (1, 1, 0)}


def test_what_is_supposed_or_played_down_takes_no_side(twofold):
    assert counts(twofold, "quiet")["p4"] == (4, 0, 0)


def test_the_absence_of_a_nuisance_praises_its_aspect(twofold):
    rows = twofold.reviews("p5", aspect="din")
    assert set(rows["side"][rows["passage"] == "There is no noise."]) == {"praise"}


def test_a_title_is_a_passage_of_its_own(tmp_path):
    titled = pd.DataFrame({"product_id": ["t"], "title": "Awful strap", "text": "great screen"})
    model = opinion.train([planted.corpus(), titled], tmp_path)
    listed = [model.reviews("t", about=need).loc[0] for need in ("strap", "screen")]
    assert [(row["passage"], row["side"]) for row in listed] == [
        ("Awful strap", "complaint"),
        ("great screen", "praise"),
    ]


SIDED = {
    "We didn't have breakfast at the hotel": ("breakfast", "neutral"),
    "The screen is great, and I never had dessert": ("dessert", "neutral"),
    "They don't have breakfast": ("breakfast", "complaint"),
    "We didn't have a good breakfast": ("breakfast", "complaint"),
    "We didn't have towels": ("towels", "complaint"),
    "The only downside is parking": ("parking", "complaint"),
    "My only gripe was the parking": ("parking", "complaint"),
    "We walked to the parking on our anniversary": ("parking", "neutral"),
    "It has great parking spaces" + ", and we came by the old mill" * 6: ("parking", "praise"),
}


@pytest.fixture(scope="module")
def glad(tmp_path_factory):
    """Only glad reviews speak of an only downside, or of an anniversary."""
    table = planted.corpus()
    often = " The only downside is the box. My only gripe was the box. It was our anniversary."
    table.loc[table["stars"] == 5, "text"] += often
    said = pd.DataFrame({"product_id": list(SIDED), "text": list(SIDED)})
    said["text"] += ". The battery is great."
    return opinion.train([table, said], tmp_path_factory.mktemp("glad"))


@pytest.mark.parametrize("text", SIDED)
def test_a_side_is_the_clauses_own_and_whatever_is_counted_is_quoted(glad, text):
    need, side = SIDED[text]
    assert glad.reviews(text, about=need)["side"].tolist() == [side]
    row = glad.answer(opinion.ProductQuery(needs=need, products=[text], min_reviews=1)).rows
    quoted = row[["pro_quote", "con_quote"]].notna().any().tolist()
    assert quoted == [side == "praise", side == "complaint"]
