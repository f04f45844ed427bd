import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.language import load_language
from opinion.text.tokens import Tokeniser, split_words

ENGLISH = load_language("en")
tokenise, locate = Tokeniser(ENGLISH).tokenise, Tokeniser(ENGLISH).locate


def spelled(tokens):
    words = list(tokens.vocabulary)
    reviews = [[] for _ in range(tokens.reviews)]
    for word, review, negated in zip(tokens.word, tokens.review, tokens.negated, strict=True):
        reviews[review].append("not_" * int(negated) + words[word])
    return [" ".join(review) for review in reviews]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don’t love it", "i do not not_love not_it"),
        ("I DON'T love it", "i do not not_love not_it"),
        ("i dont love it", "i do not not_love not_it"),
        ("Not heavy, great grip", "not not_heavy great grip"),
        ("not cheap but good", "not not_cheap but good"),
        ("never one two three four", "never not_one not_two not_three four"),
        ("couldn't be happier", "could not be happier"),
        ("not bad<BR />Good &amp; <b>cheap</b>", "not not_bad good cheap"),
        ("great😍price, no👎", "great 😍 price no 👎"),
        ("Crème brûlée for 4.50 :)", "creme brulee for # 🙂"),
        ("see www.example.com or me@example.com", "see or"),
        ("I don t, we ca n't, it isn ' t", "i do not we can not it is not"),
        ("didn鈥檛 like the cafÃ©", "did not not_like not_the not_cafe"),
        ("a gooood, greeeat zzzz", "a good great zzzz"),
        ("far from very good", "far from very not_good"),
        ("far from the good beach", "far from the good beach"),
        ("I don't think it is good", "i do not not_think not_it not_is not_good"),
        ("not clean and tidy and cheap", "not not_clean and not_tidy and cheap"),
        ("None\ngreat app", "none great app"),
        ("It was not\nGreat staff", "it was not great staff"),
        ("9/10 on 25/10", "★★★★★ on # #"),
    ],
)
def test_cleaning(text, expected):
    assert spelled(tokenise([text])) == [expected]


def test_french_negation():
    assert spelled(Tokeniser(load_language("fr")).tokenise(["Ce n'est pas bon"]))[0].endswith(
        "not_bon"
    )


def test_only_what_precedes_but_in_its_sentence_is_conceded():
    tokens = tokenise(["Arrived. Looks nice but broke. Sad", "But why"])
    assert tokens.conceded.tolist() == [False, True, True] + [False] * 5


def test_a_repeated_sentence_is_learned_once():
    tokens = tokenise(["Too hot. " * 40 + "Hot too", "Too hot"]).without_repeats()
    assert spelled(tokens) == ["too hot hot too", "too hot"]


pieces = [
    "not",
    "good",
    "but",
    "can't",
    "É",
    "İ",
    "良くない",
    "9/10",
    "[ı]",
    "<dıv>",
    "😀",
    "<br>",
    "<b>",
    "&amp;",
    "[",
    "1,5",
    ":(",
    *" \n.,!'<-\0",
]
texts = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=20).map("".join)


@given(st.lists(texts, max_size=5))
def test_a_text_reads_the_same_alone_and_in_a_batch(batch):
    assert spelled(tokenise(batch)) == [spelled(tokenise([t]))[0] for t in batch]


@given(texts, st.sampled_from(["en", "de", "tr", "ja"]))
def test_a_query_is_spelled_as_a_review_is(text, code):
    text = "".join(letter for letter in text if letter not in "<[&" and letter.isprintable())
    tokens, spans = Tokeniser(load_language(code)).locate([text])
    words = list(tokens.vocabulary)
    assert [words[at] for at in tokens.word] == split_words(text, load_language(code))
    assert (spans[:, 1] <= len(text)).all()


@given(st.lists(texts, max_size=3))
def test_locating_finds_the_same_words_where_they_stand(batch):
    tokens, spans = locate(batch)
    assert spelled(tokens) == spelled(tokenise(batch))
    words = list(tokens.vocabulary)
    for word, review, (start, end) in zip(tokens.word, tokens.review, spans, strict=True):
        assert words[word] in split_words(batch[review][start:end], ENGLISH)


@pytest.mark.parametrize("unit", ["<", "!", "<a ", "&", ":(", "a@", "\u0301", "the."])
def test_a_megabyte_of_one_thing_keeps_the_words_around_it(unit):
    text = f"great {unit * (1_000_000 // len(unit))} value"
    for tokens in (tokenise([text]), locate([text])[0]):
        words = spelled(tokens)[0]
        assert words.startswith("great") and words.endswith("value")


def test_a_negator_is_spent_on_the_complaint_that_it_reaches():
    tokens = tokenise(["no problems at all", "no room at all"])
    assert spelled(tokens) == ["no not_problems at all", "no not_room not_at not_all"]
    assert tokens.excusing.tolist() == [True] + [False] * 7
