import numpy as np

from opinion.themes.finding.phrases import Phrases


def table_of(sample):
    """By each phrase's text."""
    phrases = Phrases.of(sample, np.arange(len(sample.passages)))
    texts = [phrases.written(at, 1)[0].strip(".,").lower() for at in phrases.table.index]
    return phrases.table.set_axis(texts)


def test_a_phrase_starts_and_ends_with_content_within_one_clause(read):
    table = table_of(read(*["The lid is rusty, the cord."] * 3))
    assert set(table.index) == {"lid", "rusty", "cord", "lid is rusty"}


def test_one_review_does_not_make_a_phrase(read):
    table = table_of(read("The lid leaks. The lid leaks. The lid leaks.", "The lid is rusty."))
    assert list(table.index) == ["lid"]


def test_a_denied_word_is_no_phrase_without_its_negator(read):
    table = table_of(read(*["It is not rusty."] * 3))
    assert list(table.index) == ["not rusty"]


def test_the_table_counts_uses_and_those_that_are_all_of_their_clause(read):
    table = table_of(read("Rusty.", "The lid is rusty.", "A rusty lid.", "The lid."))
    assert table.loc["rusty", ["uses", "whole", "closing"]].tolist() == [3, 1, 2 / 3]
    assert table["weight"]["rusty"] < 0


def test_a_share_is_of_the_uses_in_all_passages(read):
    phrases = Phrases.of(read(*["Rusty."] * 4), np.array([0, 3]))
    assert phrases.table[["uses", "share"]].to_numpy().tolist() == [[2, 0.5]]
