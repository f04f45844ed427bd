"""What it takes to tell a review's themes in one language: topic words, and their centres."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts, sort_key
from opinion.meaning.clustering import NONE
from opinion.meaning.lexicon import Lexicon
from opinion.meaning.topic_space import TopicSpace, dimensions
from opinion.reasons import quotability
from opinion.reasons.clauses import Clauses
from opinion.reasons.families import Families
from opinion.reasons.mentions import of_language
from opinion.reasons.tallies import SIDES
from opinion.storage.language_store import Languages, LanguageStore
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import CENTRES, CLAIMS, TOPIC_WORDS, read_table, to_parquet
from opinion.themes.forces import LEANS
from opinion.themes.matching import match
from opinion.themes.members import COLUMNS, PERCENT
from opinion.themes.statements import Statements
from opinion.themes.theme import Claim, ThemeList

# Factors of a quote's merit. "Dirty." is nearest the centre, and tells the reader nothing.
PASSAGE_WORDS, PASSAGE_FIT = (1, 6, 18, 30, 60), (0.3, 1, 1, 0.6, 0.3)
OPPOSED = 0.6  # it has a word of the other side, and may be misread
FOCUS = 0.6  # the power of the statement's share of its passage


@dataclass(frozen=True, eq=False)
class Classifier:
    language: str
    themes: ThemeList  # of all languages
    spaces: Sequence[TopicSpace]  # by family; their words each have a `force`
    centres: Array  # one for each claim
    claims: Sequence[Claim] = ()
    fewest_reviews: Sequence[int] = ()  # to open a theme, by family

    @classmethod
    def empty(cls, lexicon: Lexicon, themes: ThemeList) -> Self:
        centres = np.zeros((0, dimensions(lexicon)), np.float32)
        return cls(lexicon.language.name, themes, (), centres)

    @classmethod
    def stored(cls, read: Read, language: LanguageStore) -> Self:
        themes, lexicon, prefix = ThemeList.stored(read), language.lexicon, language.entry.prefix
        families = range(len(themes.families_in(language.entry.name).profiles))
        saved = json.loads(bytes(read(prefix + CLAIMS)))
        claims = [Claim(**one) for one in saved["claims"]]
        vectors = np.load(io.BytesIO(read(prefix + CENTRES)), allow_pickle=False)
        words = read_table(read(prefix + TOPIC_WORDS)).set_index("word")
        family = words.pop("family")
        spaces = [TopicSpace(words[family == at], vectors[at], lexicon) for at in families]
        centres = vectors[len(spaces) :]
        return cls(language.entry.name, themes, spaces, centres, claims, saved["fewest_reviews"])

    @property
    def families(self) -> Families:
        return self.themes.families_in(self.language)

    def files(self, prefix: str) -> dict[str, Content]:
        vectors = np.vstack([*(space.mean for space in self.spaces), self.centres])
        np.save(centres := io.BytesIO(), vectors, allow_pickle=False)
        tables = [
            space.words.reset_index().assign(family=at) for at, space in enumerate(self.spaces)
        ]
        words = pd.concat(tables) if tables else pd.DataFrame(columns=["word", "family"])
        own = {prefix + CENTRES: centres.getvalue(), prefix + TOPIC_WORDS: to_parquet(words)}
        saved = {"claims": [*map(asdict, self.claims)], "fewest_reviews": self.fewest_reviews}
        return own | {prefix + CLAIMS: json.dumps(saved).encode()} | self.themes.files()

    def claims_of(self, family: int, side: str) -> tuple[Array, list[Claim]]:
        """The centres of one family's themes on one side, and their claims."""
        themes = [self.themes.all[claim.theme] for claim in self.claims]
        own = [at for at, one in enumerate(themes) if (one.family, one.side) == (family, side)]
        return self.centres[own], [self.claims[at] for at in own]

    def members(self, mentions: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """One row for each review and theme, with the statement that would make the best quote.

        `reviews` have the `score` and the `category` of each mention's `row`.
        """
        if mentions.empty or not self.claims:
            return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)
        scores, found_by_side = reviews["score"].to_numpy(float), []
        for family, own in mentions.groupby(self.families.of(reviews["category"])[mentions["row"]]):
            clauses = Clauses.of(own, scores, self.spaces[family])
            found_by_side += [self._members(clauses, family, side) for side in SIDES]
        found = pd.concat(found_by_side)
        cell = sort_key(found["row"].to_numpy(), found["theme"].to_numpy())
        order = np.lexsort((-found["merit"], cell))
        best = found.take(order[run_starts(cell[order])])
        shares = {name: (PERCENT * best[name]).round() for name in ("verdict", "strength", "merit")}
        return best.assign(**shares)[list(COLUMNS)].astype(COLUMNS)

    def _members(self, clauses: Clauses, family: int, side: str) -> pd.DataFrame:
        stated = Statements(clauses, SIDES[side])
        group, cosine = match(stated, *self.claims_of(family, side))
        found, cosine = stated.table[group != NONE], cosine[group != NONE]
        mixed, clarity = quotability.is_mixed(found), np.clip(found["leaning"], LEANS, 1)
        length = np.where(mixed, found["clause_length"], found["passage_length"])
        fit = (
            np.interp(length, PASSAGE_WORDS, PASSAGE_FIT)
            * np.where(mixed, quotability.DOUBTFUL, (found["clause_length"] / length) ** FOCUS)
            * np.where(stated.opposed[group != NONE], OPPOSED, 1)
        )
        return found.assign(
            theme=group[group != NONE],
            mixed=mixed,
            strength=cosine * clarity,
            merit=cosine * clarity * fit,
        )


class Classifiers:
    """One for each language that was learned."""

    def __init__(self, read: Read, languages: Languages) -> None:
        self._own = {one.entry.prefix: Classifier.stored(read, one) for one in languages.learned}

    def members(self, mentions: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """As `Classifier.members`, from stored mentions."""
        found = (
            one.members(of_language(mentions, prefix), reviews) for prefix, one in self._own.items()
        )
        return pd.concat(found)
