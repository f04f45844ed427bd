"""All that it takes to tell which themes a review has: the topic words, and a centre for each."""

import io
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts, sort_key
from opinion.meaning.clustering import NONE
from opinion.meaning.lexicon import Lexicon
from opinion.meaning.topic_space import TopicSpace
from opinion.reasons import quotability
from opinion.reasons.clauses import Clauses
from opinion.reasons.tallies import SIDES
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import CENTRES, TOPIC_WORDS
from opinion.themes.forces import LEANS
from opinion.themes.matching import match
from opinion.themes.members import COLUMNS, PERCENT
from opinion.themes.statements import Statements
from opinion.themes.theme import Claim, ThemeList

# Factors of a quote's merit. "Dirty." is nearest the centre, and tells the reader nothing.
PASSAGE_WORDS, PASSAGE_FIT = (1, 6, 18, 30, 60), (0.3, 1, 1, 0.6, 0.3)
FOCUS = 0.3  # the power of the statement's share of its passage


@dataclass(frozen=True, eq=False)
class Classifier:
    space: TopicSpace  # its words each have a `force`
    centres: Array
    themes: ThemeList

    @classmethod
    def stored(cls, read: Read, prefix: str, lexicon: Lexicon) -> Self:
        text = dict.fromkeys(("word", "lemma", "part"), "str")
        file = io.BytesIO(read(prefix + TOPIC_WORDS))
        words = pd.read_csv(file, sep="\t", na_filter=False, dtype=text).set_index("word")
        vectors = np.load(io.BytesIO(read(prefix + CENTRES)), allow_pickle=False)
        return cls(
            TopicSpace(words, vectors[0], lexicon), vectors[1:], ThemeList.stored(read, prefix)
        )

    def files(self, prefix: str) -> dict[str, Content]:
        np.save(
            vectors := io.BytesIO(), np.vstack([self.space.mean, self.centres]), allow_pickle=False
        )
        words = self.space.words.to_csv(sep="\t", lineterminator="\n", index_label="word")
        own = {prefix + CENTRES: vectors.getvalue(), prefix + TOPIC_WORDS: words.encode()}
        return own | self.themes.files(prefix)

    def on_side(self, side: str) -> tuple[Array, list[Claim]]:
        """The centres of one side's themes, and their claims."""
        claims = self.themes.claims
        own = [at for at, claim in enumerate(claims) if self.themes.all[claim.theme].side == side]
        return self.centres[own], [claims[at] for at in own]

    def members(self, mentions: pd.DataFrame, scores: Array) -> pd.DataFrame:
        """One row for each review and theme, with the statement that would make the best quote."""
        if mentions.empty or not self.themes.all:
            return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)
        clauses = Clauses.of(mentions, scores, self.space)
        found = pd.concat(self._members(clauses, side) for side in SIDES)
        cell = sort_key(found["row"].to_numpy(), found["theme"].to_numpy())
        order = np.lexsort((-found["merit"], cell))
        best = found.take(order[run_starts(cell[order])])
        shares = {name: (PERCENT * best[name]).round() for name in ("verdict", "strength", "merit")}
        return best.assign(**shares)[list(COLUMNS)].astype(COLUMNS)

    def _members(self, clauses: Clauses, side: str) -> pd.DataFrame:
        stated = Statements(clauses, SIDES[side])
        group, cosine = match(stated, *self.on_side(side))
        found, cosine = stated.table[group != NONE], cosine[group != NONE]
        mixed, clarity = quotability.is_mixed(found), np.clip(found["leaning"], LEANS, 1)
        length = np.where(mixed, found["clause_length"], found["passage_length"])
        fit = np.interp(length, PASSAGE_WORDS, PASSAGE_FIT) * np.where(
            mixed, quotability.DOUBTFUL, 1
        )
        fit *= np.where(mixed, 1, (found["clause_length"] / found["passage_length"]) ** FOCUS)
        return found.assign(
            theme=group[group != NONE],
            mixed=mixed,
            strength=cosine * clarity,
            merit=cosine * clarity * fit,
        )
