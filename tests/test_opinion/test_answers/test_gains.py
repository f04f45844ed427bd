import numpy as np
import pandas as pd
import planted
import pytest

import opinion
from opinion.answers.themes.measures import CSAT, NPS, STARS
from opinion.statistics.gains import Regression


def regression(table, measure):
    members = table[list(planted.COSTS)].set_axis(range(4), axis=1).stack()
    members = members[members].index.to_frame(name=["review", "theme"]).reset_index(drop=True)
    return Regression(
        measure.of_stars(table["stars"]).astype(float), table["text"].str[:0], members
    )


def true_gains(table, measure):
    mean = measure.of_stars(table["stars"]).mean()
    return np.array(
        [measure.of_stars(table[f"without_{key}"]).mean() - mean for key in planted.COSTS]
    )


@pytest.mark.parametrize("measure", [STARS, NPS], ids=["stars", "nps"])
def test_gains_are_within_a_fifth_of_the_truth_and_a_harmless_complaint_has_none(measure):
    table = planted.survey(20_000)
    found, true = regression(table, measure).gains()["gain"].to_numpy(), true_gains(table, measure)
    assert found[true > 0] == pytest.approx(true[true > 0], rel=0.2)
    assert abs(found[true == 0].item()) < 0.05 * true.max()


def test_their_intervals_hold_the_truth():
    table = planted.survey(20_000)
    true = true_gains(table, STARS)
    found = [regression(own, STARS).gains() for _, own in table.groupby(table.index // 400)]
    assert np.mean([abs(one["gain"] - true) <= 1.96 * one["error"] for one in found]) >= 0.9


def test_themes_has_gains_and_sorts_by_them(tmp_path):
    table = planted.survey(1_200)
    model = opinion.train(table[["review_id", "date", "stars", "text"]], tmp_path)
    rows = model.themes(sort="impact")
    assert list(rows["name"].str.extract("(leak|rust|nois|cord)")[0]) == [
        "leak",
        "rust",
        "cord",
        "nois",
    ]
    true = np.sort(4 * true_gains(table, STARS))[::-1]
    assert ((rows["stars_gain_low"] <= true) & (true <= rows["stars_gain_high"])).all()
    assert rows["reviews"][3] > rows["reviews"][1] and rows["nps_gain"].isna().all()
    later = model.themes(since="2023-01-02", sort="impact")["stars_gain"]
    assert list(later) == pytest.approx(list(rows["stars_gain"]), abs=0.02)


def test_without_ratings_there_are_no_gains(hotels):
    assert hotels.themes(sort="impact")["stars_gain"].isna().all()


def test_nps_and_csat_are_as_their_users_define_them():
    stars = (pd.Series([10] * 30 + [9] * 20 + [8] * 10 + [7] * 10 + [6] * 20 + [0] * 10) / 2).clip(
        1
    )
    assert NPS.figure(stars) == pytest.approx((20, 2.8, 36.1), abs=0.5)
    assert CSAT.figure(stars) == pytest.approx((60, 50.2, 69.0), abs=0.5)
    assert NPS.figure(stars[:5]).low < 50


def test_a_survey_has_its_nps_with_the_silent_and_gains_in_points(tmp_path):
    table = planted.survey(900)
    silent, plan = table.index % 4 == 0, np.where(table.index % 3, "Basic", "Pro")
    form = table[["date"]].assign(
        NPS=2 * table["stars"], plan=plan, comment=table["text"].mask(silent, "")
    )
    model = opinion.train(form, tmp_path)

    def nps(scores):
        return 100 * ((scores >= 9).mean() - (scores <= 6).mean())

    for where, own in (((), form), ("plan=Pro", form[plan == "Pro"])):
        answer = model.answer(opinion.ThemeQuery(where=where, sort="impact"))
        (facts,) = (one.facts for one in answer.notices if one.kind == "nps")
        assert (facts["value"], facts["respondents"]) == (pytest.approx(nps(own["NPS"])), len(own))
    mended = form["NPS"].where(silent, 2 * table["without_leak"])
    gain = model.themes(sort="impact")["nps_gain"][0]
    assert gain == pytest.approx(nps(mended) - nps(form["NPS"]), rel=0.2)
    brief = model.brief().query("section == 'measure'").set_index("name")["value"]
    assert brief["nps"] == pytest.approx(nps(form["NPS"][form["date"] >= "2023-02-01"]))
