"""120 plain sentences in each bundled language, with no model and no language named.

They are model-written. Only the `tuning` part may be used to mend a lexicon.
"""

from pathlib import Path

import pandas as pd
import pytest

import opinion
from corpora.language import BUNDLED

EVERYDAY = Path(__file__).parents[2] / "fixtures" / "everyday.csv"
FEWEST_RIGHT = {"tuning": 0.9, "held_out": 0.7}  # in each language


@pytest.fixture(scope="module")
def scored():
    table = pd.read_csv(EVERYDAY)
    return table.assign(polarity=opinion.score(table["text"].tolist())["polarity"].to_numpy())


@pytest.mark.parametrize("code", BUNDLED)
def test_most_get_their_side_and_hardly_any_the_other(scored, code):
    own = scored[(scored["language"] == code) & (scored["side"] != 0)]
    assert own["polarity"].iloc[0] == -1  # "I hate this app"
    assert (own["polarity"] == -own["side"]).sum() <= 2
    for part, fewest in FEWEST_RIGHT.items():
        assert (own["polarity"] == own["side"])[own["part"] == part].mean() >= fewest


def test_plain_facts_take_no_side(scored):
    assert scored["text"][(scored["side"] == 0) & (scored["polarity"] != 0)].tolist() == []


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("es", "el precio, el espacio y la razón"),
        ("fr", "il a pu voir la résolution, et il pourra dire la raison"),
        ("pt", "o acesso e a mente"),
        ("nl", "betalen in het bos, als voorbeeld"),
        ("id", "cuma kualitas"),
        ("tr", "çoğu kurum Alman"),
    ],
)
def test_a_word_that_only_shares_a_stem_with_an_opinion_is_none(code, text):
    assert opinion.score([text], language=code)["score"].isna().all()
