"""The aspects that a user names."""

from collections.abc import Sequence

import pandas as pd

from opinion.meaning.lexicon import Lexicon
from opinion.meaning.thesaurus import Thesaurus
from opinion.reasons.aspects import Aspects
from opinion.text.tokens import contentless, split_words


def own_aspects(lexicon: Lexicon, entries: Sequence[str], reviews: int) -> Aspects:
    """An entry "name" covers the words that a need would, and "name=a b" just those."""
    if not entries or not lexicon.scorer.judges_clauses:
        return Aspects({}, {"": []}, inclusive=True)
    own: dict[str, list[str]] = {}
    taken: set[str] = set()
    uses = pd.Series(lexicon.counts, lexicon.vocabulary.words)[lexicon.content]
    thesaurus = Thesaurus(lexicon, uses, reviews)
    for entry in entries:
        name, _, listed = map(str.strip, entry.partition("="))
        if listed:
            said = split_words(f"{name} {listed}" if " " not in name else listed, lexicon.language)
            spelled = [form for word in said for form in thesaurus.forms(word)]
        else:
            spelled = _covered(name, thesaurus)
        own[name] = [word for word in dict.fromkeys(spelled) if word not in taken]
        taken.update(own[name])
    return Aspects(own, {"": list(own)}, inclusive=True)


def _covered(name: str, thesaurus: Thesaurus) -> list[str]:
    """An aspect is a set of words, so the rarest word of a phrase stands for it."""
    language = thesaurus.language
    said = [word for word in split_words(name, language) if word not in contentless(language)]
    topics = [word for word in said if word not in language.seeds] or said
    covers = [list(thesaurus.cover(thesaurus.respelled(word))) for word in topics]
    return min(covers, key=lambda cover: thesaurus.uses[cover].sum(), default=[])
