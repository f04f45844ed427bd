"""Classes for the entries that a user describes. Each starts from its own words, and then moves
toward the passages that are most like them (Rocchio's pseudo-relevance feedback)."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import Array, unit
from opinion.evidence.tallies import SIDES
from opinion.text.tokens import contentless, split_words
from opinion.themes.classifier import ASPECT, Classifier, ClassKind
from opinion.themes.finding.aspects import MOST_PASSAGES, AspectCandidate
from opinion.themes.finding.discovery import Discovery
from opinion.themes.finding.naming import leading_words
from opinion.themes.finding.phrases import Phrases
from opinion.themes.finding.sample import Sample
from opinion.themes.theme import HIDDEN, NO_SIDE, Definition, Theme, ThemeList

THRESHOLD = 0.315  # the similarity from which a passage has an entry; lower ones lose precision
CLEAR_COSINE = 0.6  # that a few passages reach, for 19 in 20 entries that the reviews do have
CLEAREST = 3  # those few passages; one alone may be a stray match
FEEDBACK_WEIGHT = 0.7  # of an entry's nearest passages, beside 1 for its own words
FEEDBACK_PASSAGES = 150  # for each entry; more would pull it toward its neighbours
FEEDBACK_SHARE = 0.003  # of the sample's passages, if that is more
PSEUDO_COUNT = 3  # zero vectors in the mean of those, so that one stray match hardly moves an entry
LEAST_KNOWN = 0.5  # of a text's words are in a language's reviews, or it is in another language
TRANSLATED = 0.45  # the multilingual encoder's cosine from which a passage says what a text does
TRANSLATED_PASSAGES = 2_000  # that it reads; more find rarer entries, and take longer
CONFUSED = 0.5  # the Jaccard index of two entries' passages, above which most of them are shared

Encode = Callable[[Sequence[str]], Array]


class EntryClass(NamedTuple):
    number: int
    centre: Array
    threshold: float


def describe(
    discovery: Discovery, changed: Collection[int] = (), encode: Encode | None = None
) -> None:
    """Give the family a class for each described entry. Only `changed` and new ones are fitted.

    `encode` is a multilingual encoder, which lets an entry reach languages that it is not in.
    """
    _take_over_aspects(discovery)
    listed, before = discovery.topics.themes, discovery.classifier
    defined = [at for at, one in enumerate(listed.all) if one.definition]
    numbers = [at for at in defined if listed.counted_as[at] != HIDDEN]
    unchanged = before.only(before.described & ~np.isin(before.numbers, list(changed)))
    every = map(EntryClass, unchanged.numbers.tolist(), unchanged.centres, unchanged.thresholds)
    classes = [one for one in every if one.number in numbers]
    if fresh := [number for number in numbers if number not in unchanged.numbers]:
        classes += _fitted(discovery, fresh, classes, encode)

    discovered = before.only(~(before.listed & np.isin(before.numbers, defined)))
    classifier = _with_entries(discovered, listed, classes)
    discovery.topics = discovery.topics.with_classifier(discovery.family, classifier)
    if numbers:
        _add_words(discovery, fresh)


def add_parents(discovery: Discovery) -> None:
    """A parent that is no aspect yet becomes one, which has just the reviews of its themes."""
    topics = discovery.topics
    known = {*topics.aspects.among(topics.families.categories(discovery.family))}
    for theme in topics.themes.entries.values():
        here = theme.definition or (theme.language, theme.family) == (
            topics.language,
            discovery.family,
        )
        if here and theme.aspect and theme.aspect not in known:
            known.add(theme.aspect)
            nowhere = np.zeros_like(discovery.space.mean)  # no passage has it by itself
            discovery.add_aspect(
                AspectCandidate(theme.aspect, [theme.aspect], nowhere), threshold=np.inf
            )


def confused(discovery: Discovery) -> Iterator[tuple[str, str]]:
    """The names of described entries that have much the same passages."""
    own, members = _members(discovery)
    listed, both = discovery.topics.themes, members.astype(np.float32) @ members.T
    for one, other in combinations(range(len(members)), 2):
        either = both[one, one] + both[other, other] - both[one, other]
        roots = [listed.root(own.numbers[at]) for at in (one, other)]
        compete = (own.sides[one], own.kinds[one]) == (own.sides[other], own.kinds[other])
        if compete and roots[0] != roots[1] and both[one, other] > CONFUSED * either:
            yield listed.all[roots[0]].name, listed.all[roots[1]].name


def superseded(discovery: Discovery) -> Iterator[int]:
    """The numbers of the discovered themes that the described ones explain."""
    for side in SIDES:
        explained = discovery.explained(side)
        yield from (at for at, one in discovery.points(side).items() if one.lies_within(explained))


def _take_over_aspects(discovery: Discovery) -> None:
    """An aspect gets the user's spelling of its name and, if it is described, the user's class."""
    listed = discovery.topics.themes
    parents = (one.aspect for one in listed.entries.values() if one.own_parent and one.aspect)
    spelled = {name.casefold(): name for name in (*parents, *listed.own_aspects)}
    names = {name: spelled.get(name.casefold(), name) for name in discovery.topics.aspects.members}
    topics = discovery.topics.with_aspects_renamed(names)
    members, classes = list(topics.aspects.members), topics.classifiers[discovery.family]
    taken = [at for at, name in enumerate(members) if name in listed.own_aspects]
    classified = list(dict.fromkeys([*topics.aspects.classified, *(members[at] for at in taken)]))
    topics = replace(topics, aspects=replace(topics.aspects, classified=classified))
    kept = classes.only(classes.listed | ~np.isin(classes.numbers, taken))
    discovery.topics = topics.with_classifier(discovery.family, kept)


def _fitted(
    discovery: Discovery, numbers: list[int], others: list[EntryClass], encode: Encode | None
) -> list[EntryClass]:
    """An aspect whose name has an opposite gets a second class, for its other side."""
    listed = discovery.topics.themes
    entries = [(number, listed.all[number]) for number in numbers]
    entries += [
        (number, replace(one, found_name=opposite, definition=None))
        for number, one in entries
        if one.side == NO_SIDE and (opposite := discovery.opposite(one.found_name))
    ]
    owners = [number for number, _ in entries]
    starts = _from_words(discovery, [one for _, one in entries], encode)
    thresholds = _thresholds(discovery, starts)
    classes = [*map(EntryClass, owners, starts, thresholds), *others]
    trial = _with_entries(Classifier.empty(discovery.space), listed, classes)
    centres = unit(starts + FEEDBACK_WEIGHT * _feedback(discovery, trial)[: len(entries)])
    return list(map(EntryClass, owners, centres, thresholds))


def _with_entries(
    classifier: Classifier, listed: ThemeList, classes: list[EntryClass]
) -> Classifier:
    parents = {listed.all[at].aspect for at in listed.own_aspects.values()}
    for number, centre, threshold in classes:
        entry = listed.all[listed.root(number)]
        kind = (
            ClassKind.PARENT if entry.side == NO_SIDE and entry.name in parents else ClassKind.ENTRY
        )
        side = SIDES.get(entry.side, ASPECT)
        classifier = classifier.with_class(centre, threshold, side, number, kind)
    return classifier


def _from_words(discovery: Discovery, entries: list[Theme], encode: Encode | None) -> Array:
    """A name, a description and the mean of the examples weigh the same."""
    lexicon = discovery.sample.lexicon
    rows = []
    for at, entry in enumerate(entries):
        own = entry.definition or Definition()
        rows += [(at, "name", entry.found_name), (at, "description", own.description)]
        rows += [(at, "examples", example) for example in own.examples]
    texts = pd.DataFrame(rows, columns=["entry", "part", "text"]).query("text != ''")
    texts = texts.assign(text=texts["text"].str.replace("_", " "), category="", product_title="")
    vectors = discovery.space.embed_texts(Sample.read(texts, lexicon).passages, lexicon)

    # A text in another language would only add noise. Pretrained vectors know any word of theirs.
    if not lexicon.language.resources.vectors:
        vectors *= np.array([_is_native(text, discovery) for text in texts["text"]])[:, None]
    parts = pd.DataFrame(vectors, texts.index).groupby([texts["entry"], texts["part"]]).sum()
    centres = unit(pd.DataFrame(unit(parts.to_numpy()), parts.index).groupby("entry").sum().values)
    if encode is not None:
        whole = texts.groupby("entry")["text"].agg(". ".join).tolist()
        centres = unit(centres + _translated(discovery, whole, encode))
    return centres.astype(np.float32)


def _is_native(text: str, discovery: Discovery) -> bool:
    lexicon = discovery.sample.lexicon
    words = [
        w for w in split_words(text, lexicon.language) if w not in contentless(lexicon.language)
    ]
    numbers = [lexicon.vocabulary.number.get(word) for word in words]
    known = sum(number is not None and lexicon.counts[number] > 0 for number in numbers)
    return bool(known and known >= LEAST_KNOWN * len(words))


def _translated(discovery: Discovery, texts: list[str], encode: Encode) -> Array:
    """For each text, the mean of the passages that the encoder finds to say the same."""
    chosen = discovery.sample.to_encode(TRANSLATED_PASSAGES)
    cosines = encode(texts) @ encode(discovery.sample.texts(chosen)).T
    alike = (cosines >= TRANSLATED) & (cosines == cosines.max(axis=0))
    return unit(alike @ discovery.vectors[chosen])


def _thresholds(discovery: Discovery, centres: Array) -> Array:
    """Stricter for an entry that no passage clearly has, or it would take whatever is nearest."""
    slack = discovery.space.slack.item()
    cosines = np.pad(centres @ discovery.vectors.T, [(0, 0), (0, CLEAREST)])
    peak = np.partition(cosines, -CLEAREST, axis=1)[:, -CLEAREST:].mean(axis=1)
    # Without an encoder, a description's cosines fall about half as far as a mean's do.
    return THRESHOLD - slack / 2 + np.maximum(CLEAR_COSINE - slack - peak, 0)


def _feedback(discovery: Discovery, entries: Classifier) -> Array:
    """For each class, the mean of its clearest members."""
    margins = entries.margins(discovery.sample.passages, discovery.vectors)
    most = max(FEEDBACK_PASSAGES, round(FEEDBACK_SHARE * margins.shape[1]))
    nearest = margins >= 0
    if most < margins.shape[1]:
        nearest &= margins >= np.partition(margins, -most, axis=1)[:, [-most]]
    return (
        nearest.astype(np.float32)
        @ discovery.vectors
        / (nearest.sum(axis=1) + PSEUDO_COUNT)[:, None]
    )


def _members(discovery: Discovery) -> tuple[Classifier, Array]:
    own = discovery.classifier.only(discovery.classifier.described)
    return own, own.margins(discovery.sample.passages, discovery.vectors) >= 0


def _add_words(discovery: Discovery, fresh: list[int]) -> None:
    """The words that each entry's members use. With them, an own aspect joins its language's."""
    own, members = _members(discovery)
    topics = discovery.topics
    listed, aspects = topics.themes, topics.aspects
    categories = topics.families.categories(discovery.family)
    rows = discovery.sample.passages.with_content()[:MOST_PASSAGES]
    phrases = Phrases.of(discovery.sample, rows, longest=1)
    for number, having in zip(own.numbers.tolist(), members[:, rows], strict=True):
        entry, words = listed.all[number], leading_words(phrases, having)
        if number in fresh and not entry.words and entry.language == topics.language:
            listed = listed.with_theme(number, replace(entry, words=words))
        if entry.side == NO_SIDE:
            name = topics.aspect_name(number, described=True)
            aspects = aspects.with_classified(name, words or [name], categories)
    discovery.topics = replace(topics, themes=listed, aspects=aspects)
