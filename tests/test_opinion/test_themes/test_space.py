import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from opinion.themes import space
from opinion.themes.finding.sample import Sample
from opinion.themes.space import Encoded, PassageSpace


def vectors_of(sample, encoded=None):
    fitted = PassageSpace.fit(sample.passages, sample.lexicon, encoded)
    return fitted.embed(sample.passages, sample.lexicon).passages


def test_like_passages_lie_close_at_unit_length(read):
    vectors = vectors_of(read("It is rusty.", "It got rusty inside.", "The cord is short."))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    assert vectors[0] @ vectors[1] > 0 > vectors[0] @ vectors[2]


def test_an_encoder_brings_together_what_the_words_keep_apart(read):
    sample = read(*["The lid leaks.", "The cord is short.", "It is rusty."] * 20)
    first_two_alike = np.tile(np.array([[1, 0], [1, 0], [0, 1]], np.float32), (20, 1))
    plain, taught = vectors_of(sample), vectors_of(sample, Encoded(np.arange(60), first_two_alike))
    assert taught[0] @ taught[1] > plain[0] @ plain[1] + 0.2


def test_a_text_without_a_content_word_has_no_direction(read, complaints):
    sample = read("The lid leaks. It is rusty.", "It is.")
    vectors = complaints.embedded.space.embed_texts(sample.passages, sample.lexicon)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0])


def test_a_word_is_moved_away_from_its_opposite(hotels, monkeypatch):
    texts = ["It was quiet.", "It was noisy.", "The breakfast.", "The shower.", "The pool."]
    reviews = pd.DataFrame({"text": texts, "category": "", "product_title": ""})
    sample = Sample.read(reviews, hotels.lexicon)
    assert space.common_opposites(hotels.lexicon)["noisy"] == "quiet"
    pushed = vectors_of(sample)
    monkeypatch.setattr(space, "ANTONYM_PUSH", 0)
    plain = vectors_of(sample)
    assert pushed[0] @ pushed[1] < plain[0] @ plain[1] - 0.2


def test_ridge_by_conjugate_gradients_gives_the_exact_solution():
    rng = np.random.default_rng(0)
    design, targets = rng.normal(size=(40, 8)), rng.normal(size=(40, 3))
    gram = design.T @ design + space.FEATURE_PENALTY * np.eye(8)
    found = space._ridge(sparse.csr_array(design), targets)
    assert found == pytest.approx(np.linalg.solve(gram, design.T @ targets), abs=1e-4)
