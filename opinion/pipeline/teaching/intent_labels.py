"""Labels for intents, which are often given apart from those for the codebook."""

from dataclasses import replace

import pandas as pd

from opinion.themes import intents
from opinion.themes.teaching.labels import Labels
from opinion.themes.theme import ThemeList


def with_intents(listed: ThemeList) -> ThemeList:
    """All that a label can name. The intents come last, so the others keep their numbers."""
    return replace(listed, all=[*listed.all, *intents.LISTED.all])


def with_earlier(rows: pd.DataFrame, held: Labels) -> pd.DataFrame:
    """New labels that keep what the same labeller said of the intents that they don't speak of.

    One that speaks of intents alone keeps what was said of the codebook too.
    """
    same = ["key", "check", "by"]
    earlier = rows[same].merge(held.table, how="left")[["themes", "scope", "corrected"]].fillna("")

    def joined(cell: str, before: str, scope: str) -> str:
        only_intents = all(one.startswith(intents.PREFIX) for one in scope.split())
        kept = (one for one in before.split() if only_intents or one.startswith(intents.PREFIX))
        return " ".join([*cell.split(), *(one for one in kept if one not in scope.split())])

    return rows.assign(
        **{name: list(map(joined, rows[name], earlier[name], rows["scope"])) for name in earlier}
    )
