"""The blend's weights, fitted on past visits: hide one liked venue, and find it from the others."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.arrays import Array
from recsys import metrics
from recsys.base import best
from recsys.baselines import Scorer, fit_baselines, log_missing_baselines
from recsys.conditional_logit import Choice, fit_weights
from recsys.venues.signals import COLUMN, SIGNALS, Taste, VenueSignals

DEFAULT, LOWEST = np.array(list(SIGNALS.values())).T
FOLDS = 5  # of users, in `evaluate`
_CELLS = 30_000_000  # trials × venues, which bounds the time to fit
FEWEST_TRIALS = 300  # however many venues there are
MOST_TRIALS = 2_000  # however few
_CANDIDATES = 150  # a trial's likeliest venues, and as many again drawn from the rest


def trials(signals: VenueSignals) -> list[tuple[Taste, int]]:
    """Tastes, each with its hidden venue: the user's last or, undated, each in turn."""
    history = signals.history[signals.history.duplicated("user", keep=False)]
    hidden = history[history["time"].isna() | ~history.duplicated("user", keep="last")]
    most = int(np.clip(_CELLS // len(signals.city), FEWEST_TRIALS, MOST_TRIALS))
    hidden = hidden.sort_values(["user", "venue"]).sample(min(most, len(hidden)), random_state=0)
    likes, dislikes = (
        m[hidden["user"].to_numpy()].tolil().rows for m in (signals.likes, signals.dislikes)
    )
    return [
        (Taste([v for v in liked if v != venue], disliked, user), venue)
        for user, venue, liked, disliked in zip(
            hidden["user"], hidden["venue"], likes, dislikes, strict=True
        )
    ]


def choices(signals: VenueSignals, tried: Sequence[tuple[Taste, int]]) -> list[Choice]:
    """Each trial's likeliest candidates, and a sample that stands for all the others."""
    random = np.random.default_rng(0)
    found = []
    for (taste, hidden), matrix in zip(tried, signals.of([t for t, _ in tried]), strict=True):
        scores = matrix @ DEFAULT
        scores[[*taste.liked, *taste.disliked, hidden]] = -np.inf
        likely = best(scores, _CANDIDATES)
        scores[likely] = -np.inf
        rest = np.flatnonzero(scores > -np.inf)
        drawn = random.choice(rest, min(_CANDIDATES, len(rest)), replace=False)
        rows = np.concatenate([[hidden], likely, drawn])
        stands_for = np.where(np.arange(len(rows)) > len(likely), len(rest) / max(len(drawn), 1), 1)
        found.append(Choice(matrix[rows], rows == hidden, stands_for))
    return found


def weights_from(past: Sequence[Choice]) -> Array:
    return fit_weights(past, DEFAULT, LOWEST)


def evaluate(signals: VenueSignals, cosines: Callable[[Taste], Array]) -> pd.DataFrame:
    tried = trials(signals)
    if not tried:
        raise InputError(
            "{} needs a visits.csv with users who like two venues or more.", Parameter("evaluate")
        )
    past = choices(signals, tried)
    fold = metrics.folds([signals.users[taste.user] for taste, _ in tried], FOLDS)
    weights = [weights_from([past[at] for at in np.flatnonzero(fold != f)]) for f in range(FOLDS)]
    baselines = [_baselines_without(signals, tried, fold == f) for f in range(FOLDS)]
    hits: dict[str, list[float]] = {}
    for (taste, hidden), matrix, own in zip(
        tried, signals.of([t for t, _ in tried]), fold, strict=True
    ):
        cosine = cosines(taste)
        ranked = {
            "default": matrix @ weights[own],
            "classic": cosine,
            "dot": cosine * (1 + matrix[:, COLUMN["visited"]]),
            "popularity": matrix[:, COLUMN["liked"]].copy(),
        }
        ranked |= {name: scorer(np.array(taste.liked)) for name, scorer in baselines[own].items()}
        for method, scores in ranked.items():
            scores[[*taste.liked, *taste.disliked]] = -np.inf
            hits.setdefault(method, []).append(hidden in best(scores, metrics.K))
    log_missing_baselines()
    return metrics.hit_table(hits)


def _baselines_without(
    signals: VenueSignals, tried: Sequence[tuple[Taste, int]], held: Array
) -> dict[str, Scorer]:
    """Fitted on the likes of all users but those of the held trials."""
    users = [taste.user for (taste, _), out in zip(tried, held, strict=True) if out]
    return fit_baselines(signals.likes[np.setdiff1d(np.arange(len(signals.users)), users)])
