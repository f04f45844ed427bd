import pandas as pd
import pytest

import opinion
from corpora import InputError
from opinion.pipeline.teaching import choosing
from opinion.pipeline.teaching.marking import mark
from opinion.themes.teaching.labels import PERSON

LEAKS, RUST = "Leaks, drips", "Corrosion"


@pytest.fixture(scope="module")
def keys(coded):
    stored = coded.stored_reviews
    return dict(zip(stored.ids, stored.ranked["key"].tolist(), strict=True))


@pytest.fixture
def marked(own, keys, notices):
    def give(marks, use="correct"):
        return mark(own, {keys[review]: answers for review, answers in marks.items()}, use, notices)

    return give


def with_words(corpus, words):
    return list(corpus["review_id"][corpus["text"].str.contains(words)])


def test_a_correction_moves_its_own_review_and_no_other(coded, own, corpus, marked, having):
    lids, leaks, rust = (
        with_words(corpus, "lid leaks")[:8],
        having(coded, LEAKS),
        having(coded, RUST),
    )
    marked({review: {LEAKS: False} for review in lids})
    model = marked({lids[0]: {RUST: True}})
    assert (having(model, LEAKS), having(model, RUST)) == (leaks - {*lids}, rust | {lids[0]})
    assert having(model, "Cleaning") == having(coded, "Cleaning")

    # Counting every review again gives what counting these few gave.
    again = opinion.edit_theme(own, "Too loud", restore=True)
    pd.testing.assert_frame_equal(again.reviews(), model.reviews())
    pd.testing.assert_frame_equal(again.aspects(), model.aspects())

    model = marked({review: {LEAKS: None, RUST: None} for review in lids})
    assert model.check.labels.table.empty
    pd.testing.assert_frame_equal(model.reviews(), coded.reviews())


def test_answers_that_teach_move_similar_reviews(coded, corpus, marked, having):
    lids, others = with_words(corpus, "lid leaks"), with_words(corpus, "Water leaks|It leaks")
    answers = {one: {LEAKS: one in others} for one in (*lids[:8], *others[:16])}
    model = marked(answers, "teach")
    leaks = having(model, LEAKS)
    assert {*lids} <= having(coded, LEAKS) and len(leaks & {*lids[8:]}) < len(lids[8:]) / 2
    assert {*others} <= leaks and having(model, RUST) == having(coded, RUST)
    assert len(marked({lids[0]: {LEAKS: True, RUST: True}}).check.labels.lessons) == len(answers)


def test_a_mark_outlasts_a_merge_and_a_training(own, corpus, marked, having):
    review = with_words(corpus, "Love it.*fast")[0]
    rusty, *others = with_words(corpus, "rusty")
    marked({review: {RUST: True}, rusty: {RUST: False}})
    merged = having(opinion.edit_theme(own, RUST, merge_into=LEAKS), LEAKS)
    assert {review, *others} <= merged and rusty not in merged
    with pytest.raises(InputError, match="merged or hidden"):
        marked({review: {RUST: False}})
    leaking = with_words(corpus, "lid leaks")[0]
    marked({review: {LEAKS: False}, leaking: {LEAKS: False}})
    assert not {review, leaking} & having(opinion.train(corpus, own), LEAKS)


def test_one_theme_is_checked_by_itself_and_corrections_are_no_sample(coded, marked, having):
    listed, ids = coded.theme_store.listed, coded.stored_reviews.ids
    leaks, rust = listed.number(LEAKS), listed.number(RUST)

    def due(model, number):
        labels = model.check.labels
        return list(ids[choosing.next_to_check(model, labels, listed, 60, PERSON, [number])])

    drawn, counted = due(coded, leaks), having(coded, LEAKS)
    right = [one for one in drawn if one in counted][1:]
    model = marked({one: {LEAKS: one in right} for one in drawn}, "check")
    assert model.check.tally(listed, [leaks]) == (60, len(right) + 1, len(right), len(right))
    assert len(having(model, LEAKS)) == len(counted) - 1
    assert due(model, rust) == drawn and not {*due(model, leaks)} & {*drawn}

    model = marked({one: {RUST: False} for one in drawn})
    assert model.check.tally(listed, [rust]).reviews == 0
    assert model.codebook().set_index("name")["estimate"].dropna().index.tolist() == [LEAKS]


def test_a_label_for_an_intent_leaves_a_correction_one(coded, own, corpus, marked, having):
    review = with_words(corpus, "lid leaks")[0]
    marked({review: {LEAKS: False}})
    model = opinion.teach(pd.DataFrame({"review_id": [review], "themes": ["danger"]}), own)
    assert having(model, LEAKS) == having(coded, LEAKS) - {review}
    assert "c1" not in model.check.labels.lessons["scope"].item()


def test_a_review_that_is_gone_takes_no_mark(own, notices):
    with pytest.raises(InputError, match="no longer in the model"):
        mark(own, {7: {LEAKS: True}}, "correct", notices)
