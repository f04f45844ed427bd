"""One self-contained HTML page: rankings, reasons, words, and agreement with stars."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from corpora.errors import InputError
from corpora.output import check_output, write_whole
from corpora.reading.locations import StrPath
from opinion import evaluation
from opinion.answers import ranking
from opinion.model import Model
from opinion.needs import quality
from opinion.needs.scores import lowered
from opinion.reasons.pros_and_cons import pros_and_cons
from opinion.reasons.quotes import highlighted
from opinion.reasons.tallies import SIDES
from opinion.web import charts

MOST_PRODUCTS = 500  # keeps the page under 5 MB
TOP_PER_BOTTOM = 3  # where a category is cut, its best get more room than its worst
MOST_NEEDS = 60  # in the page's list


def report(model: Model, out: StrPath) -> None:
    """Write the page to `out`, whole or not at all."""
    check_output(out, model.store.paths)
    if Path(out).suffix.lower() not in (".html", ".htm") and Path(out).is_file():
        raise InputError(f"{out} exists and is not a page, so it was left alone. Use a .html name.")
    table = model.ranking.overall.join(model.catalogue.numbered)
    table = table[table["reviews"] >= min(ranking.FEWEST_REVIEWS, table["reviews"].max())]
    table = ranking.best_first(table)
    table["rank"] = table.groupby("category").cumcount() + 1
    from_an_end = np.minimum(
        table["rank"], TOP_PER_BOTTOM * (table.groupby("category").cumcount(ascending=False) + 1)
    )
    shown = table[from_an_end.rank(method="first") <= MOST_PRODUCTS]

    said = model.evidence.aspects.named(
        model.evidence.by_product, model.catalogue.numbered["category"]
    )
    products = _products(model, shown, said)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        reviews=len(model.stored_reviews.ranked),
        ranked=len(table),
        shown=len(shown),
        reach=max(float(table[["low", "high"]].abs().max(axis=None)), 1),
        categories={
            name: [products[n] for n in own.index] for name, own in shown.groupby("category")
        },
        needs=list(
            said[said["product"].isin(shown.index)]
            .groupby("aspect")["mentions"]
            .sum()
            .nlargest(MOST_NEEDS)
            .index
        ),
        words=charts.word_map(model.lexicon),
        size=(charts.MAP_WIDTH, charts.MAP_HEIGHT),
        agreement=_agreement(model),
    )
    write_whole(out, page)


def _products(model: Model, shown: pd.DataFrame, said: pd.DataFrame) -> dict[int, dict[str, Any]]:
    reviews = model.stored_reviews.ranked
    trends = charts.trends(reviews[reviews["product"].isin(shown.index)])
    products = {
        number: row
        | {"aspects": [], "needs": {}, "praise": [], "complaint": [], "trend": trends.get(number)}
        for number, row in shown.to_dict("index").items()
    }
    for aspect, tally in said.groupby("aspect"):
        estimates = _by_aspect(tally, model.ranking.overall["score"])
        for row in tally[tally["product"].isin(shown.index)].to_dict("records"):
            products[row["product"]]["aspects"].append(row)
            products[row["product"]]["needs"][aspect] = round(estimates[row["product"]], 3)

    sides = zip(pros_and_cons(said, model.catalogue.numbered["category"]), SIDES, strict=True)
    cells = pd.concat(
        (rows.assign(side=SIDES[side], label=side) for rows, side in sides), ignore_index=True
    )
    cells = cells[cells["product"].isin(shown.index)]
    cells = cells.join(model.evidence.quotes(cells, model.evidence.shortlists(shown.index)))
    for cell in cells.dropna(subset="quote").itertuples():
        product = products[cell.product]
        pieces = highlighted(cell.quote, model.lexicon.scorer, product["category"])
        product[cell.label].append(
            {"aspect": cell.aspect, "pieces": pieces, "review": cell.review_id}
        )
    return products


def _by_aspect(tally: pd.DataFrame, overall: pd.Series) -> pd.Series:
    counts = tally.set_index("product").reindex(overall.index)
    praise, score = counts["praise"].fillna(0), quality.estimate(tally, overall)["score"]
    return lowered(score, praise == 0, praise > counts["complaint"], at_most=0)


def _agreement(model: Model) -> dict[str, Any] | None:
    rated = evaluation.fair_reviews(model).rename(columns={"product": "product_id"})
    if not evaluation.has_both_sides(rated):
        return None
    figures = evaluation.agreement(rated["score"].to_numpy(), rated)
    return figures | {
        "confusion": evaluation.confusion(rated).to_dict("records"),
        "held_out": model.settings.use_stars,
    }
