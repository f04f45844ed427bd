"""The runs of words in a statement that are shaped like a name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.meaning.clustering import NONE
from opinion.reasons.mentions import is_denied
from opinion.text.tokens import Tokens, contentless
from opinion.themes.finding.phrase import Word
from opinion.themes.forces import known_sides
from opinion.themes.statements import Statements

LONGEST = 5  # words
# W is a topic word, J a verdict, P a word like "problem" and R an adverb. The small words are a
# copula, an article, a negator, an auxiliary, "too", "very" and a preposition:
# c, a, n, x, t, v and p. A negator that follows its word is m.
SHAPES = re.compile(
    """
      J?W{1,3} | W{1,2}[PR]       # cold fries, brake problems, charged twice
    | W{1,2}c([ntv]?W|J)          # room was not ready
    | W{0,2}x?nW(a?W)?            # screen won't rotate, not worth the price
    | na?W{1,4} | tW              # no peanut butter cups, too big
    | (W{1,2}|P)(a|pa?)W{1,2}     # changed the recipe, waste of money
    """,
    re.VERBOSE,
)
# Other languages also put a verdict or a negator after its word, and need no copula.
FREER_SHAPES = re.compile(SHAPES.pattern + "| W{1,2}(v?J|[ntv]W|p[vt]W) | W{1,2}(pW)?m", re.VERBOSE)

_EDGE = Word("", " ", small=True, known=False)


class Shapes:
    """Of one side's statements, which were read from these tokens."""

    def __init__(self, tokens: Tokens, stated: Statements) -> None:
        self._tokens, self._word = tokens, _words(list(tokens.vocabulary), stated)
        self._shapes = SHAPES if stated.clauses.space.lexicon.english else FREER_SHAPES
        mentions, first = stated.clauses.mentions, stated.table
        at = tokens.bounds[mentions["row"]] + mentions["place"].to_numpy()
        self._taking, self._denied = np.zeros((2, len(tokens.word)), bool)
        self._taking[at], self._denied[at] = stated.taking, is_denied(mentions)
        self._start = tokens.bounds[stated.row] + (first["place"] - first["into_clause"]).to_numpy()
        self._end = self._start + first["clause_length"].to_numpy()

    def of(self, statement: int) -> Iterator[tuple[Word, ...]]:
        """Those that take the side, and cut no compound or negation in two."""
        span = slice(self._start[statement], self._end[statement])
        # The edge stands after the clause, and so also before its first word.
        said = [*(self._word(word) for word in self._tokens.word[span].tolist()), _EDGE]
        kinds, denied = "".join(word.kind for word in said), self._denied[span].tolist()
        spans = set()
        for at in np.flatnonzero(self._taking[span]).tolist():
            # No shape holds a space, so only the run between two of them is searched.
            first, last = kinds.rfind(" ", 0, at + 1) + 1, kinds.index(" ", at)
            found = _spans(self._shapes, kinds[first:last], at - first)
            spans |= {(first + a, first + b) for a, b in found}
        for start, end in sorted(spans):
            before, own, after = said[start - 1], kinds[start:end], said[end]
            cut = (
                (before.noun and said[start].noun)
                or before.kind + own[0] == "xn"
                or after.noun
                or own[-1] + after.kind == "WW"
                or ("xn" in own and not after.small)  # "doesn't taste good"
            )
            if not cut and ("n" in own or "m" in own or not any(denied[start:end])):
                yield tuple(said[start:end])


@lru_cache(maxsize=50_000)
def _spans(shapes: re.Pattern[str], kinds: str, holding: int) -> list[tuple[int, int]]:
    return [
        (start, end)
        for start in range(max(holding - LONGEST + 1, 0), holding + 1)
        for end in range(holding + 1, min(start + LONGEST, len(kinds)) + 1)
        if shapes.fullmatch(kinds, start, end)
    ]


def _words(spelled: list[str], stated: Statements) -> Callable[[int], Word]:
    """A word by its number in the tokens. Each is made once, when it is first met."""
    space, side = stated.clauses.space, stated.side
    language, rows = space.lexicon.language, list(space.words.itertuples())
    kinds, small = _kinds(language, side), contentless(language)
    known = (known_sides(pd.Index(spelled), language) == side).tolist()

    numbers = space.numbers(spelled).tolist()

    @cache
    def word(at: int) -> Word:
        own, number = spelled[at], numbers[at]
        plain = Word(own, kinds.get(own, " "), own in small, known[at])
        if number == NONE:
            return plain
        row = rows[number]
        return replace(
            plain,
            kind="W" if row.telling else "R" if row.part == "r" else plain.kind,
            number=number,
            lemma=row.lemma if row.telling or row.part == "r" else "",
            uses=row.uses,
            force=row.force * side,
            noun=row.part == "n",
            adjective=row.part == "a",
            specific=row.specific,
            in_title=row.in_title,
            vague=row.vague,
            sure=row.sure and row.force * side > 0,
            trouble=row.trouble and side < 0,
        )

    return word


def _kinds(language: Language, side: int) -> dict[str, str]:
    """The letters of `SHAPES` for the words that have no topic. Of two, the later one counts."""
    verdicts = words(language.verdicts) | (words(language.plain_verdicts) or language.seeds.keys())
    listed = {
        "p": words(language.joining) or words(language.common),
        "v": words(language.degree),
        "a": words(language.articles),
        "c": words(language.copulas) & contentless(language),
        "x": words(language.auxiliaries),
        "t": words(language.excess) if side < 0 else (),
        "m": words(language.trailing_negators),
        "n": words(language.negators),
        "J": [word for word in verdicts if language.prior.get(word, 0) * side > 0],
        "P": words(language.troubles) if side < 0 else (),
    }
    return {word: kind for kind, chosen in listed.items() for word in chosen}
