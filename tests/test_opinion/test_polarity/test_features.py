import numpy as np
import pytest

from corpora.language import load_language
from opinion.polarity.features import Vocabulary
from opinion.text.tokens import Tokeniser
from opinion.tuning import Tuning

TEXTS = ["Good bed. Very good bed.", "", "Bad tea, but good bed.", "Unheard.", "Not good", ""] * 3


@pytest.mark.parametrize("key_bits", [8, 9, 10, 31])
def test_a_review_has_the_same_features_in_any_block_as_alone(monkeypatch, key_bits):
    monkeypatch.setattr("opinion.polarity.features._KEY_BITS", key_bits)
    tokenise = Tokeniser(load_language("en")).tokenise
    vocabulary = Vocabulary(["good", "bad", "bed", "tea"])
    vocabulary = vocabulary.with_pairs(tokenise(TEXTS), np.ones(4, bool), fewest_uses=1)

    def named(texts):
        tokens = tokenise(texts)
        found = vocabulary.features(tokens, vocabulary.terms_of(tokens), Tuning())
        by_review = [{} for _ in range(found.reviews)]
        for review, feature, value in zip(found.review, found.feature, found.value, strict=True):
            by_review[review][vocabulary.name(feature)] = value
        return by_review

    together = named(TEXTS)
    assert together == [named([text])[0] for text in TEXTS]
    assert set(together[0]) == {"good", "bed", "good bed"}
    assert set(together[4]) == {"not_good"}
    assert named([]) == []
