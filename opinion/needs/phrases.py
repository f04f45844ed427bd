"""Finding a word or a phrase among the mentions, in any of its wordings, and in no other sense."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array
from opinion.evidence.mentions import EDGE
from opinion.needs.pairing import describes_it, in_one_clause, in_one_passage, paired, spots_of
from opinion.needs.senses import in_other_part, in_other_sense, is_among
from opinion.text.tokens import contentless
from opinion.words.thesaurus import NEAR, SAME, Thesaurus

Words = tuple[str, ...]

# Where one word of a phrase may stand from the one before it, the likeliest first.
NEXT_TO = (1,)
NEARBY = (1, 2, 3, -1, -2, -3, 4, -4, 5, -5)  # "lake view", "view of the lake"
DESCRIBED = (1, 2, -1, -2, -3, -4, -5, -6)  # "free valet parking", "the parking here is free"
APART = " + "  # in a wording, between words that need not stand side by side
MOSTLY = 0.5
STEM = 3  # letters
THING = 0.05  # of a noun's uses, at least, are as in "the pool"


@dataclass(frozen=True, eq=False)
class PhraseFinder:
    """Matches are rows of mentions, one for each use of a phrase, with these columns added.

    wording     its words as found
    spot        one number for the place of its first word
    role        OPPOSITE if one of its words is, else NEAR if one is, and otherwise SAME
    central     whether it has the very words that were asked for
    unjudging   the weight of those of its words that name things
    thing       whether its leading word is no quality; a quality leads, if there is one
    known_side  the side that this word takes, whatever the reviews do
    """

    thesaurus: Thesaurus
    mentions: Callable[[Iterable[str]], pd.DataFrame]
    product: Array  # by row
    title: Callable[[int], list[str]]  # the words of a product's title

    def find(
        self, phrase: Words, struck: frozenset[str] = frozenset(), as_verb: bool = False
    ) -> pd.DataFrame:
        """`phrase` may hold small words. `struck` words neither count nor stand next to a match."""
        content = [at for at, word in enumerate(phrase) if word not in self._small]
        expansions = [self._expansion(phrase, at, struck) for at in content]
        own = frozenset(word for expansion in expansions for word in expansion)
        uses = [
            self._with_spaced(phrase[at], self._uses(phrase[at], expansion, own, struck), struck)
            for at, expansion in zip(content, expansions, strict=True)
        ]
        found, lexicon = self._assembled(phrase, content, uses), self.thesaurus.lexicon
        if len(phrase) > 1:  # "bed bugs" are also "bedbugs"
            joined = {w: SAME for w in self.thesaurus.forms("".join(phrase)) if w not in struck}
            whole = self._uses("".join(phrase), joined, own, struck)
            return pd.concat([found, whole], ignore_index=True)
        if lexicon.dictionary and not as_verb:
            return found[~in_other_part(found, phrase[0], lexicon)]
        return found

    def as_written(self, phrase: Words) -> pd.DataFrame:
        """The uses of these very words in this order, plurals aside."""
        content = [at for at, word in enumerate(phrase) if word not in self._small]
        forms = (dict.fromkeys(self.thesaurus.forms(phrase[at]), SAME) for at in content)
        own = frozenset(phrase)
        uses = [
            self._uses(phrase[at], f, own, frozenset())
            for at, f in zip(content, forms, strict=True)
        ]
        return self._in_order(phrase, content, uses)

    def describes(self, word: str) -> bool:
        """Whether a word is a quality. Without a dictionary, things are what follows an article."""
        lexicon = self.thesaurus.lexicon
        if lexicon.dictionary:
            return lexicon.describes(word)
        return lexicon.describes(word) or self.share_after(word, lexicon.language.articles) < THING

    def share_after(self, word: str, listed: str) -> float:
        """The share of a word's uses in which it follows one of the listed, and ends a phrase."""
        found = self.mentions(self.thesaurus.forms(word)[:1])
        following = is_among(found["before"], words(listed), self.thesaurus.lexicon)
        return (following & found["last"]).sum() / max(len(found), 1)

    def is_term(self, phrase: Words, parts: str = "na") -> bool:
        return self.thesaurus.dictionary.is_term(phrase, parts)

    def _with_spaced(self, word: str, uses: pd.DataFrame, struck: frozenset[str]) -> pd.DataFrame:
        """A word's uses, and those that spell it in two: "wi-fi", "leg room"."""
        known = self.thesaurus.uses.index
        splits = ((word[:at], word[at:]) for at in range(2, len(word) - 1))
        pairs = [pair for pair in splits if all(w in known and w not in struck for w in pair)]
        if not (pairs := list(filter(self._ever_meet, pairs))):
            return uses
        spaced = pd.concat(map(self.as_written, pairs)).assign(thing=not self.describes(word))
        both = pd.concat([uses, spaced], ignore_index=True)
        return both.astype({"word": "category", "wording": "category"})

    def _ever_meet(self, pair: Words) -> bool:
        first, second = (spots_of(self.mentions(self.thesaurus.forms(word))) for word in pair)
        return bool(np.isin(first + 1, second).any())

    def _assembled(
        self, phrase: Words, content: list[int], uses: list[pd.DataFrame]
    ) -> pd.DataFrame:
        if len(content) < len(phrase) and (content[0] > 0 or content[-1] < len(phrase) - 1):
            return self._in_order(phrase, content, uses)  # "check in", "back seat"
        found = uses[-1]
        for step in range(len(content) - 2, -1, -1):
            first, second = content[step : step + 2]
            found = self._linked(phrase[first : second + 1], uses[step], found)
        return found

    def _linked(self, pair: Words, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        """The uses of a phrase's two neighbouring words, or groups, that belong together."""
        opens, ends = self.describes(pair[0]), self.describes(pair[-1])
        leading = int(ends or not opens)  # the quality's clause holds the verdict
        if len(pair) > 2:
            return paired(first, second, NEARBY, in_one_clause, leading, APART)
        if opens and not ends and not self.is_term(pair):
            return paired(first, second, DESCRIBED, describes_it, leading)
        # "Room service" is not the service in a room. The dictionary or the reviewers show that.
        adjacent = paired(first, second, NEXT_TO, in_one_clause, leading)
        if (ends and self.thesaurus.dictionary) or self.is_term(pair):
            return adjacent
        near = paired(first, second, NEARBY, in_one_clause, leading, APART)
        # In French a quality follows its thing, and may do so after a verb.
        return near if (ends and not opens) or 0 < len(adjacent) < MOSTLY * len(near) else adjacent

    def _in_order(
        self, phrase: Words, content: list[int], uses: list[pd.DataFrame]
    ) -> pd.DataFrame:
        number, beside = self.thesaurus.lexicon.vocabulary.number, []
        for at, own in zip(content, uses, strict=True):
            for side, other in (("before", at - 1), ("after", at + 1)):
                if other in range(len(phrase)) and phrase[other] in self._small:
                    own = own[own[side] == number.get(phrase[other], -1)]
            beside.append(own)
        found = beside[0]
        for (last, at), own in zip(pairwise(content), beside[1:], strict=True):
            link = " ".join(["", *phrase[last + 1 : at], ""])
            found = paired(found, own, (at - content[0],), in_one_passage, 0, link)
        opening, ending = phrase[: content[0]], phrase[content[-1] + 1 :]
        return found.assign(
            wording=found["wording"].cat.rename_categories(
                lambda w: " ".join([*opening, w, *ending])
            )
        )

    def _expansion(self, phrase: Words, at: int, struck: frozenset[str]) -> dict[str, int]:
        """In a phrase, words that are only near don't serve. A term has just its own words."""
        word = phrase[at]
        expansion = {
            w: role for w, role in self.thesaurus.expansion(word).items() if w not in struck
        }
        if len(phrase) == 1:
            return expansion
        if self.is_term(phrase) or (at == 0 and not self.describes(word)):
            return {
                w: role for w, role in expansion.items() if role == SAME and w[:STEM] == word[:STEM]
            }
        return {other: role for other, role in expansion.items() if role != NEAR}

    def _uses(
        self, asked: str, expansion: dict[str, int], own: frozenset[str], struck: frozenset[str]
    ) -> pd.DataFrame:
        """The mentions of a word's expansion, but for those in a name or in another sense."""
        lexicon, found = self.thesaurus.lexicon, self.mentions(expansion)
        spelled, code = found["word"].cat.categories, found["word"].cat.codes.to_numpy()
        thing = ~np.array([self.describes(word) for word in spelled], bool)
        found = found.assign(
            wording=found["word"],
            role=np.array([expansion[word] for word in spelled], int)[code],
            central=spelled.isin(self.thesaurus.forms(asked))[code],
            unjudging=found["own"].to_numpy(int) * thing[code],
            thing=thing[code],
            known_side=np.array([lexicon.known_side(word) for word in spelled], int)[code],
            spot=spots_of(found),
        )
        elsewhere = self._next_to(found, struck)
        if lexicon.dictionary:
            found["product"] = self.product[found["row"]]
            elsewhere |= in_other_sense(found, own, lexicon, self.title)
        return found[~elsewhere]

    def _next_to(self, found: pd.DataFrame, chosen: frozenset[str]) -> Array:
        spots = spots_of(self.mentions(chosen)) if chosen else np.zeros(0, int)
        before = np.isin(found["spot"] - 1, spots) & (found["before"] != EDGE)
        return (before | (np.isin(found["spot"] + 1, spots) & (found["after"] != EDGE))).to_numpy(
            copy=True
        )

    @cached_property
    def _small(self) -> frozenset[str]:
        return contentless(self.thesaurus.language)
