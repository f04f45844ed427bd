"""Review scores against stars in other languages, each by itself and all in one file.

python -m benchmarks.languages DATA
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import typer

import opinion
from benchmarks.common import reviews, show
from benchmarks.polarity import figures

SETS = ["portuguese_shop", "chinese_shop", "french_restaurants", "hotels"]
EVERYDAY = Path(__file__).parents[1] / "tests" / "fixtures" / "everyday.csv"
GIVEN = ["product_id", "category", "text"]


def main(data: Path) -> None:
    tables = {name: reviews(data, name).assign(set=name) for name in SETS}
    three = reviews(data, "hotels_three_languages").rename(columns={"language": "set"})
    with TemporaryDirectory() as folder:
        alone = pd.concat(measured(table, folder) for table in tables.values())
        show("Each by itself", alone)
        show("In one file", measured(pd.concat(tables.values(), ignore_index=True), folder))
        show("Hotels in three languages", measured(three, folder))
    untrained = pd.concat([*tables.values(), three], ignore_index=True)
    show("No learning", by_set(untrained.assign(score=opinion.score(untrained["text"])["score"])))
    show("Everyday sentences that the lexicons were not tuned on", everyday())


def everyday() -> pd.DataFrame:
    table = pd.read_csv(EVERYDAY).query("part == 'held_out' and side != 0")
    agreement = table["side"] * opinion.score(table["text"].tolist())["score"].to_numpy()
    outcomes = {"right": agreement > 0, "wrong": agreement <= 0, "no_score": agreement.isna()}
    return pd.DataFrame(outcomes).groupby(table["language"], sort=False).sum()


def measured(table: pd.DataFrame, folder: str) -> pd.DataFrame:
    model = opinion.train(table[GIVEN], folder, replace=True)
    return by_set(table.assign(score=model.score(table[GIVEN])["score"]))


def by_set(table: pd.DataFrame) -> pd.DataFrame:
    rows = {
        name: figures(own["score"].to_numpy(), own, products=False)
        | {f"mean at {stars}": own["score"][own["stars"] == stars].mean() for stars in (1, 5)}
        | {"no_score": own["score"].isna().mean()}
        for name, own in table.groupby("set", sort=False)
    }
    return pd.DataFrame(rows).T.drop(columns="product_spearman")


if __name__ == "__main__":
    typer.run(main)
