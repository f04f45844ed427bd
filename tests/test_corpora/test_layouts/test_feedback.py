import pandas as pd
import pytest

from corpora import InputError, Reading
from corpora.layouts.events import EVENTS
from corpora.layouts.feedback import Meanings, judge
from corpora.layouts.table_sets import read_tables

SIGNS = "-.~+"  # a dislike, a glance, lukewarm, a like


def judged(meanings=Meanings(), **columns):  # noqa: B008
    table = pd.DataFrame(columns).assign(user="u", item="i")
    events = read_tables(table, [EVENTS], Reading()).tables[EVENTS.name]
    return "".join(SIGNS[meaning] for meaning in judge(events, meanings, notify=True))


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        ([1, 2, 3, 4, 5, None], "--~++~"),
        ([0.5, 2.5, 3, 3.5, 5], "-~~++"),
        ([0, 1, 2], "-~+"),
        ([0, 1], "-+"),
        ([1, 1], "++"),
        ([-1, -1], "--"),
        ([-1, 0, 1], "-~+"),
        ([-0.9, -0.05, 0.1, 0.8], "--~+"),
        ([-1, 2, 6, 9, 10], ".-~++"),
        ([*[0] * 11, 2, 10], "." * 11 + "-+"),
        ([10, 50, 95], "-~+"),
        (["1/5", "9/10", "thumbs down", "★★★★"], "-+-+"),
    ],
)
def test_ratings_on_any_scale(ratings, expected):
    assert judged(rating=ratings) == expected


def test_a_given_scale_decides():
    assert judged(Meanings(scale="1-10"), stars=[3, 4, 5]) == "--~"


def test_events_by_their_words():
    events = ["Purchase", "addToCart", "page_view", "Order Refunded", "remove_from_cart", "unlike"]
    assert judged(event=events) == "++.---"


def test_a_return_is_a_dislike_whatever_the_rating():
    assert judged(event=["buy", "buy", "refund"], rating=5, qty=[2, -1, 1]) == "+--"


def test_an_unknown_event_is_named_and_is_no_like(caplog):
    assert judged(event=["buy", "zap", "not_delivered"]) == "+.."
    assert "Unknown events, counted as glances: zap (1), not_delivered (1)" in caplog.text
    assert judged(Meanings(good=["ZAP"], bad=["buy"]), event=["buy", "zap"]) == "-+"


def test_a_mistyped_event_is_refused():
    with pytest.raises(InputError, match="Did you mean 'zapped'"):
        judged(Meanings(good=["zaped"]), event=["zapped"])


def test_verdicts_in_other_columns():
    assert judged(is_recommended=["true", "false"]) == judged(clicked=[1, 0]) == "+-"
    assert judged(event="purchase", order_status=["pending", "returned"]) == "+-"
    assert judged(stars=[1, 1]) == "--"


def test_a_word_of_praise_beside_an_unknown_one_makes_no_like():
    events = (
        "order_declined checkout_error never_delivered rate_limited session_end ready not_cancelled"
    )
    assert judged(event=[*events.split(), ""]) == "." * 8
    assert judged(event="buy", status=["failed", "paid"]) == ".+"
