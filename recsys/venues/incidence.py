"""Which venues have which features and which visitors, as arrays that are quick to load."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from corpora.layouts.event_names import Meaning
from opinion.arrays import Array
from opinion.text.names import sanitise
from recsys.stored.storage import State


def incidence(venues: pd.DataFrame, visits: pd.DataFrame) -> State:
    """`visits` has each one's `meaning`, and its `venue` as a position."""
    spelled = venues["features"].reset_index(drop=True).str.split("|").explode().str.strip()
    spelled = spelled[spelled != ""]
    keys = spelled.map({name: sanitise(name) or name for name in spelled.unique()})
    names = spelled.groupby(keys.to_numpy()).first()
    user, users = visits["user_id"].factorize(sort=True)
    visits = visits.assign(user=user).sort_values(["user", "time"], kind="stable")
    visits = visits.assign(
        # Order tells where people go from a venue. Undated visits may have come in any order.
        early=visits.duplicated("user", keep="last") | visits["time"].isna(),
        late=visits.duplicated("user", keep="first") | visits["time"].isna(),
    )
    # Of a user's verdicts on one venue, the last stands.
    verdicts = visits[visits["meaning"] != Meaning.GLANCE]
    verdicts = verdicts.drop_duplicates(["user", "venue"], keep="last")
    liking = verdicts[verdicts["meaning"] != Meaning.DISLIKE]

    def by_user(rows: pd.DataFrame) -> csr_array:
        return ones(rows["user"], rows["venue"], (len(users), len(venues)))

    matrices = {
        "features": ones(spelled.index, keys.factorize(sort=True)[0], (len(venues), len(names))),
        "seen": (seen := by_user(visits)),
        "likes": by_user(liking),
        "dislikes": by_user(verdicts[verdicts["meaning"] == Meaning.DISLIKE]),
        "seen_late": by_user(visits[visits["late"]]),
        "liked_late": by_user(liking[liking["late"]]),
        "seen_by": seen.T.tocsr(),
        "liked_early_by": by_user(liking[liking["early"]]).T.tocsr(),
    }
    return {
        "names": names.to_frame("name").reset_index(drop=True),
        "users": users.to_frame(index=False, name="user_id"),
        "history": liking[["user", "venue", "time"]].reset_index(drop=True),
        **{f"{name}-starts": matrix.indptr for name, matrix in matrices.items()},
        **{f"{name}-columns": matrix.indices for name, matrix in matrices.items()},
    }


def matrix_in(state: State, name: str, width: int) -> csr_array:
    starts, columns = state[f"{name}-starts"], state[f"{name}-columns"]
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, width))


def ones(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.ones(len(rows), np.float32), cells), shape).sign()
