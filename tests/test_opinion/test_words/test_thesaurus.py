import numpy as np
import pandas as pd
import pytest

from opinion.arrays import unit
from opinion.polarity.terms import term_of
from opinion.polarity.word2vec import WordVectors
from opinion.words.lexicon import Lexicon
from opinion.words.thesaurus import OPPOSITE, SAME, Thesaurus


@pytest.fixture
def thesaurus(shop):
    return Thesaurus(shop.lexicon, shop.evidence.uses(shop.languages.main), len(shop.reviews()))


def with_neighbours(thesaurus, word, other):
    """As in a large corpus, whose Word2Vec puts just these two words together."""
    scorer = thesaurus.lexicon.scorer
    terms = np.arange(scorer.vocabulary.terms)
    vectors = np.random.default_rng(0).normal(size=(len(terms), 64))
    number = scorer.vocabulary.number
    vectors[term_of(number[other])] = vectors[term_of(number[word])] + 0.1
    return Thesaurus(Lexicon(scorer, WordVectors(terms, unit(vectors))), thesaurus.uses, 400)


def test_a_word_does_not_reach_the_pieces_of_its_spelling(thesaurus):
    uses = pd.Series({"showers": 30, "shower": 20, "show": 3, "demonstrate": 1, "other": 2_000})
    assert Thesaurus(thesaurus.lexicon, uses, 150).expansion("showers").keys() == {
        "showers",
        "shower",
    }


def test_a_word_reaches_its_family_and_its_opposites(thesaurus):
    assert thesaurus.expansion("cleanliness").items() >= {("clean", SAME), ("dirty", OPPOSITE)}
    assert thesaurus.expansion("quiet").items() >= {("noisy", OPPOSITE), ("noise", OPPOSITE)}
    assert thesaurus.expansion("comfort").keys() >= {"comfortable", "uncomfortable"}


def test_a_typo_is_mended_and_a_real_word_is_not(thesaurus):
    assert thesaurus.respelled("batery") == "battery"
    assert thesaurus.respelled("buttery") == "buttery"


def test_a_neighbour_counts_only_if_both_spaces_agree(thesaurus):
    assert "sound" not in thesaurus.expansion("quiet")
    assert "sound" in with_neighbours(thesaurus, "quiet", "sound").expansion("quiet")
    assert with_neighbours(thesaurus, "timer", "carafe").expansion("timer").keys() == {"timer"}


def test_a_sibling_never_counts_however_near(thesaurus):
    assert "bread" not in with_neighbours(thesaurus, "eggs", "bread").expansion("eggs")
