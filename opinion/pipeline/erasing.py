"""Erasing what a model has from removed reviews: their labels, quotes and rare words."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain

import numpy as np
import pandas as pd

from corpora.language import JOINER, Language
from opinion.evidence.aspects import Aspects
from opinion.evidence.mentions import uses_in
from opinion.model import Model
from opinion.pipeline.removal import as_stored
from opinion.polarity.features import Vocabulary
from opinion.polarity.prior import known_words, own_words
from opinion.polarity.terms import per_term, word_of
from opinion.polarity.word2vec import WordVectors
from opinion.storage.draft import Draft
from opinion.storage.keys import fingerprints
from opinion.storage.language_store import LanguageStore, lexicon_files
from opinion.storage.review_store import TEXTS
from opinion.storage.tables import TRANSLATIONS, USES, part_name, read_table, to_parquet
from opinion.text.names import sanitise
from opinion.text.pieces.cleaning import readable
from opinion.text.tokens import contentless, split_words
from opinion.themes.teaching.labels import Labels
from opinion.themes.theme import Theme, ThemeList
from opinion.words.lexicon import Lexicon

ERASED = "*"  # before a number, in a word's place. No token holds one.


def without_labels(model: Model, reviews: pd.Index, ids: Sequence[str]) -> Labels:
    """The model's labels, but for those of `reviews`, and of `ids` whose reviews are gone."""
    table = model.check.labels.table
    named = table["name_key"].isin(fingerprints(as_stored(pd.Series(ids, dtype="str").str.strip())))
    gone = table["key"].isin(model.stored_reviews.ranked["key"].loc[reviews])
    return Labels(table[~gone & (table["held"] | ~named)].reset_index(drop=True))


def without_examples(draft: Draft, removed: pd.Series) -> Draft:
    """Without the codebook's examples that were in the `removed` texts, and are in no other."""

    def plain(texts: pd.Series) -> str:
        return "\n".join(f" {sanitise(readable(text))} " for text in texts)

    listed = ThemeList.stored(draft.read)
    text = plain(removed)
    examples = (
        one for theme in listed.all if theme.definition for one in theme.definition.examples
    )
    gone = {one for one in examples if f" {sanitise(one)} " in text}
    for part in range(draft.manifest.parts) if gone else ():
        texts = read_table(draft.read(part_name(TEXTS, part)), ["text"])["text"]
        gone = {one for one in gone if not texts.str.contains(one, case=False, regex=False).any()}
    for number, theme in enumerate(listed.all):
        if (own := theme.definition) is not None:
            own = replace(own, examples=tuple(one for one in own.examples if one not in gone))
            listed = listed.with_theme(number, replace(theme, definition=own))
    return draft.with_contents(listed.files())


def without_unused_words(draft: Draft) -> Draft:
    """Without the words that no review uses now. Their numbers stay, since much refers to those."""
    listed = ThemeList.stored(draft.read)
    entries = []
    used: dict[str, set[str]] = {}  # by language
    for store in draft.languages.all:
        lexicon, language = store.lexicon, store.lexicon.language
        used[store.entry.name] = known = _used_words(draft, store) | _given_words(store, listed)
        if not known.issuperset(lexicon.vocabulary.words):
            draft = draft.with_contents(
                lexicon_files(_erased_lexicon(lexicon, known), store.entry.prefix)
            )
        aspects, names = _erased_aspects(Aspects(**store.entry.aspects), known, language, draft)
        entries.append(replace(store.entry, aspects=asdict(aspects)))
        themes = [
            _erased_theme(one, known, names, language) if one.language == language.name else one
            for one in listed.all
        ]
        listed = replace(listed, all=themes)
    if TRANSLATIONS in draft.manifest.files:
        table = read_table(draft.read(TRANSLATIONS))
        kept = [a in used[one] and b in used[other] for one, a, other, b in table.to_numpy()]
        draft = draft.with_contents({TRANSLATIONS: to_parquet(table[np.array(kept, bool)])})
    return draft.with_contents(listed.files()).noting(languages=entries)


def _given_words(store: LanguageStore, listed: ThemeList) -> set[str]:
    """Those that the user typed or the language lists, which came from no review."""
    language = store.lexicon.language
    typed = [entry.replace("=", " ") for entry in store.settings.aspects]
    typed += [f"{one.name} {one.found_name}" for one in listed.all if one.definition]
    typed += [one.aspect for one in listed.all if one.own_parent and one.aspect]
    return {
        *chain.from_iterable(split_words(text.replace(JOINER, " "), language) for text in typed),
        *own_words(language, store.settings),
        *known_words(language),
        *language.listed,
        *contentless(language),
    }


def _used_words(draft: Draft, store: LanguageStore) -> set[str]:
    if store.lexicon.scorer.judges_clauses:
        return set(uses_in(read_table(draft.read(USES)), store.entry.prefix).index)
    parts = (draft.read(part_name(TEXTS, part)) for part in range(draft.manifest.parts))
    tokens = (store.tokeniser.tokenise(read_table(part)["text"]) for part in parts)
    return {word for own in tokens for word in own.uses()}


def _erased_lexicon(lexicon: Lexicon, known: set[str]) -> Lexicon:
    scorer, space, language = lexicon.scorer, lexicon.space, lexicon.language
    words = scorer.vocabulary.words
    stays = np.array([word in known for word in words])
    spelled = [word if stays[at] else f"{ERASED}{at}" for at, word in enumerate(words)]
    stems = {stem: form for stem, form in language.spelling.stems.items() if form in known}
    compounds = " ".join(one for one in language.compounds.split() if one in known)
    language = replace(
        language, spelling=replace(language.spelling, stems=stems), compounds=compounds
    )
    vocabulary = Vocabulary(spelled, scorer.vocabulary.pairs.to_numpy())
    # An erased word's count and tag become 0, so that no list of words shows it.
    cleared = {name: (getattr(scorer, name).T * per_term(stays)).T for name in ("counts", "tags")}
    embedded = stays[word_of(space.terms)]
    return Lexicon(
        replace(scorer, language=language, vocabulary=vocabulary, **cleared),
        WordVectors(space.terms[embedded], space.vectors[embedded]),
    )


def _erased_aspects(
    aspects: Aspects, known: set[str], language: Language, draft: Draft
) -> tuple[Aspects, dict[str, str]]:
    """The aspects without the unknown words, and by each one's old name, its new one."""
    members = {
        name: [
            word
            for word in own
            if word in known or (word == name and _is_known(name, known, language))
        ]
        for name, own in aspects.members.items()
    }
    main = draft.manifest.languages[0]
    borrowed = () if main.name == language.name else main.aspects["members"]  # names
    names = {
        name: name if name in borrowed or _is_known(name, known, language) else f"aspect {at}"
        for at, name in enumerate(members, 1)
    }
    strengths = {word: own for word, own in aspects.strengths.items() if word in known}
    return replace(aspects, members=members, strengths=strengths).renamed(names), names


def _erased_theme(
    theme: Theme, known: set[str], aspects: dict[str, str], language: Language
) -> Theme:
    named = theme.translates or _is_known(theme.found_name, known, language)
    return replace(
        theme,
        found_name=theme.found_name if named else f"theme {theme.id}",
        aspect=aspects.get(theme.aspect or "", theme.aspect),
        words=[word for word in theme.words if word in known],
    )


def _is_known(name: str, known: set[str], language: Language) -> bool:
    placeholder = re.fullmatch(r"(?:aspect |theme [cp])\d+", name)
    return bool(placeholder) or known.issuperset(split_words(name.replace(JOINER, " "), language))
