"""What speaks for a venue, given the venues that someone likes. No all-pairs matrix is built."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from opinion.arrays import Array
from recsys.base import normalise_rows
from recsys.geography import distances, in_space
from recsys.stored.storage import State
from recsys.venues.incidence import matrix_in, ones
from recsys.venues.prices import Prices

DISLIKE_WEIGHT = 0.5  # how much a disliked venue's features count, against a liked one's
SIMILAR_VENUES = 20  # the nearest in content, whose visitors speak for a taste too
RECENT_LIKES = 20  # the last of a taste's venues, which show where its owner goes
IDF_FLOOR = 0.1  # so that a feature that all venues have still counts a little
_CELLS = 400_000  # tastes × venues in memory at once
RATING_CLIP = 2.0  # standard deviations, past which a listed rating counts no more
# Name: the weight that serves without visits, and the least that fitting may give.
SIGNALS = {
    "content": (6.0, 1.0),
    "liked": (0.5, 0.0),
    "visited": (0.0, -1.0),
    "ever moved on to": (0.0, 0.0),
    "visited together": (0.5, 0.0),
    "liked next": (0.5, 0.0),
    "visited next": (0.0, 0.0),
    "liked after similar": (0.0, 0.0),
    "same city": (3.0, 0.0),
    "close": (0.5, 0.0),
    "rated": (0.5, 0.0),
}
COLUMN = {name: at for at, name in enumerate(SIGNALS)}


@dataclass(frozen=True)
class Taste:
    """Positions of venues. A known `user`'s own visits are kept out of the evidence."""

    liked: Sequence[int] = ()
    disliked: Sequence[int] = ()
    user: int = -1


class VenueSignals:
    def __init__(self, venues: pd.DataFrame, incidence: State) -> None:
        size = len(venues)
        self._incidence = incidence
        self.names = incidence["names"]["name"].tolist()
        self.features = matrix_in(incidence, "features", len(self.names))
        self.idf = np.log((1 + size) / (1 + self.features.sum(axis=0))) + IDF_FLOOR
        self._content = normalise_rows(self.features @ diags_array(self.idf))
        self.city = venues["city"].str.casefold().replace("", None).factorize()[0]
        self.prices = Prices.of(venues["price"], self.features, self.names)
        self.rating = venues["rating"].to_numpy(float)
        z_score = (venues["rating"] - venues["rating"].mean()) / venues["rating"].std()
        self._rated = z_score.fillna(0).clip(-RATING_CLIP, RATING_CLIP).to_numpy(float)
        self.points = in_space(venues[["lat", "lon"]].to_numpy(float))

        self.users = pd.Index(incidence["users"]["user_id"])
        self.seen, self.likes, self.dislikes, self._seen_late, self._liked_late = (
            matrix_in(incidence, name, size)
            for name in ("seen", "likes", "dislikes", "seen_late", "liked_late")
        )
        self._seen_by, self._liked_early_by = (
            matrix_in(incidence, name, len(self.users)) for name in ("seen_by", "liked_early_by")
        )
        self.visitors, self.fans = self.seen.sum(axis=0), self.likes.sum(axis=0)
        self._late_fans = self._liked_late.sum(axis=0)

    @property
    def history(self) -> pd.DataFrame:
        """The `user`, `venue` and `time` of each like, by user and then by time."""
        return self._incidence["history"]

    def features_of(self, venue: int) -> list[int]:
        start, end = self.features.indptr[venue : venue + 2]
        return self.features.indices[start:end].tolist()

    def taste_of(self, user: int) -> Taste:
        return Taste(
            self.likes[[user]].indices.tolist(), self.dislikes[[user]].indices.tolist(), user
        )

    def of(self, tastes: Sequence[Taste]) -> Iterator[Array]:
        """For each taste, a venue × signal matrix."""
        step = max(1, _CELLS // len(self.city))
        for start in range(0, len(tastes), step):
            yield from self._block(tastes[start : start + step])

    def _block(self, tastes: Sequence[Taste]) -> Array:
        size = len(self.city)
        liked = _rows([taste.liked for taste in tastes], size)
        disliked = _rows([taste.disliked for taste in tastes], size)
        own = _rows([[one.user] if one.user >= 0 else [] for one in tastes], len(self.users))

        def through(venues: csr_array, by: csr_array, to: csr_array) -> Array:
            """The log of how often the other users of these venues went to each venue."""
            others = venues @ by
            others = others - others.multiply(own)
            return np.log1p((others @ to).toarray())

        toward, away = (normalise_rows(venues @ self._content) for venues in (liked, disliked))
        profile = toward - DISLIKE_WEIGHT * away
        content = (self._content @ profile.toarray().T).T
        nearest = np.argpartition(-content, min(SIMILAR_VENUES, size - 1), axis=1)[
            :, :SIMILAR_VENUES
        ]
        similar = _rows(nearest.tolist(), size).multiply(np.maximum(content, 0)).tocsr()
        city, close = np.zeros((2, len(tastes), size))
        for at, taste in enumerate(tastes):
            places = list(taste.liked)[-RECENT_LIKES:]
            city[at] = np.isin(self.city, self.city[places]) & (self.city >= 0)
            points = self.points[places]
            if len(points := points[np.isfinite(points[:, 0])]):
                gaps = np.log1p(distances(points, self.points).min(axis=0))
                close[at] = -np.where(np.isnan(gaps), np.nanmedian(gaps), gaps)
        signals = {
            "content": content,
            "liked": np.log1p(self.fans - (own @ self.likes).toarray()),
            "visited": np.log1p(self.visitors - (own @ self.seen).toarray()),
            "ever moved on to": self._late_fans > (own @ self._liked_late).toarray(),
            "visited together": through(liked, self._seen_by, self.seen),
            "liked next": through(liked, self._liked_early_by, self._liked_late),
            "visited next": through(liked, self._liked_early_by, self._seen_late),
            "liked after similar": through(similar, self._liked_early_by, self._liked_late),
            "same city": city,
            "close": close,
            "rated": np.broadcast_to(self._rated, close.shape),
        }
        return np.stack([signals[name] for name in SIGNALS], axis=-1, dtype=np.float32)


def _rows(lists: Sequence[Sequence[int]], width: int) -> csr_array:
    rows = np.repeat(np.arange(len(lists)), [len(one) for one in lists])
    return ones(rows, np.array([at for one in lists for at in one]), (len(lists), width))
