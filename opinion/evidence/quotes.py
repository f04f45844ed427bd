"""Quotes: passages cut whole from the stored reviews, and the choice of a typical one."""

import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array, row_sums, stable_order, unit
from opinion.embeddings.static_vectors import StaticSpace
from opinion.polarity.polyglot import Polyglot
from opinion.text.pieces.cleaning import readable
from opinion.text.tokens import Tokeniser, Tokens, contentless

LONGEST = 45  # words; of a longer passage only the clause is quoted, cut to this length
BATCH = 8_000  # reviews; each batch cleans its distinct pieces anew, so large ones save time
THREADS = 2  # more would wait for the interpreter
CELL = ["product", "topic", "side"]
HIGHLIGHTED = 0.35  # the least weight of a marked word, so that only clear ones are

# Factors of a quote's merit, each as small as its flaw is distracting.
BROKEN = 0.6  # it opens in lower case, or has half a bracket
UNFINISHED = 0.9  # it ends without a full stop
SHOUTED = 0.7  # it has a word in capitals, or "!!"
QUESTION = 0.3  # it states nothing

Highlights = list[tuple[str, int]]

_MARK = re.compile(r"(?<=\S)[.!?,;:()]+(?=[^\W\d])")  # with no space after it: "good.The"
_SHOUT = re.compile(r"!!|\b[A-Z]{4,}\b")


def passages_at(
    texts: pd.Series, review: Array, places: Array, by_clause: Array, tokeniser: Tokeniser
) -> Array:
    """The passage around each word or, where `by_clause`, only its clause.

    A word is at one of the `places` of its `review`, which is a position among the texts.
    """
    distinct, number = np.unique(review, return_inverse=True)  # a review may give many quotes
    read = texts if len(distinct) == len(texts) else texts.take(distinct)
    found = np.empty(len(review), object)

    def cut(first: int) -> None:
        own = (number >= first) & (number < first + BATCH)
        batch = read.iloc[first : first + BATCH].tolist()
        found[own] = _passages_at(
            batch, number[own] - first, places[own], by_clause[own], tokeniser
        )

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(cut, range(0, len(distinct), BATCH)))
    return found


def choose(candidates: pd.DataFrame, tokeniser: Tokeniser) -> pd.DataFrame:
    """The best row of each cell, from shortlists with their `quote`. None serves a product twice.

    Earlier cells choose first. Another product's quote is repeated only if there is no other.
    """
    merit = candidates["merit"] * candidates["quote"].map(form).astype(float)
    merit *= _typicality(candidates, tokeniser)
    cell = candidates.groupby(CELL, sort=False).ngroup()
    ordered = candidates.assign(cell=cell, merit=merit).reset_index(drop=True)
    ordered = ordered.sort_values(["cell", "merit"], ascending=[True, False], kind="stable")
    used_by: dict[str, set[int]] = {}  # by quote, the products that have it
    chosen = []
    rows = zip(ordered["cell"], ordered.index, ordered["product"], ordered["quote"], strict=True)
    for _, of_cell in groupby(rows, itemgetter(0)):
        options = [
            (at, product, quote.casefold())
            for _, at, product, quote in of_cell
            if product not in used_by.get(quote.casefold(), ())
        ]
        if options:
            unused = (option for option in options if option[-1] not in used_by)
            at, product, quote = next(unused, options[0])
            used_by.setdefault(quote, set()).add(product)
            chosen.append(at)
    return ordered.loc[chosen]


def highlighted(
    quotes: Sequence[str], categories: Sequence[str], polyglot: Polyglot
) -> list[Highlights]:
    """Each quote in pieces, with +1 or -1 if the piece is an opinion word, and 0 if not."""
    found: dict[int, Highlights] = {}
    for batch in polyglot.batches(quotes, categories):  # a later one has the right language
        scorer, own = batch.scorer, [quotes[row] for row in batch.rows]
        tokens, spans = scorer.tokeniser.locate(own)
        term, column = scorer.vocabulary.terms_of(tokens), batch.columns[tokens.review]
        weight = scorer.weights[term, column] * (term >= 0)
        marked = (weight * scorer.opinions[term, column] > 0) & (np.abs(weight) >= HIGHLIGHTED)
        for row, quote, bounds in zip(batch.rows, own, pairwise(tokens.bounds), strict=True):
            at = bounds[0] + np.flatnonzero(marked[slice(*bounds)])
            found[row] = _in_pieces(quote, spans[at], np.sign(weight[at]))
    return [found[row] for row in range(len(quotes))]


