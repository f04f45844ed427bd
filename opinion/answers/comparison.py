"""Products or categories side by side, aspect by aspect."""

import logging
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpora.cells.dates import Moment, read_moment
from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.answers.product_lookup import find_product
from opinion.reasons import tallies
from opinion.reasons.quotes import quotes
from opinion.reasons.trends import find_rising, start_of_lately

if TYPE_CHECKING:
    from opinion.model import Model

log = logging.getLogger(__name__)


def aspects(
    model: "Model",
    named: list[str],
    category: str | None,
    needs: tuple[str, ...],
    by_category: bool,
    rising: bool,
    since: Moment | None,
) -> pd.DataFrame:
    model.require_clauses()
    if since is not None and not rising:
        raise InputError(
            "{} says where `lately` starts, so it goes with {}.",
            Parameter("since"),
            Parameter("rising"),
        )
    units = model.products.reset_index()
    if named:
        units = units.loc[list(dict.fromkeys(find_product(model.products, name) for name in named))]
    if (category := model.category(category)) is not None:
        units = units[units["category"] == category]
    # By category, each product counts for the first of its category, which stands for them all.
    unit_of = pd.Series(units.index, units.index)
    if by_category:
        unit_of = unit_of.groupby(units["category"]).transform("first")
        units = units.assign(product_id="", title="")

    def regrouped(table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["product"].isin(unit_of.index)]
        return table.assign(product=table["product"].map(unit_of))

    if needs:
        said = pd.concat(model.evidence(need).assign(topic=at) for at, need in enumerate(needs))
    else:
        said = model.aspect_evidence if rising else model.tallies
    said = regrouped(said)
    for need in (need for at, need in enumerate(needs) if not (said["topic"] == at).any()):
        log.warning("Nobody mentions %r.", need)
    if rising:
        start = (
            start_of_lately(model.parts.reviews) if since is None else read_moment(since, "since")
        )
        log.info("Comparing the reviews since %s with those before.", f"{start:%Y-%m-%d}")
        said = find_rising(said, regrouped(model.parts.reviews), start)
    else:
        said = tallies.merge(said)
    if needs:
        said = said.assign(aspect=np.array(needs)[said["topic"]])
    else:
        said = model.aspect_words.named(said, units["category"])
    if not rising:
        talk = said.groupby("aspect")["mentions"].transform("sum")
        keys = said.assign(
            talk=-talk, own=-said["mentions"], at=units.index.get_indexer(said["product"])
        )
        side_by_side = len(named) > 1 and not by_category
        said = keys.sort_values(
            ["talk", "aspect", "at"] if side_by_side else ["at", "own", "aspect"]
        )
    return _rows(model, said.join(units, on="product").reset_index(drop=True), rising)


def _rows(model: "Model", said: pd.DataFrame, rising: bool) -> pd.DataFrame:
    score = said["verdicts"] / said["weight"]
    praised = (score >= 0) & (not rising)
    pointers = (
        said[f"praise_{p}"].where(praised, said[f"complaint_{p}"]) for p in ("review", "place")
    )
    table = said[["product_id", "title", "category", "aspect"]].replace("", None)
    table = table.assign(
        score=score, mentions=said["mentions"], praise=said["praise"], complaints=said["complaint"]
    )
    if rising:
        table = table.join(said[["before", "lately", "chance"]])
    return table.join(quotes(model.parts, model.tokeniser, *pointers))
