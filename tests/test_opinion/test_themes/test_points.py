import numpy as np

from opinion.themes.finding.points import ThemeCandidate


def found(complaints, known=()):
    return [(one.name.text, complaints.reviews(one)) for one in complaints.discover(known, set())]


def test_each_point_of_enough_reviews_is_found_once_and_the_largest_first(complaints):
    (leaks, leaking), (rust, rusty) = found(complaints)
    assert (leaks, leaking, rusty) == ("lid leaks", 6, 4) and "rusty" in rust


def test_a_point_that_a_known_theme_has_is_not_found_again(complaints):
    rusty = complaints.sample.using(["rusty"], complaints.rows)
    assert found(complaints, known=[rusty]) == [("lid leaks", 6)]


def test_a_limit_on_the_members_raises_the_threshold_but_parts_no_equal_passages(complaints):
    between = complaints.vectors[0] * 1.5 + complaints.vectors[6] * 1.3
    wide, narrow = complaints.point(between, most=100), complaints.point(between, most=2)
    assert (wide.members.sum(), narrow.members.sum()) == (10, 6)
    assert narrow.threshold > wide.threshold


def test_a_point_lies_within_another_that_has_more_than_half_of_its_passages():
    point = ThemeCandidate(np.zeros(2), 0.5, np.arange(6) < 4)
    assert point.lies_within(np.arange(6) >= 1)
    assert not point.lies_within(np.arange(6) >= 2)
