"""One writer's passes over the reviews: read, learn, score, commit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd

from corpora.language import Language
from corpora.reading.sources import split_name
from corpora.schemas.reviews import ReviewFile
from opinion.answers import ranking
from opinion.model import Model
from opinion.pipeline import products as catalogue
from opinion.pipeline import scoring_pass as tasks
from opinion.pipeline import summary
from opinion.pipeline.executors import Workers
from opinion.pipeline.staging import Staged, stage
from opinion.reasons import tallies
from opinion.settings import Settings
from opinion.storage import lexicon_files as files
from opinion.storage import model_folder as store
from opinion.storage.review_store import Parts


@dataclass
class Run:
    """Call the steps in order. With an `old` model, they add to it."""

    draft: Path
    pool: Workers
    settings: Settings
    old: Model | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    staged: list[Staged] = field(default_factory=list)
    products: pd.DataFrame = field(default_factory=pd.DataFrame)
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __post_init__(self) -> None:
        self.contents: dict[str, Any] = dict(self.old.store.manifest) if self.old else {"parts": 0}
        self.files: store.Files = dict(self.contents.pop("files", {}))
        self.sums = self.old.sums if self.old else None
        self.tallies = [self.old.tallies] if self.old else []

    def read(self, exports: list[ReviewFile], listed: pd.DataFrame | None) -> None:
        known = self.old.products if self.old else None
        # Tomorrow's export of one product is the same product, whatever the file is called.
        unnamed = known.index[0] if known is not None and len(known) == 1 else ""
        stems = Counter(split_name(file.name)[0] for file in exports)
        # Otherwise kettle/reviews.csv and toaster/reviews.csv would be one product.
        names = [unnamed or file.name * (stems[split_name(file.name)[0]] > 1) for file in exports]
        jobs = [(file, self.draft / f"staged-{n}", names[n]) for n, file in enumerate(exports)]
        self.staged = list(self.pool.run("Reading", stage, jobs))
        summary.of_columns(self.staged)
        self.dropped = sum((file.dropped for file in self.staged), Counter())
        self.products = catalogue.list_products(self.staged, known, listed)
        summary.of_join(self.products, listed)
        if not any(file.paths for file in self.staged):
            return
        self.rows = catalogue.list_rows(self.staged, self.products)
        self._drop("duplicates", self.rows["key"].duplicated())
        if self.old:
            keys = pd.Index(self.rows["key"])
            held = self.old.parts.scores(["key"], lambda part: keys.get_indexer(part["key"]) >= 0)
            self._drop("already in the model", self.rows["key"].isin(held["key"]))
        else:
            fewest = self.settings.tuning.fewest_product_reviews
            few = self.rows.groupby("product")["key"].transform("size") < fewest
            self._drop(f"of products with under {fewest} reviews ({self.settings.method})", few)

    def learn(self, language: Language) -> None:
        category = self.products["category"].factorize()[0][self.rows["product"]]
        sample = self.rows.iloc[np.sort(catalogue.choose_sample(self.rows, category))]
        jobs = [(chosen, self.settings.use_stars) for chosen in self._by_part(sample)]
        paths = list(self.pool.run("Sampling", tasks.extract_sample, jobs))
        job = (paths, language, self.settings, self.draft)
        ((self.files, learned),) = self.pool.run("Learning words", tasks.learn_and_save, [job])
        self.contents |= learned

    def score(self) -> Counter[str]:
        learned = [name for name in self.files if not name.endswith(".parquet")]
        for name in learned if self.old else ():
            self._read(name)  # workers don't check what they load
        saved = tasks.SavedScorer(
            {n: self._path(n) for n in learned}, dict(self.contents), uuid4().hex
        )
        numbered = enumerate(self._by_part(self.rows), self.contents["parts"])
        jobs = [(chosen, saved, part, self.draft) for part, chosen in numbered]
        counts: Counter[str] = Counter()
        for scored in self.pool.run("Scoring", tasks.score_part, jobs):
            self.files |= scored.files
            counts += scored.counts
            self.tallies.append(scored.tallies)
            if len(self.tallies) > 20:
                self.tallies = [tallies.merge(pd.concat(self.tallies))]
        self.contents["parts"] += len(jobs)

        touched = np.bincount(self.rows["product"], minlength=len(self.products)) > 0
        parts = Parts(self._read, self.contents["parts"])
        reviews = parts.scores(parts.RANKED, lambda part: touched[part["product"]])
        sums = ranking.summarise(reviews, self.settings, self.settings.tuning.recent_reviews)
        if self.sums is not None:
            sums = pd.concat([self.sums.drop(sums.index, errors="ignore"), sums]).sort_index()
        self.sums = sums
        return counts

    def commit(self, counts: dict[str, Any]) -> None:
        assert self.sums is not None
        tables = {
            "products": self.products.reset_index(),
            "sums": self.sums.reset_index(),
            "tallies": tallies.merge(pd.concat(self.tallies)),
        }
        for name, table in tables.items():
            self.files |= files.write_table(self.draft, f"{name}.parquet", table)
        store.commit(self.draft, self.contents | counts, self.files)

    def _drop(self, reason: str, rows: pd.Series) -> None:
        self.dropped[reason] += int(rows.sum())
        self.rows = self.rows[~rows]

    def _by_part(self, rows: pd.DataFrame) -> Iterator[tasks.Chosen]:
        first = 0
        for file in self.staged:
            for path, staged in zip(file.paths, file.rows, strict=True):
                own = rows.loc[first : first + len(staged) - 1, ["key", "product"]]
                named = self.products.iloc[own["product"]].set_axis(own.index)
                own = own.assign(category=named["category"], product_title=named["title"])
                if len(own):
                    yield tasks.Chosen(path, file.scale, own.set_axis(own.index - first))
                first += len(staged)

    def _path(self, name: str) -> Path:
        return self.draft.parent / self.files[name].get("folder", self.draft.name) / name

    def _read(self, name: str) -> Any:
        if self.old and "folder" in self.files[name]:
            return self.old.store.read(name)
        return self._path(name).read_bytes()
