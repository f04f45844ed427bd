"""Exports read as `train` reads them, without the training."""

import pandas as pd

from corpora import Reading, ReviewFile
from corpora.cells.ratings import in_stars
from corpora.schemas.review_findings import notices
from opinion.answers.review_scores import lexicon_scores


def read(source, columns=None, *, scale=None, remembered=None, skip=False, **reading):
    """The rows of one table, with its `roles` and what the user is `told` among their `attrs`."""
    file = ReviewFile(source, columns or {}, Reading(**reading), skip_bad_rows=skip)
    ((rows, found),) = [(pd.concat(table.reviews()), table.findings) for table in file.tables()]
    found.settle_scale(scale, remembered or {}, lexicon_scores)
    rows["stars"] = in_stars(rows, found.scale)
    roles = {role: "+".join(names) for role, names in found.columns.roles.items()}
    rows.attrs = {"roles": roles, "told": " ".join(map(str, notices([found])))}
    return rows
