from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from corpora import InputError
from corpora.language import bundled
from opinion.requests.grammar import grammar_of
from opinion.text.names import sanitise
from recsys import Passions
from recsys.cities.mapper.lexicon import travel_lexicon

NAMES = "Wine,Food,Museums,Churches,Beaches,Nightlife,Cafés,City_Walks,Parks,"
NAMES += "Cycling,Arts and Crafts,Street Food"
MAPPER = Passions(NAMES.split(","))
ANSWERS = [
    ("WINE", "Wine", "exact"),
    ("cafes", "Cafés", "exact"),
    ("city walks", "City_Walks", "exact"),
    ("church", "Churches", "inflection"),
    ("musuems", "Museums", "spelling"),
    ("vino", "Wine", "synonym"),
    ("sushi", "Food", "narrower term"),
    ("cyclist", "Cycling", "derived form"),
    ("going clubbing", "Nightlife", "narrower term"),
    ("night out", "Nightlife", "alias"),
    ("I love old churches", "Churches", "exact"),
    ("wine tasting", "Wine", "alias"),
    ("religious buildings", "Churches", "alias"),
    ("caffeinated", "Cafés", "meaning"),
]


@pytest.mark.parametrize(("text", "passion", "how"), ANSWERS)
def test_each_way_to_reach_a_passion(text, passion, how):
    (row,) = MAPPER.normalize(text).to_dict("records")
    assert (row["query"], row["passion"], row["how"], row["wanted"]) == (text, passion, how, True)


@pytest.mark.parametrize("text", ["wind", "tax return", "car park", "parking", "", "!!!"])
def test_nothing_close_is_refused_with_suggestions(text):
    (row,) = MAPPER.normalize(text).to_dict("records")
    assert pd.isna(row["passion"]) and row["suggestions"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("old churches, musuems and vino, but no beaches", "Churches Museums Wine -Beaches"),
        ("street food and arts & crafts", "Street Food Arts and Crafts"),
        ("museums wine parks", "Museums Wine Parks"),
        ("no beaches, museums", "-Beaches Museums"),
        ("no beaches, parks or wine. Food!", "-Beaches -Parks -Wine Food"),
        ("I'm not into wine but I enjoy food", "-Wine Food"),
        ("I hate beaches and love wine", "-Beaches Wine"),
        ("I hate beaches, parks and wine", "-Beaches -Parks -Wine"),
        ("I don’t like museums", "-Museums"),
        ("wine; beaches are not my thing", "Wine -Beaches"),
        ("not only wine but also food", "Wine Food"),
        ("can't get enough of wine", "Wine"),
        ("can't live without wine", "Wine"),
        ("nothing beats a good beach", "Beaches"),
        ("museums are boring, wine rather than food", "-Museums Wine -Food"),
        ("anything but beaches", "-Beaches"),
        ("wine without beaches", "Wine -Beaches"),
        ("I want to lie on a beach and do absolutely nothing", "Beaches"),
        ("I love nothing more than cycling", "Cycling"),
        ("not too expensive beaches", "Beaches"),
        ("no crowded beaches", "-Beaches"),
        ("museums are boring and wine is great", "-Museums Wine"),
        ("museums and churches are boring", "-Museums -Churches"),
        ("museums are never boring", "Museums"),
        ("where the beaches aren't touristy", "Beaches"),
        ("beaches are bad", "-Beaches"),
        ("wine-free resort with a beach", "-Wine Beaches"),
        ("free wine and free museums", "Wine Museums"),
        ("I don't drink, so no wine, but I love museums", "-Wine Museums"),
        ("I wouldn't say no to wine", "Wine"),
        ("I never tire of museums", "Museums"),
        ("museums? Not for me. Wine, nothing else", "-Museums Wine"),
        ("no beaches no museums just wine", "-Beaches -Museums Wine"),
        ("a beach, I am exhausted", "Beaches"),
        ("sit outside a café", "Cafés"),
        ("museums are so overrated, and I am not so keen on wine", "-Museums -Wine"),
        ("cycling terrifies me and wine is out of the question", "-Cycling -Wine"),
        ("more into food than wine", "Food -Wine"),
    ],
)
def test_lists_and_negation(text, expected):
    table = MAPPER.normalize(text)
    assert (
        " ".join("-" * (not w) + p for p, w in zip(table["passion"], table["wanted"], strict=True))
        == expected
    )


@pytest.mark.parametrize(
    ("text", "passion"),
    [("vegan", "Vegan Options"), ("gluten-free", "Gluten Free Options"), ("wine", "Wine Bar")]
    + [("no gluten", "Gluten Free Options"), ("vegetarian", "Vegetarian Friendly")],
)
def test_the_distinctive_part_of_a_name_is_enough(text, passion):
    names = "Belgian,Bar,Vegan Options,Gluten Free Options,Wine Bar,Vegetarian Friendly"
    (row,) = Passions(names.split(",")).normalize(text).to_dict("records")
    assert (row["passion"], row["wanted"]) == (passion, True)


