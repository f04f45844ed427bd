"""A brief's measures, and what has changed since the period before.

Where nothing changes, a brief should claim a change about once in seventy times. The rating, the
share that complains, and the themes as a whole each have a part of that allowance.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from math import erfc, nan

import numpy as np
import pandas as pd

from opinion.answers.brief.lines import Line
from opinion.answers.brief.spans import ReviewSet, Spans
from opinion.answers.themes.measures import STARS, Measure
from opinion.statistics.proportions import p_value_of_more
from opinion.statistics.rising import GROWTH

# Significance levels, which together make that allowance.
RATING_ALARMS = 0.005
COMPLAINING_ALARMS = 0.002
THEME_ALARMS = 0.008  # for all themes, in both directions
FOLLOW_UP_ALARMS = 0.025  # a laxer level for other changes, once the rating has clearly changed
FEWEST_COMPARED = 8  # reviews in each period; the means of fewer are far from normal
LEAST_PART = 0.1  # of the change in the rating, for a theme to be named for it
MOST_LISTED = 3  # themes in a section, so that a brief stays on one page


def measures(spans: Spans) -> Iterator[Line]:
    now, before = spans.now, spans.before
    size = len(now.reviews)
    earlier = nan if before is None else len(before.reviews)
    against = "" if before is None else f", against {earlier:,} in {before.name}"
    silent = f" Another {len(now.silent):,} gave a rating alone." if len(now.silent) else ""
    yield Line("measure", "reviews", size, earlier, size, f"Reviews: {size:,}{against}.{silent}")
    moved = False
    if len(now.stars):
        rating = _rating(spans.measure, spans, judged=True)
        yield rating
        moved = rating.changed
        if spans.measure is not STARS:  # the same ratings are not tested twice
            yield _rating(STARS, spans, judged=False)
    if size:
        yield _complaining(spans, FOLLOW_UP_ALARMS if moved else COMPLAINING_ALARMS)


def explanations(spans: Spans) -> Iterator[Line]:
    """How far each complaint has moved the rating: what it cost before, less what it costs now."""
    now, before, measure = spans.now, spans.before, spans.gain_measure
    if before is None or spans.regression is None:
        return
    change = measure.figure(now.stars).value - measure.figure(before.stars).value
    way = "fall" if change < 0 else "rise"
    parts = spans.gains(before)["gain"] - spans.gains(now)["gain"]
    # A theme costs more among mild reviews than among angry ones, though it is no more common.
    more, less = (now, before) if change < 0 else (before, now)
    parts = parts[_p_values_of_more(more, less).reindex(parts.index) <= FOLLOW_UP_ALARMS]
    shares = (parts / change).nlargest(MOST_LISTED)
    named = shares.index[shares >= LEAST_PART]
    for theme in named:
        sentence = f"{_moved(spans, theme)} That explains {spans.amount(parts[theme])}"
        sentence += f" of the {way}."
        source = now if parts[theme] < 0 else before
        yield spans.line("explains", theme, parts[theme], nan, sentence, source, changed=True)
    rest = change - parts[named].sum()
    if rest / change >= LEAST_PART:
        what = "the other" if len(named) else f"the {way} of"
        sentence = f"No single complaint explains {what} {spans.amount(rest)}."
        yield Line("explains", "other", rest, nan, len(now.stars), sentence)


def new_and_stopped(spans: Spans, told: Collection[str | None]) -> Iterator[Line]:
    """The themes that clearly grew or faded, except those whose ids were `told` already."""
    now, before = spans.now, spans.before
    if before is None:
        return
    for section, more, less in (("new", now, before), ("stopped", before, now)):
        p_values = _p_values_of_more(more, less)
        tests = 2 * len(p_values)  # each theme in both directions, for Bonferroni's rule
        clear = p_values.index[tests * p_values <= THEME_ALARMS]
        clear = [theme for theme in clear if more.share(theme) >= GROWTH * less.share(theme)]
        untold = [theme for theme in clear if spans.listed.all[theme].id not in told]
        for theme in p_values[untold].nsmallest(MOST_LISTED).index:
            shares = now.share(theme), before.share(theme)
            yield spans.line(section, theme, *shares, _moved(spans, theme), more, changed=True)


def unchanged(spans: Spans) -> Iterator[Line]:
    if spans.before is not None:
        themes = len(spans.now.counts), len(spans.before.counts)
        sentence = "There is no clear change in what people complain about."
        yield Line("unchanged", "themes", *themes, len(spans.now.reviews), sentence)


def p_value_of_difference(one: pd.Series, other: pd.Series) -> float:
    """Two-sided, for their means. The variance is of both together, as in a permutation test."""
    if min(len(one), len(other)) < FEWEST_COMPARED:
        return 1
    deviation = np.append(one, other).astype(float).std(ddof=1)
    if not deviation:
        return 1
    error = deviation * np.sqrt(1 / len(one) + 1 / len(other))
    return erfc(abs(one.mean() - other.mean()) / error / np.sqrt(2))


def _p_values_of_more(more: ReviewSet, less: ReviewSet) -> pd.Series:
    """For each theme that either has, by Fisher's test."""
    hits, others = (own.astype(int) for own in more.counts.align(less.counts, fill_value=0))
    p_values = p_value_of_more(hits, len(more.reviews), others, len(less.reviews))
    return pd.Series(p_values, hits.index, float)


def _rating(measure: Measure, spans: Spans, judged: bool) -> Line:
    stars, before = spans.now.stars, spans.before
    figure = measure.figure(stars)
    sentence = f"{measure.title} is {measure.worded(figure)}, from {len(stars):,} ratings."
    earlier, changed = nan, False
    if before is not None and len(before.stars):
        earlier = measure.figure(before.stars).value
        spelled = measure.spelling.format(earlier)
        if judged:
            p_value = p_value_of_difference(measure.of_stars(stars), measure.of_stars(before.stars))
            changed = p_value <= RATING_ALARMS
            sentence += _since(figure.value - earlier, spelled, changed)
        else:
            sentence += f" It was {spelled}."
    line = Line("measure", measure.name, figure.value, earlier, len(stars), sentence)
    return replace(line, low=figure.low, high=figure.high, changed=changed)


def _complaining(spans: Spans, level: float) -> Line:
    now = spans.now.complaining
    earlier, changed = nan, False
    sentence = f"{now.mean():.0%} of the reviews complain overall ({now.sum():,})."
    if spans.before is not None:
        before = spans.before.complaining
        earlier = before.mean()
        changed = p_value_of_difference(now, before) <= level
        sentence += _since(now.mean() - earlier, f"{earlier:.0%}", changed)
    return Line(
        "measure", "complaining", now.mean(), earlier, int(now.sum()), sentence, changed=changed
    )


def _since(change: float, earlier: str, clear: bool) -> str:
    if not clear:
        return f" That is no clear change from {earlier}."
    return f" That is {'up' if change > 0 else 'down'} from {earlier}."


def _moved(spans: Spans, theme: int) -> str:
    now, before = spans.now, spans.before or spans.now
    if now.share(theme) > before.share(theme):
        verb = "has grown" if before.share(theme) else "is new"
    else:
        verb = "has faded" if now.share(theme) else "has stopped"
    return f"{spans.title(theme)} {verb}: {now.worded(theme)}, against {before.worded(theme)}."
