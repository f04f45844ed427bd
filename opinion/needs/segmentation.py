"""From a request's wishes to needs. The reviews decide which of its words belong together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter

from more_itertools import split_at, split_when

from corpora.errors import InputError, check_query
from corpora.language import Language, words
from corpora.limits import REQUEST_WORDS
from opinion.needs.phrases import PhraseFinder, Words
from opinion.requests import parser
from opinion.requests.grammar import Role, grammar_of
from opinion.requests.parser import Sign
from opinion.requests.units import Names
from opinion.text.tokens import contentless, split_words

TOGETHER = 0.1  # of the rarer half's reviews, for "room with a view" to be one need
ITSELF = 0.1  # of a word's uses are "this hotel", if it is the kind of product that is sought
TOPIC = 0.0002  # of all words, from which "skip" is what the reviews discuss, and no cue
SHORT = 3  # words; so short a part means what it says, even "near the city"
LONGEST_TERM = 3

_HYPHENATED = re.compile(r"\b([^\W\d]+)-([^\W\d]+)\b")
_NUMBER = re.compile(r"\b\d[\d.]*")


class Kind(Enum):
    """What a request's small words say of its phrase."""

    WANTED = auto()
    UNWANTED = auto()  # "no smoking"
    FAULTED = auto()  # "poor service": only the complaints count
    FAILING = auto()  # "can't log in": only the denials count


@dataclass(frozen=True)
class Need:
    name: str  # asked for by itself, it is this same need
    phrase: Words
    kind: Kind = Kind.WANTED
    in_passing: bool = False  # it is from a whole sentence, which need not use reviewers' words
    struck: frozenset[str] = frozenset()
    added: tuple[Words, ...] = ()
    language: str = ""  # the name of the one whose words these are
    elsewhere: tuple["Need", ...] = ()  # the same need in other languages

    @property
    def readings(self) -> tuple["Need", ...]:
        return replace(self, elsewhere=()), *self.elsewhere


@dataclass(frozen=True)
class Edit:
    """A "-word" or a "+word"."""

    typed: str
    after: int  # how many needs stand before it

    @property
    def strikes(self) -> bool:
        return self.typed.startswith("-")


@dataclass
class Request:
    needs: list[Need] = field(default_factory=list)
    places: list[parser.Wish] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)  # those that no need has taken
    left_out: list[str] = field(default_factory=list)  # words that name no need
    respelled: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Run:
    """Content words in a row, and the other words since the run before."""

    lead: Words
    phrase: Words


def as_text(given: str | Sequence[str], language: Language) -> str:
    """Several are one request, in which no denial reaches from one to the next."""
    text = check_query(given if isinstance(given, str) else ";".join(given))
    if (size := len(split_words(text, language))) > REQUEST_WORDS:
        raise InputError(f"A request may have {REQUEST_WORDS} words, not {size}.")
    return text


def read_into(request: Request, text: str, finder: PhraseFinder, places: Names) -> None:
    """Add what a text in one language asks for."""
    language = finder.thesaurus.language
    wishes = parser.parse(text, language, lambda said: _is_topic(said, finder), places)
    is_placed = any(wish.role is Role.PLACE for wish in wishes)
    for group in split_when(wishes, _are_apart):
        wish = group[0]
        if wish.role in (Role.STRUCK, Role.ADDED):
            request.edits.append(Edit(wish.units[0].source, len(request.needs)))
        elif wish.sign is Sign.INDIFFERENT or wish.role is Role.PRICE:
            request.left_out += (one.text for one in group if one.text)
        elif wish.role is Role.PLACE:
            request.places.append(wish)
        else:
            _read_group(request, group, finder, not is_placed and _has_source_alone(group, wishes))
    said = tuple(split_words(text, language))
    if not wishes and len(said) == 1 and said[0] not in contentless(language):
        # A cue by itself, such as "hate", is a topic.
        request.needs.append(Need(text.strip(), said, language=language.name))


