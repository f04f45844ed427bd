"""The product of a file or a sheet that has no column for it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.messages import Notice, Parameter
from corpora.schemas.review_findings import Findings
from opinion.model import Model
from opinion.pipeline.intake.deduplication import COINCIDENCE

SHARED = 0.25  # of the reviews of a file or of a product, from which the two are the same product
# Names that any product's export may have.
_GENERIC = re.compile(
    r"(?:all|app|customer|product|user|new|latest|review|feedback|comment|export|download|data"
    r"|output|result|sheet|part|page|s|\d)+|[a-z]"
)
_NAMELESS = ("table", "standard input")


@dataclass(frozen=True, eq=False)
class Naming:
    tables: Sequence[Findings]
    products: pd.DataFrame  # `product_id` and `title` of the model's, the listed and the run's
    old: Model | None

    def called(self, name: str) -> str | None:
        """The id of the one product that goes by this name."""
        ids, titles = self.products["product_id"], self.products["title"]
        for names, wanted in (
            (ids, name),
            (ids.map(fold), fold(name)),
            (titles.map(fold), fold(name)),
        ):
            if wanted and len(found := ids[names == wanted].unique()) == 1:
                return found[0]
        return None

    def with_given(self, said: pd.DataFrame, product: str) -> pd.DataFrame:
        """It is the product of the rows that name none or, if all name the same, of all."""
        if not product.strip():
            raise InputError("{} needs a name.", Parameter("product"))
        ids = said["product_id"]
        if not (nameless := ids == "").any() and ids.nunique() > 1:
            template = "These reviews name {:,} products themselves, so leave {} out."
            raise InputError(template, ids.nunique(), Parameter("product"))
        chosen = self.called(product.strip()) or product.strip()
        return said.assign(product_id=ids.mask(nameless | (not nameless.any()), chosen))

    def of_tables(
        self, said: pd.DataFrame, rows: pd.DataFrame
    ) -> tuple[dict[int, str], list[Notice]]:
        """By a table's number: a known product of its name, or with its reviews, or a new one."""
        numbers = [n for n in said["table"].unique() if not self.tables[n].names_products]
        if not numbers:
            return {}, []
        by_name = {n: found for n in numbers if (found := self._by_name(self.tables[n]))}
        stems = Counter(self.tables[n].stem for n in numbers)
        sharing = self._sharing(said, rows, numbers)
        chosen, notices = dict(by_name), []
        for number in (n for n in numbers if n not in by_name):
            table, owner = self.tables[number], sharing.get(number)
            if owner is not None:
                chosen[number] = owner if isinstance(owner, str) else chosen[owner]
                template = (
                    "{source} shares reviews with {product!r}, so it is taken for that product."
                )
                notices.append(
                    Notice("same_product", template, source=table.name, product=chosen[number])
                )
            elif self.old is None or (by_name and not _is_generic(table.stem)):
                # Otherwise kettle/reviews.csv and toaster/reviews.csv would be one product.
                chosen[number] = table.name if stems[table.stem] > 1 else table.stem
            else:
                raise self._unclear(table, self.old)
        return chosen, notices

    def _by_name(self, table: Findings) -> str | None:
        if table.name not in _NAMELESS and (self.products["product_id"] == table.name).any():
            return table.name
        return None if _is_generic(table.stem) else self.called(table.stem)

    def _sharing(
        self, said: pd.DataFrame, rows: pd.DataFrame, unnamed: list[int]
    ) -> dict[int, str | int]:
        """For an unnamed table, the product or the earlier table that has many of its reviews."""
        if self.old is None and len(self.tables) == 1:
            return {}
        own = said["table"].isin(unnamed)
        owners = said["product_id"].astype(object).mask(own, said["table"])
        long = rows[rows["size"] > COINCIDENCE]
        marks = pd.DataFrame({"mark": _marks(long), "owner": owners.to_numpy()[long["said"]]})
        asking = own.to_numpy()[long["said"]]
        held = [marks[~asking & (marks["owner"] != "")], marks[asking]]
        if self.old is not None:
            stored = self.old.stored_reviews.scores(["product", "text_key", "date"])
            ids = self.old.products.index.to_numpy(object)[stored["product"]]
            held.insert(0, pd.DataFrame({"mark": _marks(stored), "owner": ids}))
        everyone = pd.concat(held)
        sizes, first = everyone["owner"].value_counts(), everyone.drop_duplicates("mark")
        shared = marks[asking].merge(first, on="mark", suffixes=("_asking", ""))
        found: dict[int, str | int] = {}
        for (table, owner), count in Counter(
            zip(shared["owner_asking"], shared["owner"], strict=True)
        ).most_common():
            if owner != table and count >= SHARED * min(sizes.loc[table], sizes.loc[owner]):
                found.setdefault(table, owner)
        return found

    def _unclear(self, table: Findings, old: Model) -> InputError:
        return InputError(
            "{} doesn't say which product its reviews are about. "
            "Name it, as in {} for a known one or {} for a new one.",
            table.name,
            Parameter("product", old.products.index[0]),
            Parameter("product", "NAME"),
        )


def _is_generic(stem: str) -> bool:
    return not stem.isdigit() and bool(_GENERIC.fullmatch(fold(stem)))


def _marks(reviews: pd.DataFrame) -> np.ndarray:
    """One number for a text and its day."""
    return reviews["text_key"].to_numpy() ^ reviews["date"].dt.floor("D").to_numpy().view(np.uint64)