def _in_pieces(quote: str, spans: Array, signs: Array) -> Highlights:
    pieces, done = [], 0
    for (start, end), sign in zip(spans, signs, strict=True):
        if start >= done:
            pieces += [(quote[done:start], 0), (quote[start:end], int(sign))]
            done = end
    return [*pieces, (quote[done:], 0)]


def _passages_at(
    texts: Sequence[str], review: Array, places: Array, by_clause: Array, tokeniser: Tokeniser
) -> Array:
    """Each quote's `review` is a position among the texts."""
    tokens, spans = tokeniser.locate(texts)
    worded, found = tokens.per_review()[review] > 0, np.empty(len(review), object)
    # A text without words, which only a label gives a theme, is quoted whole.
    found[~worded] = [readable(texts[at]) for at in review[~worded]]
    review, places, by_clause = review[worded], places[worded], by_clause[worded]

    first, last = _ends(tokens, tokens.bounds[review] + places, by_clause, tokeniser.language)
    # Where no space follows a full stop or a comma, one piece holds the ends of two passages.
    piece = np.concatenate([[-1], tokens.piece, [-1]])
    joined_before = piece[first] == piece[first + 1]
    joined_after = piece[last + 1] == piece[last + 2]
    own = [texts[at] for at in review]
    ends = spans[first].tolist(), spans[last].tolist()
    found[worded] = list(map(_cut, own, *ends, joined_before, joined_after))
    return found


def _ends(tokens: Tokens, word: Array, by_clause: Array, language: Language) -> tuple[Array, Array]:
    """The first and the last token of the quote around each `word`."""
    passage_start, passage_length = _run_around(tokens.passage, word)
    clause_start, clause_length = _run_around(tokens.clause, word)
    by_clause = by_clause | (passage_length > LONGEST)
    first = np.where(by_clause, clause_start, passage_start)
    last = first + np.where(by_clause, clause_length, passage_length) - 1
    # What is still too long is cut down to the words around that one.
    first = np.maximum(first, np.minimum(word - LONGEST // 2, last - LONGEST + 1))
    last = np.minimum(last, first + LONGEST - 1)
    # A quote neither opens nor ends with a linking word.
    contrasts = tokens.among(words(language.contrast))
    links = contrasts | tokens.among(words(language.connectives))
    first += np.where(by_clause, links[first], contrasts[first]) & (first < word)
    last -= links[last] & (last > word)
    return first, last


def _run_around(ordered: Array, at: Array) -> tuple[Array, Array]:
    """As `arrays.run_around`, by binary search, since these are a few positions among many."""
    start, end = (ordered.searchsorted(ordered[at], side) for side in ("left", "right"))
    return start, end - start


def _cut(
    text: str, first: list[int], last: list[int], joined_before: bool, joined_after: bool
) -> str:
    """The text from the span of its `first` token to that of its `last`, without stray marks."""
    start, end = first[0], last[1]
    if joined_before and (marks := list(_MARK.finditer(text, *first))):
        start = marks[-1 if first != last else 0].end()
    if joined_after and (mark := _MARK.search(text, max(last[0], start), end)):
        end = mark.end()
    return readable(text[start:end]).rstrip(",;:-( ，、；：،").lstrip(",;:-.!?) ，、；：。！？،")


def form(quote: str) -> float:
    """A factor of its merit, for how it reads."""
    flaws = (
        (BROKEN, quote[:1].islower() or quote.count("(") != quote.count(")")),
        (UNFINISHED, not quote.endswith((".", "!", "。", "！"))),
        (SHOUTED, _SHOUT.search(quote)),
        (QUESTION, any(mark in quote for mark in "?？؟")),
    )
    return math.prod(factor for factor, found in flaws if found)


def _typicality(candidates: pd.DataFrame, tokeniser: Tokeniser) -> Array:
    """From 0 to 1: how near each quote's meaning lies to that of the others in its cell."""
    tokens = tokeniser.tokenise(candidates["quote"])
    tokens = tokens.where(~tokens.among(contentless(tokeniser.language)))
    vectors = StaticSpace(list(tokens.vocabulary)).vectors
    meanings = unit(row_sums(vectors, tokens.word, tokens.per_review()))
    cell = candidates.groupby(CELL, sort=False).ngroup().to_numpy()
    others = row_sums(meanings, stable_order(cell), np.bincount(cell))[cell] - meanings
    return (1 + (meanings * unit(others)).sum(axis=1)) / 2