def _is_topic(said: Sequence[str], finder: PhraseFinder) -> bool:
    thesaurus = finder.thesaurus
    if len(said) > 1 or said[0] not in grammar_of(thesaurus.language).listed("dislikes_or_topics"):
        return False
    return bool(thesaurus.uses.get(said[0], 0) > TOPIC * thesaurus.total_uses)


def _are_apart(wish: parser.Wish, following: parser.Wish) -> bool:
    """Otherwise they may be one need, as a room with a view is."""
    alike = (wish.sign, wish.cue, wish.fault) == (following.sign, following.cue, following.fault)
    things = wish.role is following.role is Role.THING
    linked = bool(following.joiner) or following.units[0].role in (Role.COPULA, Role.AUXILIARY)
    return not (alike and things and linked and wish.units[-1].source == following.units[0].source)


def _has_source_alone(group: Sequence[parser.Wish], wishes: Sequence[parser.Wish]) -> bool:
    """Whether all that stands between two commas is this group, with the words for its sign."""
    source = group[0].units[0].source
    sharing = [wish for wish in wishes if wish.units[0].source == source]
    return len(sharing) == len(group) and not group[0].borrows


def _read_group(
    request: Request, group: Sequence[parser.Wish], finder: PhraseFinder, is_alone: bool
) -> None:
    """`is_alone` says that the group can go by the name that was typed for it."""
    thesaurus, wish = finder.thesaurus, group[0]
    language, source = thesaurus.language, wish.units[0].source
    small, frame = contentless(language), grammar_of(language).listed("frame")
    spelled = _spelled(group, finder)
    slips = {w: thesaurus.respelled(w) for w in spelled if w not in small and w not in frame}
    request.respelled |= {word: meant for word, meant in slips.items() if meant != word}
    typed, kind = _with_sign(tuple(slips.get(word, word) for word in spelled), wish, finder)

    runs = list(_runs(typed, finder))
    is_short = is_alone and len(split_words(source, language)) <= SHORT
    trimmed = _trimmed(runs, finder)
    trimmed = [run for run in trimmed if not frame.issuperset(run.phrase)]
    needs = list(_needs(_together(trimmed or runs * is_short, finder), wish, kind, finder))

    links = words(language.connectives, language.contrast, language.alternatives)
    whole = split_words(source, language)
    is_long = max(map(len, split_at(whole, links.__contains__))) > SHORT
    # "My mother uses a wheelchair" asks for no more than "wheelchair" does.
    is_sentence = is_long and not (is_alone and [len(need.phrase) for need in needs] == [1])
    needs = [replace(need, in_passing=is_sentence, language=language.name) for need in needs]
    if is_alone and len(needs) == 1 and len(whole) < len(needs[0].phrase) + SHORT:
        needs = [replace(needs[0], name=source)] if whole[0] not in links else needs
    request.needs += needs
    used = {word for need in needs for word in need.phrase} | small | words(language.verdicts)
    request.left_out += [word for word in typed if word not in used]
    request.left_out += _NUMBER.findall(" ".join(word for one in group for word in one.words))


def _spelled(group: Sequence[parser.Wish], finder: PhraseFinder) -> Words:
    """The group's words as reviews are read, so with all numbers alike."""
    language, first, *others = finder.thesaurus.language, *group
    said = " ".join([*first.words, *(w for one in others for w in (one.joiner, *one.words))])
    for pair in _HYPHENATED.finditer(first.units[0].source):
        said = said.replace(" ".join(pair.groups()).lower(), _closed_up(pair, finder))
    return tuple(
        word
        for piece in said.split()
        for word in (
            [piece]
            if piece.isalpha() and language.spelling.can_spell(piece)
            else split_words(piece, language)
        )
    )


