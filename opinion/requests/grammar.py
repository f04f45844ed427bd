"""The part that each of a language's words plays in a request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

from corpora.language import JOINER, Language, request_words, words

Words = tuple[str, ...]


class Role(Enum):
    THING = auto()  # it may be wished for
    PLACE = auto()
    PRICE = auto()
    STRUCK = auto()  # "-word"
    ADDED = auto()  # "+word"

    LIKE = auto()
    NEED = auto()  # denied, it leaves the thing open: "I don't need parking"
    DISLIKE = auto()
    INDIFFERENCE = auto()
    DENIAL = auto()
    SUFFIX = auto()  # a denial after its word: "kid-free"
    FAULT = auto()  # a verdict that says no more than "bad"

    MARK = auto()
    CONTRAST = auto()
    AND = auto()
    OR = auto()
    WITH = auto()
    SUBJECT = auto()
    COPULA = auto()
    AUXILIARY = auto()
    FRAME = auto()  # it asks, praises, or names what is sought: "a nice trip"
    STOP_WORD = auto()


CUES = frozenset(
    {Role.LIKE, Role.NEED, Role.DISLIKE, Role.INDIFFERENCE, Role.DENIAL, Role.SUFFIX, Role.FAULT}
)


@dataclass(frozen=True, eq=False)
class Grammar:
    language: Language
    lists: Mapping[str, str]
    roles: Mapping[Words, Role]
    predicates: Mapping[Words, Role]  # cues that only follow their thing: "wine is essential"
    openings: frozenset[Words]  # every start of an entry of those two

    def listed(self, name: str) -> frozenset[str]:
        return words(self.lists.get(name, ""))

    def entries_at(self, said: Sequence[str]) -> list[tuple[int, Words]]:
        """The entries that these words may begin with, each with the words that it takes up.

        The longest comes first. Adverbs may stand inside one: "not really a big fan".
        """
        found = []
        entry: Words = ()
        for size, word in enumerate(said, 1):
            if (*entry, word) in self.openings:
                entry += (word,)
                found.append((size, entry))
            elif not entry or word not in self.listed("adverbs"):
                break
        return found[::-1]


_GRAMMARS: dict[tuple[str, ...], Grammar] = {}


def grammar_of(language: Language) -> Grammar:
    key = (language.code, *language.lists.values())  # a language itself can't be hashed
    if key not in _GRAMMARS:
        _GRAMMARS[key] = _grammar(language)
    return _GRAMMARS[key]


def _grammar(language: Language) -> Grammar:
    negators = words(language.negators) - words(language.trailing_negators)
    denied = product(negators, words(language.indifferent))
    faults = (word for word in words(language.verdicts) if language.prior.get(word, 0) < 0)
    # A language's own table of request words goes before what its other lists imply.
    lists = {
        "denials": " ".join(negators),
        "suffixes": language.trailing_negators,
        "dislikes": language.avoiding,
        "indifference": " ".join(map(JOINER.join, denied)),
        **request_words(language.code),
    }
    own = lists.get
    by_role = {  # where two have a word, the later one wins
        Role.STOP_WORD: (*language.stop_words, own("adverbs", "")),
        Role.FRAME: (language.asking, language.sought, language.verdicts, own("frame", "")),
        Role.COPULA: (own("copulas", language.copulas),),
        Role.AUXILIARY: (language.auxiliaries,),
        Role.SUBJECT: (language.narrators, own("subjects", "")),
        Role.CONTRAST: (language.contrast, language.connectives, own("contrast", "")),
        Role.AND: (language.coordinators, own("and", "")),
        Role.OR: (language.alternatives, own("or", "")),
        Role.WITH: (own("with", ""),),
        Role.FAULT: (*faults,),
        Role.LIKE: (own("likes", ""),),
        Role.NEED: (own("needs", ""),),
        Role.DISLIKE: (lists["dislikes"], own("dislikes_or_topics", "")),
        Role.INDIFFERENCE: (lists["indifference"],),
        Role.DENIAL: (lists["denials"],),
        Role.SUFFIX: (lists["suffixes"],),
    }
    after = {
        Role.LIKE: (own("likes_after", ""),),
        Role.NEED: (own("needs_after", ""),),
        Role.DISLIKE: (own("dislikes_after", ""),),
        Role.FAULT: (own("faults_after", ""),),
        Role.INDIFFERENCE: (own("indifference_after", ""),),
    }
    roles, predicates = _by_entry(by_role), _by_entry(after)
    starts = (one[:size] for one in (*roles, *predicates) for size in range(1, len(one) + 1))
    return Grammar(language, lists, roles, predicates, frozenset(starts))


def _by_entry(by_role: Mapping[Role, Sequence[str]]) -> dict[Words, Role]:
    return {
        tuple(entry.split(JOINER)): role
        for role, lists in by_role.items()
        for entry in words(*lists)
    }
