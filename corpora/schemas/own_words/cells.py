"""Each cell of text as its reviewer meant it."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora.schemas.own_words import checklists, replies, scorecards
from corpora.schemas.own_words.non_answers import are_non_answers


def own_words(cells: pd.Series) -> pd.Series:
    """Without a business's reply and unticked boxes, and with "Food: 1" as "Food: 1/5".

    A cell that is no answer, such as "N/A", becomes empty.
    """
    # Arrow finds the few cells that Python has to read. pandas may leave that to Python too.
    prefilter = f"{replies.prefilter()}|{checklists.PREFILTER}|{scorecards.PREFILTER}"
    texts = pa.array(cells, pa.large_string())
    some = np.array(pc.match_substring_regex(texts, prefilter), bool)
    written = cells[some].tolist()
    meant = [scorecards.with_scale(checklists.ticked(replies.without_reply(t))) for t in written]
    if meant != written:
        cells = cells.copy()
        cells[some] = meant
    unanswered = are_non_answers(cells)
    return cells.mask(unanswered, "") if unanswered.any() else cells