def _with_sign(typed: Words, wish: parser.Wish, finder: PhraseFinder) -> tuple[Words, Kind]:
    """The words to look for, and which of their uses count against a product."""
    language, roles = finder.thesaurus.language, grammar_of(finder.thesaurus.language).roles
    cues = [roles.get((word,)) for word in wish.cue]
    if wish.wanted:
        return typed, Kind.WANTED
    if wish.fault:
        named = [word for word in wish.fault if language.prior.get(word, 0) < 0]
        named = [word for word in named if word not in words(language.verdicts)]
        # "The staff are rude" is "rude staff", if reviewers say so too.
        phrase = (*named, *_content(typed, language))
        return (
            (phrase, Kind.WANTED) if named and len(finder.find(phrase)) else (typed, Kind.FAULTED)
        )
    is_suffix = cues == [Role.SUFFIX] and wish.cue[0] not in language.stop_words
    if is_suffix and len(finder.as_written((*typed, *wish.cue))):  # reviewers say "gluten free" too
        return (*typed, *wish.cue), Kind.WANTED
    # "Won't start" reports a failure, but "don't have a pool" and "won't feel basic" don't.
    is_deed = wish.units[0].role is (Role.THING if wish.text else Role.FRAME)
    fails = cues == [Role.AUXILIARY, Role.DENIAL] and is_deed
    return typed, Kind.FAILING if fails else Kind.UNWANTED


def _content(typed: Words, language: Language) -> Words:
    return tuple(word for word in typed if word not in language.stop_words)


def _closed_up(pair: re.Match[str], finder: PhraseFinder) -> str:
    """Of "wi-fi" and "wifi", the second finds both, also within a longer phrase."""
    word = "".join(pair.groups()).lower()
    return (
        word
        if finder.thesaurus.forms(word) and finder.is_term((word,), "n")
        else " ".join(pair.groups()).lower()
    )


def _runs(typed: Words, finder: PhraseFinder) -> Iterator[_Run]:
    language = finder.thesaurus.language
    small = contentless(language)
    content = [word not in small for word in typed]
    barred = words(language.negators, language.articles, language.indefinites, language.asking)
    if len(typed) > SHORT:  # "cities known for music", but "steering feel"
        content = [
            is_content and word not in words(language.asking)
            for is_content, word in zip(content, typed, strict=True)
        ]
    # A term keeps its small words: "check in", "parking lot".
    for size in range(2, LONGEST_TERM + 1):
        for at in range(len(typed) - size + 1):
            term = typed[at : at + size]
            if set(term) - small and term[0] not in barred and finder.is_term(term):
                content[at : at + size] = [True] * size
    ends_in_verb = content[-2:] == [True, False] and finder.is_term(typed[-2:], parts="v")
    if ends_in_verb:  # "log in"
        content[-1] = True
    lead: Words = ()
    for is_content, run in groupby(zip(typed, content, strict=True), itemgetter(1)):
        phrase = tuple(word for word, _ in run)
        if is_content:
            yield _Run(lead, phrase)
        lead = phrase


def _trimmed(runs: list[_Run], finder: PhraseFinder) -> list[_Run]:
    """Without the words that only ask, judge, or name the kind of product."""
    language = finder.thesaurus.language
    opening = words(language.asking, language.verdicts)
    verdicts = words(language.verdicts)
    kept, lead = [], Words()
    for run in runs:
        lead, phrase = lead + run.lead, run.phrase
        while phrase and not (len(phrase) > 1 and finder.is_term(phrase)):
            if phrase[0] in opening:
                lead, phrase = (*lead, phrase[0]), phrase[1:]
            elif judging := [word for word in phrase if word in verdicts]:  # "clean nice room"
                lead, phrase = (*lead, *judging), tuple(w for w in phrase if w not in verdicts)
            elif phrase[-1] in words(language.sought) or _ends_in_the_product(phrase, finder):
                phrase = phrase[:-1]
            else:
                break
        if set(phrase) - language.stop_words:
            kept.append(_Run(lead, phrase))
            lead = ()
    return kept


