"""The passion mapper, on single queries and on whole requests.

python -m benchmarks.passions DATA [--semantic]

`requests/` holds 450 model-written, model-labelled requests. The mapper was made with
`seen.csv` in view. A wish there lists its acceptable passions, and `also` those that do no harm.
"""

import logging
from pathlib import Path

import pandas as pd
import typer

from benchmarks.common import show
from recsys import Passions, metrics

REQUESTS = Path(__file__).with_name("requests")
RIGHT, WRONG, REFUSED = "right", "wrong", "refused in whole or part"


def main(data: Path, semantic: bool = False) -> None:
    logging.disable(logging.WARNING)
    mapper = Passions.load(passions=data / "passions/passions.txt", semantic=semantic)
    verdicts = {"queries": of_queries(mapper, data / "passions/dev.csv")}
    verdicts |= {path.stem: of_requests(mapper, path) for path in sorted(REQUESTS.glob("*.csv"))}
    show("Passions", pd.DataFrame({name: shares(own) for name, own in verdicts.items()}).T)


def of_queries(mapper: Passions, path: Path) -> pd.Series:
    """Each query asks for one thing, and only the first answer counts."""

    def verdict(query: str, expected: str) -> str:
        found = mapper.normalize(query)["passion"].fillna("")[0]
        return RIGHT if found in expected.split("|") else WRONG if found else REFUSED

    rows = pd.read_csv(path, keep_default_na=False)
    return pd.Series(map(verdict, rows["query"], rows["expected"]), rows["query"])


def of_requests(mapper: Passions, path: Path) -> pd.Series:
    """One passion that is uncalled for, or has the other sign, makes a whole request wrong."""

    def verdict(text: str, wanted: str, unwanted: str, also: str) -> str:
        found = {(wish.match.name, wish.wanted) for wish in mapper.wishes(text) if wish.match}
        due = [*_wishes(wanted, True), *_wishes(unwanted, False)]
        if found.difference(*due, *_wishes(also, True)):
            return WRONG
        return RIGHT if all(found & wish for wish in due) else REFUSED

    rows = pd.read_csv(path, keep_default_na=False)
    return pd.Series([verdict(*row) for row in rows.to_numpy()], rows["text"])


def shares(verdicts: pd.Series) -> dict[str, float]:
    right, error = metrics.mean_and_error(verdicts == RIGHT)
    return {RIGHT: right, "error": error, WRONG: (verdicts == WRONG).mean()}


def _wishes(cell: str, wanted: bool) -> list[set[tuple[str, bool]]]:
    return [{(name, wanted) for name in wish.split("|")} for wish in cell.split(";") if wish]


if __name__ == "__main__":
    typer.run(main)
