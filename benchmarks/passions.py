"""The passion mapper, on single queries and on whole requests, with the encoder and without.

python -m benchmarks.passions DATA [--fit]

`requests/` holds model-written, model-labelled requests. A wish there lists its acceptable
passions, and `also` those that do no harm. The files whose names start with `other` are labelled
with `other_passions.txt`, a list in another style. `--fit` first fits the mapper's weights again,
on all files but the unseen ones, which were also kept out of view while it was made.
"""

import json
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from more_itertools import map_reduce
from sklearn.linear_model import LogisticRegression

from benchmarks.common import show
from corpora.language import bundled
from opinion.requests.grammar import Role
from opinion.requests.parser import Sign, parse
from recsys import Passions, metrics
from recsys.cities.mapper.evidence import NAMED, Candidate
from recsys.cities.mapper.mapping import INTERCEPT, WEIGHTS

REQUESTS = Path(__file__).with_name("requests")
RIGHT = "right"
WRONG = "wrong"
REFUSED = "refused in whole or part"
THINGS = "breakfast", "parking"  # they fill the wordings' blanks
THRESHOLD = 0.9  # the probability from which a passion is given, since a wrong one harms most
THRESHOLD_IF_NAMED = 0.5  # whoever types a passion's own name expects it to be taken
HARMLESS = 0.5  # the weight of an example that is neither asked for nor a mistake
REGULARISATION = 0.5  # scikit-learn's C, on standardised features

Example = tuple[Candidate, bool, float]  # with whether it is acceptable, and its weight


class WithoutEncoder(Passions):
    def encoder(self) -> None:
        return None


def main(data: Path, fit: bool = False) -> None:
    logging.disable(logging.WARNING)
    lists = data / "passions/passions.txt", REQUESTS / "other_passions.txt"
    mappers = {
        "static": [WithoutEncoder.load(passions=path) for path in lists],
        "encoder": [Passions.load(passions=path, semantic=True) for path in lists],
    }
    if fit:
        weights = {vectors: fitted(*own) for vectors, own in mappers.items()}
        WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    for vectors, (usual, other) in mappers.items():
        verdicts = {"queries": of_queries(usual, data / "passions/dev.csv")}
        for path in sorted(REQUESTS.glob("*.csv")):
            verdicts[path.stem] = of_requests(other if "other" in path.stem else usual, path)
        rows = {name: shares(own) for name, own in verdicts.items()}
        show(f"Passions, {vectors}", pd.DataFrame(rows).T)
    show("Signs of unseen wordings", pd.DataFrame([shares(of_wordings())]))


def fitted(usual: Passions, other: Passions) -> dict[str, dict[str, float]]:
    """A logistic regression for each kind of candidate."""
    seen = (path for path in sorted(REQUESTS.glob("*.csv")) if "unseen" not in path.stem)
    found = (one for p in seen for one in examples(other if "other" in p.stem else usual, p))
    weights = {}
    for kind, own in sorted(map_reduce(found, lambda example: example[0].kind).items()):
        candidates, acceptable, weight = zip(*own, strict=True)
        features = pd.DataFrame([one.features for one in candidates]).astype(float)
        scale = features.std().replace(0, 1)
        model = LogisticRegression(C=REGULARISATION, solver="newton-cholesky")
        model.fit(features / scale, acceptable, weight)
        threshold = THRESHOLD_IF_NAMED if kind == NAMED else THRESHOLD
        intercept = model.intercept_[0] - np.log(threshold / (1 - threshold))
        weights[kind] = {INTERCEPT: round(intercept, 2), **(model.coef_[0] / scale).round(2)}
    return weights


def examples(mapper: Passions, path: Path) -> Iterator[Example]:
    for text, wanted, unwanted, also in pd.read_csv(path, keep_default_na=False).to_numpy():
        due = set().union(*_wishes(wanted, True), *_wishes(unwanted, False))
        harmless = set().union(*_wishes(also, True)) - due
        wishes = [wish for wish in mapper.parse(text) if wish.text and wish.role is Role.THING]
        proposed = mapper.mapper.candidates(wishes)
        signs = [*(wish.sign for wish in wishes), Sign.WANTED]
        for sign, own in zip(signs, [*proposed.by_wish(), proposed.together()], strict=True):
            for candidate in (one for one in own if one.kind and sign is not Sign.INDIFFERENT):
                name, is_wanted = found = candidate.match.name, sign is Sign.WANTED
                if found in due or (name, not is_wanted) not in due:  # else the parser erred
                    yield candidate, found in due | harmless, HARMLESS if found in harmless else 1


def of_queries(mapper: Passions, path: Path) -> pd.Series:
    """Each query asks for one thing, and only the first answer counts."""

    def verdict(query: str, expected: str) -> str:
        found = mapper.normalize(query)["passion"].fillna("")[0]
        if found in expected.split("|"):
            return RIGHT
        return WRONG if found else REFUSED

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


def of_wordings() -> pd.Series:
    """The parser alone, on wordings that were written to be varied, and so are full of idioms."""

    def verdict(text: str, *signs: str) -> str:
        wishes = parse(text.format(a=THINGS[0], b=THINGS[1]), bundled("en"))
        found = [{w.sign.name.lower() for w in wishes if x in w.words} for x in THINGS]
        return RIGHT if found == [{sign} - {""} for sign in signs] else WRONG

    rows = pd.read_csv(REQUESTS / "wordings/unseen.csv", keep_default_na=False)
    return pd.Series([verdict(*row) for row in rows.to_numpy()])


def shares(verdicts: pd.Series) -> dict[str, float]:
    right, error = metrics.mean_and_error(verdicts == RIGHT)
    return {RIGHT: right, "error": error, WRONG: (verdicts == WRONG).mean()}


def _wishes(cell: str, wanted: bool) -> list[set[tuple[str, bool]]]:
    return [{(name, wanted) for name in wish.split("|")} for wish in cell.split(";") if wish]


if __name__ == "__main__":
    typer.run(main)
