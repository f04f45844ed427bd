import numpy as np

from opinion.themes.passages import COMPLAINT, PRAISE, HashedPassages


def test_a_passage_is_a_sentence_or_one_side_of_its_but(read):
    sample = read("I love the colour, but the lid leaks. We unpacked it on Monday.")
    assert sample.texts(sample.passages.on_side(COMPLAINT))[0] == "but the lid leaks."
    assert sample.texts(sample.passages.on_side(PRAISE))[0].startswith("I love the colour")
    assert len(sample.passages) == 3


def test_a_long_passage_is_cut_between_its_clauses(read):
    passages = read(", ".join(["the lid of the kettle leaks"] * 8)).passages
    assert np.diff(passages.bounds).tolist() == [12] * 4


def test_sums_by_review_leave_out_a_review_without_words(read):
    passages = read("It leaks. It is rusty.", "", "Great kettle.").passages
    assert passages.review.tolist() == [0, 0, 2]
    assert passages.by_review(np.array([1, 2, 4])).tolist() == [3, 4]


def test_a_request_is_a_complaint_however_kind(read):
    passages = read("Excellent colour.", "Great kettle.").passages
    asking = passages.with_requests(np.array([True, False]))
    assert asking.on_side(COMPLAINT).tolist() == [0]
    assert passages.on_side(COMPLAINT).tolist() == []


def test_stop_words_alone_are_content_only_for_the_intents(read):
    passages = read("The lid leaks. It is.").passages
    assert passages.with_content().tolist() == [0]
    assert HashedPassages.of(passages).with_content().tolist() == [0, 1]
