"""Mentions: each use of a content word, with what its clause and its passage say."""

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array, any_in_group, run_around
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
BACKING_REACH = 5  # words on each side, within which an opinion word backs a mention
BACKING_DECAY = 0.8  # for each word of distance, since a nearer one is likelier to be about it
SUBJECT_REACH = 3  # words from a subject to its verb: "we did not have"
ABSENT_VERDICT = -0.6  # the best verdict on a thing that isn't there
FAULT_WEIGHT = -0.8  # the most that a known fault weighs in a clause that praises nothing


def token_weights(scorer: Scorer, tokens: Tokens, term: Array, columns: Array) -> Array:
    """Each token's weight in a verdict. Stop words count only in pairs, toward the other word."""
    column, known = columns[tokens.review], term >= 0
    stop_word = tokens.meaning(contentless(scorer.language))
    negator = tokens.meaning(words(scorer.language.negators, scorer.language.trailing_negators))
    degrees = np.array([scorer.tuning.softened, 1, scorer.tuning.intensified], np.float32)
    weights = (
        scorer.weights[term, column] * (known & (negator | ~stop_word)) * degrees[tokens.degree]
    )
    first, second, pair = scorer.vocabulary.pairs_of(tokens, term)
    owner = np.where(stop_word[first] & ~stop_word[second], second, first)
    weights += np.bincount(owner, scorer.weights[pair, column[first]], len(weights))
    judging = (scorer.opinions[term, column] != 0) | tokens.negated | negator
    return _with_faults_kept(weights * np.where(judging, 1, NARRATION), tokens, scorer)


def _with_faults_kept(weights: Array, tokens: Tokens, scorer: Scorer) -> Array:
    """Where the lexicon finds only fault with a clause, nothing that was learned praises it.

    Weights are learned from whole reviews, and it is the glad ones that say "the only downside".
    """
    prior = _priors(tokens, scorer.language)
    fault = (prior <= -scorer.tuning.evident_prior) & ~tokens.negated
    only_faults = any_in_group(fault, tokens.clause) & ~any_in_group(prior > 0, tokens.clause)
    too_mild = np.bincount(tokens.clause, weights)[tokens.clause] > FAULT_WEIGHT / 2
    return np.where(only_faults & too_mild, np.minimum(weights, FAULT_WEIGHT * fault), weights)


def find_mentions(
    scorer: Scorer, tokens: Tokens, term: Array, columns: Array, chosen: Array
) -> pd.DataFrame:
    """A row for each content word of the `chosen` reviews, known to the scorer or not.

    A `place` counts the words before it in its review. `before` and `after` are the neighbours'
    numbers in the scorer's vocabulary. `rest` is the weight of the passage's other clauses.
    `backing` is what the lexicon alone makes of the words nearest to it.
    """
    language, passage = scorer.language, tokens.passage
    stop_word = tokens.among(contentless(language))
    at = np.flatnonzero(~stop_word & chosen[tokens.review])
    untried = context.find_untried(tokens, language) | _uneaten(tokens, language)
    weights = token_weights(scorer, tokens, term, columns) * ~untried
    with_questions = weights
    if tokens.asked.any():  # a question's side belongs to the clause, and to no one word
        with_questions = weights + scorer.from_questions(tokens, term, columns).by_token
    clause_weight = np.bincount(tokens.clause, with_questions)[tokens.clause[at]]
    rest = np.bincount(passage, with_questions)[passage[at]] - clause_weight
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
        "last": closes | stop_word[following],  # of a run of content words, and so often its head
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
    """The reverse of `with_prefix`: the rows whose `word` is of the language with this prefix."""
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


def verdicts_on_things(mentions: pd.DataFrame, name_weight: Array, tuning: Tuning) -> Array:
    """Verdicts in which the weight of the thing's own name, `name_weight`, has no say.

    A thing that is absent is faulted. In "no pool towels" the pool is not, but nor is it praised.
    """
    clause = (mentions["clause"].to_numpy(float) - name_weight) / STEPS
    verdict = verdicts(clause, mentions["rest"].to_numpy() / STEPS, tuning)
    best_if_absent = np.where(mentions["last"], ABSENT_VERDICT, 0)
    return np.where(mentions["absent"], np.minimum(verdict, best_if_absent), verdict)


def _uneaten(tokens: Tokens, language: Language) -> Array:
    """For each token, whether its clause says that the writer did not have some food or meal.

    To have it is to try it, whereas "we had no hot water" and "they had no breakfast" find fault.
    """
    narrator = tokens.among(words(language.narrators))
    after_narrator = np.any([np.roll(narrator, gap) for gap in range(1, SUBJECT_REACH + 1)], axis=0)
    not_had = tokens.among(words(language.having)) & tokens.negated & after_narrator
    denied = any_in_group(not_had, tokens.clause) & tokens.negated
    spelled = np.array(list(tokens.vocabulary), object)[np.unique(tokens.word[denied])]
    food = denied & tokens.among(frozenset(filter(dictionary_of(language).is_food, spelled)))
    # "We didn't have a good breakfast" judges one, and "we couldn't have it" blames.
    judging = (_priors(tokens, language) != 0) & tokens.negated
    judging |= tokens.among(words(language.modals, language.supposing))
    return any_in_group(food, tokens.clause) & ~any_in_group(judging, tokens.clause)


def _priors(tokens: Tokens, language: Language) -> Array:
    """What the lexicon alone makes of each token, negation and all."""
    prior = np.array([language.prior.get(word, 0.0) for word in tokens.vocabulary], np.float32)
    return prior[tokens.sense] * np.where(tokens.negated, np.float32(-1), np.float32(1))


def _backing(tokens: Tokens, language: Language, at: Array) -> Array:
    """The priors of the clause's other words, each fading with its distance."""
    prior = _priors(tokens, language)
    judging = np.flatnonzero(prior)
    backing = np.zeros(len(prior), np.float32)
    for gap in (*range(-BACKING_REACH, 0), *range(1, BACKING_REACH + 1)):
        judged = np.clip(judging + gap, 0, len(prior) - 1)
        inside = (judged == judging + gap) & (tokens.clause[judged] == tokens.clause[judging])
        backing[judged[inside]] += prior[judging[inside]] * BACKING_DECAY ** abs(gap)
    return _byte(STEPS * backing[at])


def _byte(values: Array) -> Array:
    return np.clip(np.round(values), -LARGEST, LARGEST).astype(np.int8)