def test_a_mark_parts_two_names_that_together_would_be_a_third():
    mapper = Passions(["Italian", "Japanese", "Italian and Japanese", "St. Emilion"])
    found = mapper.normalize(["italian, japanese", "italian & japanese", "st. emilion"])
    assert found["passion"].tolist() == [
        "Italian",
        "Japanese",
        "Italian and Japanese",
        "St. Emilion",
    ]


def test_vectors_veto_a_wrong_sense():
    mapper = Passions(["Northern Lights", "Rock Climbing", "Live Music", "Surfing", "Nightlife"])
    found = mapper.normalize(["Techno raves till sunrise", "rock concerts", "catch some waves"])
    assert found["passion"].tolist() == ["Nightlife", "Live Music", "Surfing"]
    assert mapper.normalize("sunrise")["passion"].isna().all()


def test_an_alias_file_outranks_everything_but_a_name(file, caplog):
    aliases = file("aliases.csv", "alias,passion\nvino,food\nplonk o'clock,Wine\nx,Nowhere\n")
    mapper = Passions.load(passions=file("list.txt", "Wine\nFood\n"), aliases=aliases)
    assert mapper.normalize(["vino", "Plonk O'Clock"])["passion"].tolist() == ["Food", "Wine"]
    assert "Nowhere" in caplog.text


def test_threads():
    mapper = Passions(NAMES.split(","))
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda answer: mapper.normalize(answer[0])["passion"][0], ANSWERS * 4)
    assert list(found) == [passion for _, passion, _ in ANSWERS * 4]


def found_in(text, mapper):
    return " ".join("-" * (not w.wanted) + w.match.name for w in mapper.wishes(text) if w.match)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("footy", "Football"),
        ("glastonbury", "Festivals"),
        ("ramen and a pint", "Japanese Food Beer"),
        ("getting there must be a walk in the park, and I want jazz", "Jazz"),
        ("a hotel with a car park, near museums", "Museums"),
        ("a bottle of water", ""),
        ("lakes instead of beaches", "Lakes -Beaches"),
        ("I don't mind beaches, but I need museums", "Museums"),
        ("wine and cheese", "Wine Cheese"),
        ("gothic cathedrals", "Cathedrals"),
        ("museums -beaches", "Museums -Beaches"),
    ],
)
def test_the_lexicon_knows_how_travellers_talk(text, expected):
    names = "Football,Festivals,Japanese Food,Beer,Jazz,Parks,Museums,Rivers,Lakes,Beaches,Wine,"
    names += "Cheese,Cathedrals,Architecture,Walking"
    assert found_in(text, Passions(names.split(","))) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Sushi,Japanese Food,Food", "Japanese Food"),
        ("Japanese Cuisine,Food", "Japanese Cuisine"),
        ("Asian Food,Food", "Asian Food"),
        ("Gastronomy,Golf", "Gastronomy"),
        ("Golf", ""),
    ],
)
def test_an_entry_goes_to_the_nearest_passion_that_a_list_has(names, expected):
    assert found_in("okonomiyaki", Passions(names.split(","))) == expected


def test_a_passion_that_no_entry_names_is_linked_by_meaning():
    mapper = Passions(["Forts & Castles", "Vineyards & Cellars", "Cookery Courses", "Golf"])
    assert found_in("a citadel and a wine tasting", mapper) == "Forts & Castles Vineyards & Cellars"


def test_what_does_not_matter_is_named_and_left_out():
    answer = MAPPER.answer("wine, and I don't care about parks")
    assert answer.rows["passion"].tolist() == ["Wine"]
    assert [(n.kind, n.facts) for n in answer.notices] == [("left_out", {"words": ["parks"]})]


def test_exact_names_need_neither_the_lexicon_nor_vectors(monkeypatch):
    monkeypatch.setattr("recsys.cities.passions.travel_lexicon", None)
    assert found_in("wine, no beaches", Passions(NAMES.split(","))) == "Wine -Beaches"


def test_the_lexicon_is_well_formed():
    lexicon = travel_lexicon()
    phrases = [phrase for entry in lexicon.entries for phrase in entry.phrases]
    assert len(lexicon.entries) > 400
    assert [phrase for phrase in phrases if phrase != sanitise(phrase)] == []
    names = [name for entry in lexicon.entries for name in entry.names]
    assert len(names) == len(set(names))
    assert {name for entry in lexicon.entries for name in entry.broader} <= set(names)
    cues = grammar_of(bundled("en")).predicates
    assert [phrase for phrase in phrases if tuple(phrase.split()) in cues] == []


@pytest.mark.encoder
def test_the_encoder_is_used_once_it_is_present():
    Passions(["Wine"], semantic=True)  # which fetches it
    (row,) = Passions.load().normalize("lounging on warm sand beside turquoise seas").itertuples()
    assert row.passion == "Beaches"
    assert Passions.load().mapper.vectors == "encoder"


def test_the_encoder_is_not_fetched_unasked():
    assert Passions.load().mapper.vectors == "static"
    with pytest.raises(InputError, match="Could not fetch"):
        Passions(["Wine"], semantic=True)
