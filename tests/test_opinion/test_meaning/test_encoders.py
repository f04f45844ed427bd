"""The sentence encoders. The sentences are model-written."""

import os
from itertools import product

import numpy as np
import pytest
import user

from corpora import InputError
from opinion.meaning import encoders

PRETRAINED = {"english": "OPINION_MINILM", "multilingual": "OPINION_MULTILINGUAL"}
each_pretrained = pytest.mark.parametrize("which", PRETRAINED)


@each_pretrained
def test_offline_and_uncached_it_is_unavailable(which):
    with pytest.raises(encoders.Unavailable, match=f"Go online once, or set {PRETRAINED[which]}"):
        getattr(encoders, which)()


def test_the_commands_that_tests_start_are_offline_too():
    assert "Go online once" in user.error("normalize", "x", "--semantic")


@each_pretrained
def test_a_variable_that_names_the_wrong_folder_is_not_being_offline(which, tmp_path, monkeypatch):
    monkeypatch.setenv(PRETRAINED[which], str(tmp_path))
    with pytest.raises(InputError, match=tmp_path.name) as raised:
        getattr(encoders, which)()
    assert not isinstance(raised.value, encoders.Unavailable)


@pytest.mark.encoder
def test_a_paraphrase_is_nearer_than_other_sentences():
    encoder = encoders.english()
    said = encoder.encode(["It stopped working", "They gave me the wrong order", "A filthy room"])
    again = encoder.encode(["Our suite was dirty", "It broke down", "I got someone else's order"])
    assert (said @ again.T).argmax(axis=1).tolist() == [1, 2, 0]
    assert encoder.name == "Xenova/all-MiniLM-L6-v2@751bff3"
    assert encoder is encoders.english()


@pytest.mark.encoder
def test_a_translation_is_nearer_than_other_texts():
    english = encoders.multilingual().encode(["breakfast", "noise", "dirty room"])
    others = encoders.multilingual().encode(["Lärm", "房间很脏", "desayuno"])
    assert (english @ others.T).argmax(axis=1).tolist() == [2, 0, 1]


@pytest.mark.encoder
@each_pretrained
def test_order_repeats_and_cores_change_no_vector(which, monkeypatch):
    things = ["room", "bed", "soup", "phone", "queue", "staff", "app", "price", "car", "pool"]
    faults = ["cold", "slow", "bad", "loud", "old", "late", "far too small", "never ready"]
    texts = [f"the {thing} was {fault}" for thing, fault in product(things, faults)]
    encoder = getattr(encoders, which)()
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    vectors = encoder.encode(texts)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    order = np.random.default_rng(0).permutation(2 * len(texts)) % len(texts)
    assert np.array_equal(encoder.encode([texts[at] for at in order]), vectors[order])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
