"""Finding a word or a phrase among the mentions, in any of its wordings, and in no other sense."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array
from opinion.evidence.mentions import EDGE
from opinion.needs.pairing import (
    describes_it,
    in_one_clause,
    in_one_passage,
    paired,
    spots_of,
    stacked,
)
from opinion.needs.senses import in_other_part, in_other_sense, is_among
from opinion.text.tokens import contentless
from opinion.words.thesaurus import NEAR, SAME, Thesaurus
from opinion.words.word_families import SHARED_PREFIX

Words = tuple[str, ...]

# Where one word of a phrase may stand from the one before it, the likeliest first.
NEXT_TO = (1,)
NEARBY = (1, 2, 3, -1, -2, -3, 4, -4, 5, -5)  # "lake view", "view of the lake"
DESCRIBED = (1, 2, -1, -2, -3, -4, -5, -6)  # "free valet parking", "the parking here is free"
APART = " + "  # in a wording, between words that need not stand side by side
COMPOUND_SHARE = 0.5  # of two nouns' uses near each other; so many side by side make a compound
NOUN_SHARE = 0.05  # of a noun's uses, at least, are as in "the pool"
SHORTEST_HALF = 2  # letters of a word that is spelled in two: "wi-fi"


@dataclass(frozen=True, eq=False)
class PhraseSearch:
    """Matches are rows of mentions, one for each use of a phrase, with these columns added.

    wording      its words as found
    spot         one number for the place of its first word
    role         OPPOSITE if one of its words is, else NEAR if one is, and otherwise SAME
    central      whether it has the very words that were asked for
    name_weight  the sentiment weight of those of its words that only name things
    thing        whether its main word is no quality; a quality is the main word, if there is one
    known_side   the side that this word takes, whatever the reviews do
    """

    thesaurus: Thesaurus
    mentions: Callable[[Iterable[str]], pd.DataFrame]
    product: Array  # by row
    title: Callable[[int], list[str]]  # the words of a product's title

    def find(
        self, phrase: Words, struck: frozenset[str] = frozenset(), as_verb: bool = False
    ) -> pd.DataFrame:
        """`phrase` may hold stop words. `struck` words neither count nor stand next to a match."""
        content = [at for at, word in enumerate(phrase) if word not in self._stop_words]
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
            return stacked([found, whole])
        if lexicon.dictionary and not as_verb:
            return found[~in_other_part(found, phrase[0], lexicon)]
        return found

    def as_written(self, phrase: Words) -> pd.DataFrame:
        """The uses of these very words in this order, plurals aside."""
        content = [at for at, word in enumerate(phrase) if word not in self._stop_words]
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
        return (
            lexicon.describes(word)
            or self.share_after(word, lexicon.language.articles) < NOUN_SHARE
        )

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
        splits = (
            (word[:at], word[at:]) for at in range(SHORTEST_HALF, len(word) - SHORTEST_HALF + 1)
        )
        pairs = [pair for pair in splits if all(w in known and w not in struck for w in pair)]
        if not (pairs := list(filter(self._are_ever_adjacent, pairs))):
            return uses
        thing = not self.describes(word)
        return stacked([uses, *(self.as_written(pair).assign(thing=thing) for pair in pairs)])

    def _are_ever_adjacent(self, pair: Words) -> bool:
        first, second = (spots_of(self.mentions(self.thesaurus.forms(word))) for word in pair)
        return bool(np.isin(first + 1, second).any())

    def _assembled(
        self, phrase: Words, content: list[int], uses: list[pd.DataFrame]
    ) -> pd.DataFrame:
        """The uses of a phrase, from those of its words at the `content` positions."""
        if phrase[0] in self._stop_words or phrase[-1] in self._stop_words:
            return self._in_order(phrase, content, uses)  # "check in", "back seat"
        found = uses[-1]
        for step in reversed(range(len(content) - 1)):
            first, second = content[step : step + 2]
            found = self._linked(phrase[first : second + 1], uses[step], found)
        return found

    def _linked(self, pair: Words, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        """The uses of a phrase's two neighbouring words, or groups, that belong together."""
        opens_with_quality, ends_with_quality = self.describes(pair[0]), self.describes(pair[-1])
        quality_then_thing = opens_with_quality and not ends_with_quality
        thing_then_quality = ends_with_quality and not opens_with_quality
        # The quality's clause holds the verdict.
        joined = partial(paired, first, second, by_first=quality_then_thing)
        if len(pair) > 2:  # stop words stand between them
            return joined(NEARBY, in_one_clause, link=APART)
        if quality_then_thing and not self.is_term(pair):
            return joined(DESCRIBED, describes_it)
        # "Room service" is not the service in a room. The dictionary or the reviewers show that.
        adjacent = joined(NEXT_TO, in_one_clause)
        if (ends_with_quality and self.thesaurus.dictionary) or self.is_term(pair):
            return adjacent
        near = joined(NEARBY, in_one_clause, link=APART)
        if thing_then_quality:  # as in French, where a verb may stand between them
            return near
        mostly_apart = 0 < len(adjacent) < COMPOUND_SHARE * len(near)
        return near if mostly_apart else adjacent

    def _in_order(
        self, phrase: Words, content: list[int], uses: list[pd.DataFrame]
    ) -> pd.DataFrame:
        """The uses in which the words, stop words included, stand just as in the phrase."""
        number = self.thesaurus.lexicon.vocabulary.number
        beside = []
        for at, own in zip(content, uses, strict=True):
            for side, other in (("before", at - 1), ("after", at + 1)):
                if other in range(len(phrase)) and phrase[other] in self._stop_words:
                    own = own[own[side] == number.get(phrase[other], -1)]
            beside.append(own)
        found = beside[0]
        for (last, at), own in zip(pairwise(content), beside[1:], strict=True):
            link = " ".join(["", *phrase[last + 1 : at], ""])
            found = paired(found, own, (at - content[0],), in_one_passage, by_first=True, link=link)
        opening, ending = phrase[: content[0]], phrase[content[-1] + 1 :]
        wording = found["wording"].cat.rename_categories(lambda w: " ".join([*opening, w, *ending]))
        return found.assign(wording=wording)

    def _expansion(self, phrase: Words, at: int, struck: frozenset[str]) -> dict[str, int]:
        """The words that can stand for one of a phrase, with their roles. A phrase allows fewer."""
        word = phrase[at]
        roles = {w: role for w, role in self.thesaurus.expansion(word).items() if w not in struck}
        if len(phrase) == 1:
            return roles
        if self.is_term(phrase) or (at == 0 and not self.describes(word)):
            # Only its own forms. Stems would part "comfort" from "comfy", "flavor" from "flavour".
            prefix = word[:SHARED_PREFIX]
            return {w: SAME for w in roles if roles[w] == SAME and w[:SHARED_PREFIX] == prefix}
        return {w: role for w, role in roles.items() if role != NEAR}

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
            name_weight=found["own"].to_numpy(int) * thing[code],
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
        after = np.isin(found["spot"] + 1, spots) & (found["after"] != EDGE)
        return (before | after).to_numpy(copy=True)

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return contentless(self.thesaurus.language)
