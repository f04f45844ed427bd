"""A brief's measures, and what has changed since the period before.

Where nothing changes, a brief should claim a change about once in seventy times. The rating, the
share that complains, and the themes as a whole each have a part of that allowance.
"""

from collections.abc import Collection, Iterator
from math import erfc, nan

import numpy as np
import pandas as pd

from opinion.answers.brief.lines import Line
from opinion.answers.brief.spans import Span, Spans
from opinion.answers.themes.measures import STARS, Measure
from opinion.statistics.proportions import p_value_of_more
from opinion.statistics.rising import GROWTH

RATING_ALARMS = 0.005
COMPLAINING_ALARMS = 0.002
THEME_ALARMS = 0.008
MOVED = 0.025  # the most chance of another move, once the rating has clearly changed
FEWEST_COMPARED = 8  # reviews in each period; the means of fewer are far from normal
LEAST_PART = 0.1  # of the change in the rating, for a theme to be named for it
LISTED = 3


def measures(spans: Spans) -> Iterator[Line]:
    now, before = spans.now, spans.before
    size, earlier = len(now.reviews), nan if before is None else len(before.reviews)
    against = "" if before is None else f", against {earlier:,} in {before.name}"
    silent = f" Another {len(now.silent):,} gave a rating alone." * bool(len(now.silent))
    yield Line("measure", "reviews", size, earlier, size, f"Reviews: {size:,}{against}.{silent}")
    moved = False
    if len(now.stars):
        yield (rating := _rating(spans.measure, spans, judged=True))
        moved = rating.changed
        if spans.measure is not STARS:  # one rating is judged once
            yield _rating(STARS, spans, judged=False)
    if size:
        yield _complaining(spans, MOVED if moved else COMPLAINING_ALARMS)


def explanations(spans: Spans) -> Iterator[Line]:
    """How far each complaint has moved the rating: what it cost before, less what it costs now."""
    now, before, measure = spans.now, spans.before, spans.gained
    if before is None or spans.regression is None:
        return
    change = measure.figure(now.stars).value - measure.figure(before.stars).value
    parts, way = (
        spans.gains(before)["gain"] - spans.gains(now)["gain"],
        "fall" if change < 0 else "rise",
    )
    # A theme costs more among mild reviews than among angry ones, though it is no more common.
    more, less = (now, before) if change < 0 else (before, now)
    parts = parts[_p_values_of_more(more, less).reindex(parts.index) <= MOVED]
    named = (parts / change).nlargest(LISTED).loc[lambda share: share >= LEAST_PART].index
    for theme in named:
        sentence = f"{_moved(spans, theme)} That explains {spans.amount(parts[theme])}"
        sentence += f" of the {way}."
        source = now if parts[theme] < 0 else before
        yield spans.line("explains", theme, parts[theme], nan, sentence, source, changed=True)
    if (rest := change - parts[named].sum()) / change >= LEAST_PART:
        what = (
            f"the other {spans.amount(rest)}"
            if len(named)
            else f"the {way} of {spans.amount(rest)}"
        )
        yield Line(
            "explains", "other", rest, nan, len(now.stars), f"No single complaint explains {what}."
        )


def new_and_stopped(spans: Spans, told: Collection[str | None]) -> Iterator[Line]:
    """But for the themes with the ids that have been `told` of."""
    now, before = spans.now, spans.before
    if before is None:
        return
    for section, more, less in (("new", now, before), ("stopped", before, now)):
        chance = _p_values_of_more(more, less)
        clear = chance.index[2 * len(chance) * chance <= THEME_ALARMS]
        clear = [theme for theme in clear if more.share(theme) >= GROWTH * less.share(theme)]
        untold = [theme for theme in clear if spans.listed.all[theme].id not in told]
        for theme in chance[untold].nsmallest(LISTED).index:
            shares = now.share(theme), before.share(theme)
            yield spans.line(section, theme, *shares, _moved(spans, theme), more, changed=True)


def unchanged(spans: Spans) -> Iterator[Line]:
    if spans.before is not None:
        themes = len(spans.now.counts), len(spans.before.counts)
        sentence = "There is no clear change in what people complain about."
        yield Line("unchanged", "themes", *themes, len(spans.now.reviews), sentence)


def p_value_of_difference(one: pd.Series, other: pd.Series) -> float:
    """Two-sided, for their means. The variance is of both together, as in a permutation test."""
    spread = (
        np.append(one, other).astype(float).std(ddof=1)
        if min(len(one), len(other)) >= FEWEST_COMPARED
        else 0
    )
    if not spread:
        return 1
    error = spread * np.sqrt(1 / len(one) + 1 / len(other))
    return erfc(abs(one.mean() - other.mean()) / error / np.sqrt(2))


def _p_values_of_more(more: Span, less: Span) -> pd.Series:
    """For each theme that either has, by Fisher's test."""
    hits, others = (own.astype(int) for own in more.counts.align(less.counts, fill_value=0))
    chances = p_value_of_more(hits, len(more.reviews), others, len(less.reviews))
    return pd.Series(chances, hits.index, float)


def _rating(measure: Measure, spans: Spans, judged: bool) -> Line:
    stars, before = spans.now.stars, spans.before
    figure, earlier, changed = measure.figure(stars), nan, False
    sentence = f"{measure.title} is {measure.worded(figure)}, from {len(stars):,} ratings."
    if before is not None and len(before.stars):
        earlier = measure.figure(before.stars).value
        chance = p_value_of_difference(*map(measure.of_stars, (stars, before.stars)))
        changed, spelled = judged and chance <= RATING_ALARMS, measure.spelling.format(earlier)
        sentence += (
            _since(figure.value - earlier, spelled, changed) if judged else f" It was {spelled}."
        )
    value, low, high = figure
    return Line(
        "measure", measure.name, value, earlier, len(stars), sentence, None, low, high, changed
    )


def _complaining(spans: Spans, most_chance: float) -> Line:
    now, earlier, changed = spans.now.complaining, nan, False
    sentence = f"{now.mean():.0%} of the reviews complain overall ({now.sum():,})."
    if spans.before is not None:
        before = spans.before.complaining
        earlier, changed = before.mean(), p_value_of_difference(now, before) <= most_chance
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
