import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.cells.prices import Span
from corpora.language import bundled
from opinion.requests.grammar import Role
from opinion.requests.parser import Mood, parse

NAMES = {"ruins", "no smoking", "tea"}
PLACES = {"paris", "nice", "new york"}


def wishes(text, code="en"):
    return parse(
        text,
        bundled(code),
        lambda said: " ".join(said) in NAMES,
        lambda said: " ".join(said) in PLACES,
    )


def read(text, code="en"):
    def shown(wish):
        place = "@" * (wish.role is Role.PLACE)
        return "|" * wish.alternative + "-?+"[wish.sign.value + 1] + place + wish.text

    return ", ".join(shown(wish) for wish in wishes(text, code) if wish.text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("quiet, except breakfast", "+quiet, -breakfast"),
        ("breakfast is not for me", "-breakfast"),
        ("can't sleep without a fan", "+fan"),
        ("I don't need parking", "?parking"),
        ("Italian or not pizza", "+italian, |-pizza"),
        ("no sushi or pizza", "-sushi, -pizza"),
        ("not cheap Italian", "-cheap, +italian"),
        ("my mother uses a wheelchair", "+wheelchair"),
        ("no smoking, ruins", "+no smoking, +ruins"),
        ("golf is not my cup of tea", "-golf"),
        ("Dislikes: golf, wine. Likes: tea", "-golf, -wine, +tea"),
        ("avoid noise, pool", "-noise, +pool"),
        ("quiet, no problems", "+quiet, -problems"),
        ("essential oils, customer care, coke zero", "+essential oils, +customer care, +coke zero"),
        ("kid-free with free wine", "-kid, +free wine"),
    ],
)
def test_signs(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a quiet hotel in Paris", "+quiet, +@paris"),
        ("a quiet New York hotel", "+quiet, +@new york"),
        ("no pool in Paris", "-pool, +@paris"),
        ("a pool, but not in Paris", "+pool, -@paris"),
        ("a pool outside Paris or Nice", "+pool, -@paris"),
        ("far away from Paris", "+far, -@paris"),
        ("a nice pool in Nice", "+pool, +@nice"),
        ("near the Paris metro", "+paris metro"),
        ("flying from Paris", "+flying paris"),
    ],
)
def test_places(text, expected):
    assert read(text) == expected


def test_a_price_is_a_wish_of_its_own():
    thing, price = wishes("no pizza under $1,200")
    assert (thing.text, thing.wanted) == ("pizza", False)
    assert (price.price, price.wanted) == (Span(0, 1200, strict=True), True)


def test_edits_keep_their_words_together():
    found = [(wish.role, wish.text) for wish in wishes('parking -park +"valet service"')]
    assert found == [(Role.THING, "parking"), (Role.STRUCK, "park"), (Role.ADDED, "valet service")]


def test_a_thing_that_is_unwanted_only_in_being_bad_has_a_fault():
    found = [
        (wish.text, wish.fault) for wish in wishes("poor service, the staff are rude, no pool")
    ]
    assert found == [("service", ("poor",)), ("staff", ("are", "rude")), ("pool", ())]


@pytest.mark.parametrize(
    ("text", "mood"),
    [("wine", Mood.LISTED), ("I love wine", Mood.ASKED), ("I sell wine", Mood.TOLD)]
    + [("wine isn't what I meant", Mood.DOUBTED)],
)
def test_moods(text, mood):
    assert wishes(text)[0].mood is mood


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "piscine, sans bruit", "+piscine, -bruit"),
        ("de", "Pool, aber keine Hunde oder Katzen", "+pool, -hunde, -katzen"),
        ("tr", "havuz, gürültü yok", "+havuz, -gürültü"),
        ("zh", "早餐，不要噪音", "+早餐, -噪音"),
    ],
)
def test_other_languages_go_by_their_own_lists(code, text, expected):
    assert read(text, code) == expected


PIECES = "no not I love hate is or and but with free , . : ? -x +y $5 in paris tea pool 👍 {"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join))
def test_any_text_gives_wishes_that_have_words(text):
    assert all(wish.words for wish in wishes(text))
