import pandas as pd
import pytest

from opinion.themes.members import COLUMNS
from opinion.themes.teaching.overrides import Overrides

REVIEWS = pd.DataFrame({"key": [10, 11], "product": 0})
COUNTED = [(0, 0), (0, 1), (1, 0)]  # rows and themes


@pytest.fixture
def overridden(listed):
    """The rows and themes that are left, if the first review has this label."""

    def members(themes, scope, listed=listed):
        label = pd.DataFrame({"key": [10], "themes": themes, "scope": scope})
        numbers = pd.Series([listed.position(one) for one in themes.split()], dtype=int)
        points = pd.DataFrame({"number": numbers}).assign(key=10, place=0, verdict=-0.5)
        counted = pd.DataFrame(COUNTED, columns=["row", "theme"])
        counted = counted.reindex(columns=list(COLUMNS), fill_value=0).astype(COLUMNS)
        overrides = Overrides(label, points, points[:0], listed, aspects=None, decided_verdict=0.2)
        found = overrides.on_themes(counted, REVIEWS)
        return sorted(zip(found["row"], found["theme"], strict=True))

    return members


def test_a_label_denies_only_what_it_speaks_of_and_only_for_its_review(overridden):
    assert overridden(themes="", scope="c1") == [(0, 1), (1, 0)]


def test_a_label_adds_what_was_missed_and_repeats_nothing(overridden):
    assert overridden(themes="c1 c3", scope="c1 c3") == [(0, 0), (0, 1), (0, 2), (1, 0)]


def test_a_denial_outlasts_the_merge_of_its_theme(overridden, listed):
    assert overridden(themes="", scope="c2", listed=listed.merged(1, 2)) == [(0, 0), (1, 0)]
