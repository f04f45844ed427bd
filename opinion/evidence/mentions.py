"""Mentions: each use of a content word, with what its clause and its passage say."""

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array, run_around
from opinion.polarity.scorer import Scorer
from opinion.storage.language_store import SEPARATOR
from opinion.text import context
from opinion.text.tokens import Tokens, contentless
from opinion.tuning import Tuning
from opinion.words.dictionary import dictionary_of

STEPS = 10  # a stored weight is a whole number of tenths
LARGEST = 127  # of a stored weight or length, so that each fits in a byte
EDGE = -2  # for a neighbour past the end of the clause; a word that training never met is -1
NARRATION = 0.5  # of its weight, for a word such as "opened" that goes with a side but takes none
BACKING_REACH, BACKING_FADE = 5, 0.8  # words, and for each of them
SUBJECT_REACH = 3  # words from a subject to its verb: "we did not have"
ABSENT = -0.6  # the best verdict on a thing that isn't there
FAULT = -0.8  # the most that a known fault weighs in a clause that praises nothing


def token_weights(scorer: Scorer, tokens: Tokens, term: Array, columns: Array) -> Array:
    """Each token's weight in a verdict. Small words count only in pairs, toward the other word."""
    column, known = columns[tokens.review], term >= 0
    small = tokens.meaning(contentless(scorer.language))
    negator = tokens.meaning(words(scorer.language.negators, scorer.language.trailing_negators))
    degrees = np.array([scorer.tuning.softened, 1, scorer.tuning.intensified], np.float32)
    weights = scorer.weights[term, column] * (known & (negator | ~small)) * degrees[tokens.degree]
    first, second, pair = scorer.vocabulary.pairs_of(tokens, term)
    owner = np.where(small[first] & ~small[second], second, first)
    weights += np.bincount(owner, scorer.weights[pair, column[first]], len(weights))
    judging = (scorer.opinions[term, column] != 0) | tokens.negated | negator
    return _with_faults_kept(weights * np.where(judging, 1, NARRATION), tokens, scorer)


def _with_faults_kept(weights: Array, tokens: Tokens, scorer: Scorer) -> Array:
    """Where the lexicon finds only fault with a clause, nothing that was learned praises it.

    Weights are learned from whole reviews, and it is the glad ones that say "the only downside".
    """
    prior = _priors(tokens, scorer.language)
    fault = (prior <= -scorer.tuning.evident_prior) & ~tokens.negated
    faulted = _in_clause_with(fault, tokens) & ~_in_clause_with(prior > 0, tokens)
    faulted &= (
        np.bincount(tokens.clause, weights)[tokens.clause] > FAULT / 2
    )  # else it needs no help
    return np.where(faulted, np.minimum(weights, FAULT * fault), weights)


def find_mentions(
    scorer: Scorer, tokens: Tokens, term: Array, columns: Array, chosen: Array
) -> pd.DataFrame:
    """A row for each content word of the `chosen` reviews, known to the scorer or not.

    A `place` counts the words before it in its review. `before` and `after` are the neighbours'
    numbers in the scorer's vocabulary. `rest` is the weight of the passage's other clauses.
    `backing` is what the lexicon alone makes of the words nearest to it.
    """
    language, passage = scorer.language, tokens.passage
    small = tokens.among(contentless(language))
    at = np.flatnonzero(~small & chosen[tokens.review])
    untried = context.find_untried(tokens, language) | _uneaten(tokens, language)
    weights = token_weights(scorer, tokens, term, columns) * ~untried
    said = weights
    if tokens.asked.any():  # a question's side belongs to the clause, and to no one word
        said = weights + scorer.from_questions(tokens, term, columns).by_token
    clause_weight = np.bincount(tokens.clause, said)[tokens.clause[at]]
    rest = np.bincount(passage, said)[passage[at]] - clause_weight
    first = tokens.bounds[tokens.review[at]]
    clause_start, clause_length = run_around(tokens.clause, at)
    passage_start, passage_length = run_around(passage, at)
    opens, closes = at == clause_start, at == clause_start + clause_length - 1
    following = np.minimum(at + 1, len(term) - 1)
    number = scorer.vocabulary.words_of(tokens)
    name = context.find_names(tokens, language)
    table = {
        "word": pd.Categorical.from_codes(tokens.word[at], list(tokens.vocabulary)),
        "row": tokens.review[at],
        "place": (at - first).astype(np.int32),
        "before": np.where(opens, EDGE, number[at - 1]).astype(np.int32),
        "after": np.where(closes, EDGE, number[following]).astype(np.int32),
        "into_clause": (at - clause_start).astype(np.int32),
        "into_passage": (at - passage_start).astype(np.int32),
        "clause_length": _byte(clause_length),
        "passage_length": _byte(passage_length),
        "own": _byte(STEPS * weights[at]),
        "clause": _byte(STEPS * clause_weight),
        "rest": _byte(STEPS * rest * ~untried[at]),
        "backing": _backing(tokens, language, at),
        "last": closes | small[following],  # of a run of content words, and so often its head
        "negated": (tokens.negated & ~untried)[at],
        "absent": (context.find_absent(tokens, language) & ~untried)[at],
        "supposed": (context.find_supposed(tokens, language) | untried)[at],
        "personal": context.find_personal(tokens, language)[at],
        "name": name[at],
        "name_goes_on": name[at] & name[following] & ~closes,
    }
    return pd.DataFrame(table, copy=False)


