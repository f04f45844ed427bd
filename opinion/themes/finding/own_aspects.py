"""The aspects whose words a user lists, as in "sleep=quiet noisy walls"."""

from collections.abc import Sequence

import pandas as pd

from opinion.evidence.aspects import Aspects
from opinion.text.tokens import split_words
from opinion.words.lexicon import Lexicon
from opinion.words.thesaurus import Thesaurus


def bare_names(entries: Sequence[str]) -> list[str]:
    """Those that list no words. They go into the codebook, and are matched by meaning."""
    parts = (entry.partition("=") for entry in entries)
    return [name.strip() for name, _, listed in parts if not listed.strip()]


def aspects_by_words(lexicon: Lexicon, entries: Sequence[str], reviews: int) -> Aspects:
    """A word goes to the first aspect that lists it. A name of one word is one of its words."""
    parts = [[*map(str.strip, entry.partition("="))] for entry in entries]
    words_of = {name: listed for name, _, listed in parts if listed}
    if not words_of or not lexicon.scorer.judges_clauses:
        return Aspects({}, {"": []}, inclusive=True)
    own: dict[str, list[str]] = {}
    taken: set[str] = set()
    uses = pd.Series(lexicon.counts, lexicon.vocabulary.words)[lexicon.content]
    thesaurus = Thesaurus(lexicon, uses, reviews)
    for name, listed in words_of.items():
        said = split_words(f"{name} {listed}" if " " not in name else listed, lexicon.language)
        spelled = [form for word in said for form in thesaurus.forms(word)]
        own[name] = [word for word in dict.fromkeys(spelled) if word not in taken]
        taken.update(own[name])
    return Aspects(own, {"": list(own)}, inclusive=True)