def _ends_in_the_product(phrase: Words, finder: PhraseFinder) -> bool:
    """A "quiet hotel" is a wish for quiet, but "small" needs its noun."""
    if words(finder.thesaurus.language.doubtful) & {*phrase[-2:-1]}:
        return False
    thesaurus = finder.thesaurus
    usual = max(thesaurus.forms(phrase[-1]), key=thesaurus.uses.get, default=None)
    return (
        usual is not None and finder.share_after(usual, thesaurus.language.demonstratives) > ITSELF
    )


def _together(runs: list[_Run], finder: PhraseFinder) -> list[_Run]:
    """Two runs are one need if the reviewers put them together."""
    language = finder.thesaurus.language
    determiners = words(language.articles, language.indefinites) - words(language.belonging)
    joined: list[_Run] = []
    for run in runs:
        link = tuple(word for word in run.lead if word in language.stop_words)
        # "Fish and chips" is one dish, but only in those words. "Clean and quiet" is two wishes.
        listed = bool(words(language.connectives, language.alternatives) & {*link})
        apart = listed and finder.describes(run.phrase[0])
        if joined and 0 < len(link) < LONGEST_TERM and not apart and link[0] not in determiners:
            last = joined[-1].phrase
            phrase = last + link + run.phrase
            uses = finder.as_written(phrase) if listed else finder.find(phrase)
            rarer = min(finder.find(half)["row"].nunique() for half in (last, run.phrase))
            belongs = link[0] in words(language.belonging)
            if belongs or uses["row"].nunique() > TOGETHER * rarer:
                joined[-1] = _Run(joined[-1].lead, phrase)
                continue
        joined.append(run)
    return joined


def _needs(runs: list[_Run], wish: parser.Wish, kind: Kind, finder: PhraseFinder) -> Iterator[Need]:
    language = finder.thesaurus.language
    for run in runs:
        praise = [word for word in run.lead[-1:] if word in words(language.verdicts)]
        excess = tuple(word for word in run.lead[-1:] if word in words(language.excess))
        if kind is not Kind.WANTED and finder.thesaurus.lexicon.side(run.phrase[0]) < 0:
            excess = ()  # "not too noisy" is no wish for some noise
        first, *others = _phrases(run.phrase, finder)
        for phrase in (excess + first, *others):
            yield Need(" ".join(_named((*praise, *phrase), wish, kind, language)), phrase, kind)


def _named(phrase: Words, wish: parser.Wish, kind: Kind, language: Language) -> Words:
    """Words that are read as this same need."""
    grammar = grammar_of(language)
    if kind is Kind.WANTED:
        return phrase
    if kind is Kind.FAULTED:
        return (*wish.fault, *phrase) if wish.fault == wish.cue else (*phrase, *wish.fault)
    if kind is Kind.FAILING or grammar.roles.get(wish.cue) is Role.DENIAL:
        return *wish.cue, *phrase
    if grammar.roles.get(wish.cue) is Role.SUFFIX and wish.cue[0] in language.stop_words:
        return *phrase, *wish.cue
    return *(language.lacking.split()[:1] or wish.cue), *phrase


def _phrases(run: Words, finder: PhraseFinder) -> list[Words]:
    """A run that nobody uses whole may be several needs: "quiet spacious rooms"."""
    if len(run) == 1 or not all(map(finder.describes, run[:2])) or len(finder.find(run)):
        return [run]
    return [run] if finder.is_term(run[:2]) else [run[:1], *_phrases(run[1:], finder)]


def edited(need: Need, edits: Sequence[Edit], finder: PhraseFinder) -> Need:
    """With the words that the edits strike, as in "-park", and those that they add."""
    thesaurus = finder.thesaurus
    for edit in edits:
        typed = tuple(split_words(edit.typed, thesaurus.language))
        need = replace(need, name=f"{need.name} {edit.typed}")
        if edit.strikes:
            need = replace(need, struck=need.struck.union(*map(thesaurus.forms, typed)))
        elif set(typed) - contentless(thesaurus.language):
            need = replace(need, added=(*need.added, typed))
    return need