def with_prefix(mentions: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """One language's mentions as a model stores them, among those of its other languages."""
    if not prefix:
        return mentions
    return mentions.assign(word=mentions["word"].cat.rename_categories(lambda word: prefix + word))


def of_language(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """The reverse: the stored rows whose `word` is of the language with this prefix."""
    word = table["word"].astype("category").array
    spelled = word.categories.astype("str")
    own = spelled.str.startswith(prefix) if prefix else ~spelled.str.contains(SEPARATOR)
    if own.all() and not prefix:
        return table.assign(word=word)
    rows = own[word.codes]
    codes, spelled = (own.cumsum() - 1)[word.codes[rows]], spelled[own].str.removeprefix(prefix)
    return table[rows].assign(word=pd.Categorical.from_codes(codes, spelled))


def uses_in(stored: pd.DataFrame, prefix: str) -> pd.Series:
    """By word of one language, its mentions, from the table of all languages' `uses`."""
    return of_language(stored, prefix).astype({"word": "str"}).set_index("word")["uses"]


def is_denied(mentions: pd.DataFrame) -> Array:
    return (mentions["negated"] | mentions["absent"]).to_numpy()


def verdicts(clause: Array, rest: Array, tuning: Tuning) -> Array:
    """From -1 to 1, given the weight of a clause and that of the rest of its passage."""
    rest = np.clip(rest, -tuning.passage_limit, tuning.passage_limit)
    # In "the bed and the pillows were great", the first clause has no verdict but its passage's.
    borrowed = rest * tuning.passage_share * np.exp(-np.abs(clause))
    return np.tanh((clause + borrowed) / tuning.verdict_scale)


def verdicts_on_things(mentions: pd.DataFrame, unjudging: Array, tuning: Tuning) -> Array:
    """Verdicts in which the weight of the thing's own name, `unjudging`, has no say.

    A thing that is absent is faulted. In "no pool towels" the pool is not, but nor is it praised.
    """
    clause = (mentions["clause"].to_numpy(float) - unjudging) / STEPS
    said = verdicts(clause, mentions["rest"].to_numpy() / STEPS, tuning)
    return np.where(
        mentions["absent"], np.minimum(said, ABSENT * mentions["last"].to_numpy()), said
    )


def _uneaten(tokens: Tokens, language: Language) -> Array:
    """For each token, whether its clause says that the writer did not have some food or meal.

    To have it is to try it, whereas "we had no hot water" and "they had no breakfast" find fault.
    """
    narrator = tokens.among(words(language.narrators))
    after_narrator = np.any([np.roll(narrator, gap) for gap in range(1, SUBJECT_REACH + 1)], axis=0)
    not_had = tokens.among(words(language.having)) & tokens.negated & after_narrator
    denied = _in_clause_with(not_had, tokens) & tokens.negated
    spelled = np.array(list(tokens.vocabulary), object)[np.unique(tokens.word[denied])]
    food = denied & tokens.among(frozenset(filter(dictionary_of(language).is_food, spelled)))
    # "We didn't have a good breakfast" judges one, and "we couldn't have it" blames.
    telling = (_priors(tokens, language) != 0) & tokens.negated
    telling |= tokens.among(words(language.modals, language.supposing))
    return _in_clause_with(food, tokens) & ~_in_clause_with(telling, tokens)


def _in_clause_with(marked: Array, tokens: Tokens) -> Array:
    return np.bincount(tokens.clause, marked)[tokens.clause] > 0


def _priors(tokens: Tokens, language: Language) -> Array:
    """What the lexicon alone makes of each token, negation and all."""
    prior = np.array([language.prior.get(word, 0.0) for word in tokens.vocabulary], np.float32)
    return prior[tokens.sense] * np.where(tokens.negated, np.float32(-1), np.float32(1))


def _backing(tokens: Tokens, language: Language, at: Array) -> Array:
    """The priors of the clause's other words, each fading with its distance."""
    prior = _priors(tokens, language)
    judging, backing = np.flatnonzero(prior), np.zeros(len(prior), np.float32)
    for gap in (*range(-BACKING_REACH, 0), *range(1, BACKING_REACH + 1)):
        judged = np.clip(judging + gap, 0, len(prior) - 1)
        inside = (judged == judging + gap) & (tokens.clause[judged] == tokens.clause[judging])
        backing[judged[inside]] += prior[judging[inside]] * BACKING_FADE ** abs(gap)
    return _byte(STEPS * backing[at])


def _byte(values: Array) -> Array:
    return np.clip(np.round(values), -LARGEST, LARGEST).astype(np.int8)
