"""The product of a file or a sheet that has no column for it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.messages import Notice, Parameter
from corpora.schemas.review_findings import Findings
from opinion.model import Model
from opinion.pipeline.intake.deduplication import SHORT_TEXT

SHARED = 0.25  # a file and a product are one if they share this much of the smaller one's reviews
# Names that any product's export may have.
_GENERIC = re.compile(
    r"(?:all|app|customer|product|user|new|latest|review|feedback|comment|export|download|data"
    r"|output|result|sheet|part|page|s|\d)+|[a-z]"
)
_NAMED = -1  # in place of a table's number, for reviews whose product is known


@dataclass(frozen=True, eq=False)
class Naming:
    tables: Sequence[Findings]
    products: pd.DataFrame  # `product_id` and `title` of the model's, the listed and the run's
    old: Model | None

    def called(self, name: str) -> str | None:
        """The id of the one product that goes by this name."""
        if name in self._ids:
            return name
        return next((ids[fold(name)] for ids in self._by_folded if fold(name) in ids), None)

    def with_given(self, said: pd.DataFrame, product: str) -> pd.DataFrame:
        """Give the `product` to the rows that name none or, if all name the same one, to all."""
        if not product.strip():
            raise InputError("{} needs a name.", Parameter("product"))
        ids = said["product_id"]
        nameless = ids == ""
        if not nameless.any() and ids.nunique() > 1:
            template = "These reviews name {:,} products themselves, so leave {} out."
            raise InputError(template, ids.nunique(), Parameter("product"))
        chosen = self.called(product.strip()) or product.strip()
        return said.assign(product_id=ids.mask(nameless, chosen) if nameless.any() else chosen)

    def of_tables(
        self, said: pd.DataFrame, rows: Callable[[], pd.DataFrame]
    ) -> tuple[dict[int, str], list[Notice]]:
        """By a table's number: a known product of its name, or with its reviews, or a new one."""
        tables = {
            n: self.tables[n] for n in said["table"].unique() if not self.tables[n].names_products
        }
        known = {n: found for n, table in tables.items() if (found := self._by_name(table))}
        stems = Counter(table.stem for table in tables.values())
        # Otherwise kettle/reviews.csv and toaster/reviews.csv would be one product.
        chosen = {n: one.name if stems[one.stem] > 1 else one.stem for n, one in tables.items()}
        chosen |= known
        open_tables = [number for number in tables if number not in known]
        sharing = self._sharing(said, rows, chosen) if open_tables else {}
        notices = []
        for number in open_tables:
            table = tables[number]
            if number in sharing:
                earlier, product = sharing[number]
                chosen[number] = chosen.get(earlier, product)
                template = "{source} shares reviews with {product!r}, so it is that product."
                notices.append(
                    Notice("same_product", template, source=table.name, product=chosen[number])
                )
            # Beside a file that is named after a product, another name is a product's too.
            elif self.old is not None and (not known or _is_generic(table.stem)):
                raise InputError(
                    "{} doesn't say which product its reviews are about. "
                    "Name it, as in {} for a known one or {} for a new one.",
                    table.name,
                    Parameter("product", self.old.products.index[0]),
                    Parameter("product", "NAME"),
                )
        return chosen, notices

    @cached_property
    def _ids(self) -> set[str]:
        return set(self.products["product_id"])

    @cached_property
    def _by_folded(self) -> list[dict[str, str]]:
        """Ids by folded id, and then by folded title, where that is one product's."""
        ids, found = self.products["product_id"], []
        for names in (ids, self.products["title"]):
            pairs = pd.DataFrame({"name": names.map(fold), "id": ids}).drop_duplicates()
            clear = pairs[pairs["name"] != ""].drop_duplicates("name", keep=False)
            found.append(dict(zip(clear["name"], clear["id"], strict=True)))
        return found

    def _by_name(self, table: Findings) -> str | None:
        if table.name in self._ids:
            return table.name
        return None if _is_generic(table.stem) else self.called(table.stem)

    def _sharing(
        self, said: pd.DataFrame, staged_rows: Callable[[], pd.DataFrame], unnamed: dict[int, str]
    ) -> dict[int, tuple[int, str]]:
        """For an unnamed table, the earlier table and product that has many of its reviews."""
        if self.old is None and len(self.tables) == 1:
            return {}
        rows = staged_rows()
        table = said["table"].where(said["table"].isin(unnamed), _NAMED)
        owners = pd.DataFrame(
            {"table": table, "product": table.map(unnamed).fillna(said["product_id"])}
        )
        long = rows[rows["size"] > SHORT_TEXT]
        marks = owners.take(long["said"]).assign(mark=long["body_key"].to_numpy())
        if self.old is not None:
            stored = self.old.stored_reviews.scores(["product", "body_key"])
            held = {
                "product": self.old.products.index[stored["product"]],
                "mark": stored["body_key"],
            }
            marks = pd.concat([pd.DataFrame(held | {"table": _NAMED}), marks])
        marks = marks[marks["product"] != ""].sort_values("table", kind="stable")
        sizes = marks.value_counts(["table", "product"])
        shared = marks[marks["table"] != _NAMED].merge(
            marks.drop_duplicates("mark"), on="mark", suffixes=("", "_first")
        )
        counts = shared[shared["table"] != shared["table_first"]].value_counts(
            ["table", "product", "table_first", "product_first"]
        )
        found: dict[int, tuple[int, str]] = {}
        for (number, own, earlier, product), count in counts.items():
            if count >= SHARED * min(sizes[number, own], sizes[earlier, product]):
                found.setdefault(number, (earlier, product))
        return found


def _is_generic(stem: str) -> bool:
    return not stem.isdigit() and bool(_GENERIC.fullmatch(fold(stem)))
