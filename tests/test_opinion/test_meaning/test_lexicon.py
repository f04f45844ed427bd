import numpy as np

from opinion.arrays import unit
from opinion.meaning.lexicon import Lexicon
from opinion.polarity.terms import term_of
from opinion.polarity.word2vec import Space


def covered(lexicon, word):
    return {lexicon.scorer.vocabulary.words[number] for number in lexicon.covering(word)}


def test_a_need_reaches_the_corpus_through_wordnet_and_spelling(shop):
    assert covered(shop.lexicon, "cleanliness") >= {"clean", "dirty"}
    assert covered(shop.lexicon, "comfort") >= {"comfortable", "uncomfortable"}
    assert covered(shop.lexicon, "batery") == {"battery"}


def test_in_a_varied_corpus_a_need_reaches_its_neighbours(shop):
    scorer = shop.lexicon.scorer
    terms = np.arange(scorer.vocabulary.terms)
    vectors = np.random.default_rng(0).normal(size=(len(terms), 64))
    number = scorer.vocabulary.number
    vectors[term_of(number["carafe"])] = vectors[term_of(number["timer"])] + 0.1
    assert covered(Lexicon(scorer, Space(terms, unit(vectors))), "timer") == {"timer", "carafe"}
    assert covered(shop.lexicon, "timer") == {"timer"}
