"""The brief on the first page: its lines by section, each with the way to its reviews."""

from collections import defaultdict
from dataclasses import replace
from typing import get_args

from opinion.answers.answer import Answer
from opinion.answers.brief.periods import PeriodName
from opinion.answers.brief.query import BriefQuery
from opinion.answers.themes.measures import GAIN_FIELDS, NPS
from opinion.web.addresses import Address
from opinion.web.site import Site, View
from opinion.web.templating import records

PERIODS: tuple[PeriodName, ...] = get_args(PeriodName)
CHANGES = ("measure", "explains", "new", "stopped", "unchanged")  # sections that are shown as one
TOLD = ("few_reviews", "later_reviews")  # kinds of notice that are shown


def brief(site: Site, at: Address) -> View:
    period, answer = _answer(site, at)
    title = next(one for one in answer.notices if one.kind == "brief")
    days = {name: title.facts[name] for name in ("since", "until")}
    lines: dict[str, list[View]] = defaultdict(list)
    for line in records(answer.rows):
        section = "changes" if line["section"] in CHANGES else line["section"]
        lines[section].append(line | {"of": _reviews_of(line)})
    size = lines["changes"][0]["reviews"]
    total = len(site.reviews_of(at)) if lines["overall_fix"] else 0
    fixes = [_as_theme(site, line, size) for line in lines["fix"] if line["theme_id"]]
    return {
        "period": period,
        "periods": PERIODS if days["since"] else (),
        "name": title.facts["period"],
        "before": title.facts["before"],
        "days": days,
        "notices": [one for one in answer.notices if one.kind in TOLD],
        "lines": lines,
        "fixes": fixes,
        "overall_fixes": [_as_theme(site, line, total) for line in lines["overall_fix"]],
    }


def _answer(site: Site, at: Address) -> tuple[PeriodName, Answer]:
    """Unless one is chosen, the period is the shortest from a month on that has enough reviews."""
    question = BriefQuery(period=at.one("period") or "month", **at.filters)
    answer = site.ask(question)
    if at.one("period"):
        return question.period, answer
    for longer in PERIODS[PERIODS.index("month") + 1 :]:
        if any(one.kind == "few_reviews" for one in answer.notices):
            question = replace(question, period=longer)
            answer = site.ask(question)
    return question.period, answer


def _reviews_of(line: View) -> View | None:
    """The parameters that list a line's reviews, or None for a figure that no list has."""
    if line["section"] == "danger":
        return {"intent": "danger"}
    if line["theme_id"]:
        return {"theme": line["theme_id"], "product": line["product_id"]}
    if line["section"] == "measure":
        return {"reviews": {}, "complaining": {"side": "complaint"}}.get(line["name"])
    return None


def _as_theme(site: Site, line: View, size: int) -> View:
    """A line on what to fix, as a row of a list of themes."""
    gain = "nps_gain" if site.model.manifest.measure == NPS.name else "stars_gain"
    ends = {gain: line["value"], f"{gain}_low": line["low"], f"{gain}_high": line["high"]}
    listed = site.model.theme_store.listed
    (row,) = records(listed.shown.loc[[listed.position(line["theme_id"])]])
    return (
        row
        | dict.fromkeys([*GAIN_FIELDS, "impact"])
        | (ends if line["low"] is not None else {})
        | {"reviews": line["reviews"], "share": line["reviews"] / size}
        | {"quotes": [line["quote"]], "review_ids": [line["review_id"]]}
    )
