"""The work that is handed to threads or to a cluster. A task may be run twice without harm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corpora.cells.ratings import in_stars
from corpora.errors import InputError
from corpora.language import Language
from corpora.messages import Parameter, column_for
from opinion.meaning.lexicon import Lexicon
from opinion.pipeline import staging
from opinion.pipeline.products import LONGEST_SAMPLED
from opinion.polarity.methods import METHODS
from opinion.polarity.scorer import Scorer
from opinion.reasons import tallies
from opinion.reasons.aspect_discovery import discover
from opinion.reasons.aspects import Aspects
from opinion.reasons.mentions import find_mentions
from opinion.settings import Settings
from opinion.storage import lexicon_files as files
from opinion.storage.model_folder import Files
from opinion.storage.review_store import MENTION_GROUP, TEXT_GROUP, review_numbers

HELD_OUT = 5  # with `use_stars`, one text in this many keeps its stars for `evaluate`


@dataclass(frozen=True)
class Chosen:
    """Some rows of a staged part. The index of `rows` holds their positions."""

    path: Path
    scale: int
    rows: pd.DataFrame

    def load(self) -> pd.DataFrame:
        table = staging.load(self.path).iloc[self.rows.index]
        table = table.assign(stars=in_stars(table, self.scale), **dict(self.rows.items()))
        return table.reset_index(drop=True)


@dataclass(frozen=True)
class SavedScorer:
    """Where a worker finds the scorer. It loads it once, however many parts it scores."""

    paths: dict[str, Path]
    manifest: dict[str, Any]
    run: str

    def __hash__(self) -> int:
        return hash(self.run)


@dataclass(frozen=True)
class Scored:
    files: Files
    counts: Counter[str]
    tallies: pd.DataFrame


def held_out(text_keys: Any) -> Any:
    return text_keys % HELD_OUT == 0


def extract_sample(chosen: Chosen, use_stars: bool) -> Path:
    table = chosen.load()
    stars = table["stars"].mask(held_out(staging.text_keys(table["text"]))) if use_stars else np.nan
    sample = table[["key", "category", "product_title"]]
    path = chosen.path.with_suffix(".sample")
    staging.save(sample.assign(text=table["text"].str[:LONGEST_SAMPLED], stars=stars), path)
    return path


def learn_and_save(
    paths: Sequence[Path], language: Language, settings: Settings, draft: Path
) -> tuple[Files, dict[str, Any]]:
    sample = pd.concat(map(staging.load, paths)).sort_values("key", ignore_index=True)
    if settings.use_stars and min((sample["stars"] < 3).sum(), (sample["stars"] > 3).sum()) < 3:
        raise InputError(
            "{0} needs reviews with good ratings and with bad ones. "
            "Name the column with {1}, or train without {0}.",
            Parameter("use_stars"),
            column_for("stars"),
        )
    learned = METHODS[settings.method].learn(sample, language, settings)
    lexicon, aspects = Lexicon(learned.scorer, learned.space), Aspects({}, {"": []})
    if learned.clauses is not None:
        aspects = discover(lexicon, learned.clauses, sample, settings)
    contents = files.describe_lexicon(lexicon, settings) | {"aspects": asdict(aspects)}
    return files.save_lexicon(draft, lexicon), contents


def score_part(chosen: Chosen, saved: SavedScorer, part: int, draft: Path) -> Scored:
    scorer = _load(saved).scorer
    table = chosen.load()
    table["score"], mentions, counts = _read(scorer, table)
    # Unvoted reviews weigh 1. It takes many votes to move a review far from that.
    prior = scorer.tuning.prior_votes
    helpful = table["helpful_votes"].fillna(0).clip(upper=table["total_votes"])
    table["weight"] = ((2 * helpful + prior) / (table["total_votes"] + prior)).fillna(1.0)
    table["text_key"] = staging.text_keys(table["text"])

    scores = table[["key", "text_key", "product", "date", "city", "stars", "weight", "score"]]
    written = files.write_table(draft, files.part_name("scores", part), scores)
    texts = table[["review_id", "text"]]
    written |= files.write_table(draft, files.part_name("texts", part), texts, TEXT_GROUP)
    written |= files.write_table(draft, files.part_name("mentions", part), mentions, MENTION_GROUP)
    aspects = Aspects(**saved.manifest["aspects"])
    numbered = scores.set_axis(review_numbers(part, len(scores)))
    return Scored(written, counts, tallies.merge(aspects.tally(scorer, mentions, numbered)))


def _read(scorer: Scorer, table: pd.DataFrame) -> tuple[Any, pd.DataFrame, Counter[str]]:
    scores, found, counts = [], [], Counter(reviews=len(table))
    first = 0
    for tokens, term, columns in scorer.batches(table["text"], table["category"]):
        score, legible = scorer.judge(tokens, term, columns)
        indexed = ~np.isnan(score) & scorer.judges_clauses
        mentions = find_mentions(scorer, tokens, term, columns, indexed)
        found.append(mentions.assign(row=mentions["row"] + first))
        scores.append(score)
        first += tokens.reviews
        counts.update(
            unreadable=int((~legible).sum()),
            without_opinion=int((legible & np.isnan(score)).sum()),
            words=len(tokens.word),
            unknown_words=int((term < 0).sum()),
        )
    mentions = pd.concat(found, ignore_index=True)
    # Sorted by word, a reader can skip to the row groups that hold the words it wants.
    order = np.sort(mentions["word"].to_numpy(np.int64) << 32 | np.arange(len(mentions)))
    return np.concatenate(scores), mentions.take(order & 2**32 - 1), counts


@lru_cache(maxsize=1)
def _load(saved: SavedScorer) -> Lexicon:
    return files.load_lexicon(lambda name: saved.paths[name].read_bytes(), saved.manifest)
