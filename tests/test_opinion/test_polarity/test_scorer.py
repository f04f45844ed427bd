import numpy as np
import pytest

FRENCH = "Nous avons très bien mangé et le service est vraiment parfait pour nous"


def scores(model, *texts, **options):
    return model.score(list(texts), **options)["score"].tolist()


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("I don’t love it", -1),
        ("Not heavy, great grip", 1),
        ("no problems", 1),
        ("not bad", 1),
        ("couldn't be happier", 1),
        ("looks nice but broke in a day", -1),
        ("a poor start but a great machine", 1),
        ("machine😍", 1),
        ("machine👎", -1),
        ("awful<br />rude &amp; dirty", -1),
        (FRENCH, 1),
        ("xqz vrrk plomt wug bzzt glarn great", 0),
        ("非常好", 1),
        ("방이 정말 깨끗하고 좋았어요", 0),
        ("it is on the", 0),
        ("", 0),
        (None, 0),
    ],
)
def test_hard_sentences(shop, text, polarity):
    row = shop.score([text]).iloc[0]
    assert row["polarity"] == polarity
    assert np.isnan(row["score"]) == (polarity == 0)


def test_repeating_a_sentence_adds_nothing(shop):
    once, often = scores(shop, "It is great.", "It is great. " * 40)
    assert often == once


def test_words_past_ten_thousand_tokens_count(shop):
    start = "it is on the " * 3_000
    assert np.sign(scores(shop, start + "wonderful", start + "terrible")).tolist() == [1, -1]


def test_a_score_is_the_sum_of_its_visible_parts(shop):
    text = "The sound is great, but the battery is not good"
    parts = shop.explain(text).set_index("word")["contribution"]
    assert np.tanh(parts.sum()) == pytest.approx(scores(shop, text)[0], abs=1e-5)
    assert parts["great"] > 0 > parts["not_good"]


def test_the_fast_sum_equals_a_plain_loop(shop):
    text = "Nice but awful. Awful battery"
    weight = shop.words("nice, but, awful, battery").set_index("word")["weight"]
    emphasis = {"nice": 2 * 0.25, "but": 2, "awful": 2, "battery": 1}
    length = (8 + sum(value**2 for value in emphasis.values())) ** 0.5
    total = sum(weight[word] * value / length for word, value in emphasis.items())
    assert scores(shop, text)[0] == pytest.approx(np.tanh(total), abs=1e-5)
