"""What a language's dictionary says of its words. A language file names one, or has none.

So far there is only the English WordNet. `themes.finding.topic_words`, `themes.space`,
`needs.senses` and `thesaurus` call it directly wherever a language has a dictionary, so those
calls must move behind this class before a second one is added.
"""

from corpora import wordnet
from corpora.language import Language
from opinion.words import word_families, word_relations
from opinion.words.word_families import Relation


class Dictionary:
    """The empty dictionary, for a language without one. It is false, and knows no word."""

    def __bool__(self) -> bool:
        return False

    def has(self, word: str) -> bool:
        return False

    def lemmas(self, word: str) -> tuple[str, ...]:
        return ()

    def is_form(self, word: str, other: str) -> bool:
        """Whether what looks like a word's plural or singular is one."""
        return True

    def is_term(self, words: tuple[str, ...], parts: str = "na") -> bool:
        """Whether these words are one entry, as "hot tub" is."""
        return False

    def is_adjective(self, word: str) -> bool:
        return False

    def is_adverb(self, word: str) -> bool:
        return False

    def is_comparative(self, word: str) -> bool:
        return False

    def is_property(self, word: str) -> bool:
        """Whether a noun names what things have, as "durability" does."""
        return False

    def is_food(self, word: str) -> bool:
        return False

    def antonyms(self, word: str) -> list[str]:
        return []

    def relatives(self, word: str) -> set[str]:
        """The entries that may be its derived forms, synonyms or opposites."""
        return set()

    def relation(self, word: str, other: str) -> Relation:
        """What `other` is to `word`."""
        return Relation.NONE


class WordNet(Dictionary):
    def __bool__(self) -> bool:
        return True

    has = staticmethod(wordnet.has)
    lemmas = staticmethod(word_relations.lemmas)
    is_form = staticmethod(word_families.is_form)
    is_term = staticmethod(word_families.is_term)
    is_adjective = staticmethod(word_families.is_adjective)
    is_adverb = staticmethod(word_families.is_adverb)
    is_comparative = staticmethod(word_families.is_comparative)
    is_property = staticmethod(word_families.is_property)
    is_food = staticmethod(word_families.is_food)
    antonyms = staticmethod(word_families.antonyms)
    relatives = staticmethod(word_families.relatives)
    relation = staticmethod(word_families.relation)


_BY_NAME = {"": Dictionary(), "wordnet": WordNet()}


def dictionary_of(language: Language) -> Dictionary:
    return _BY_NAME[language.resources.dictionary]
