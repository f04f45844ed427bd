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
from opinion.needs.phrases import PhraseSearch, Words
from opinion.requests import parser
from opinion.requests.grammar import Role, grammar_of
from opinion.requests.parser import Sign
from opinion.requests.units import Names
from opinion.text.tokens import contentless, split_words

JOINED_SHARE = 0.1  # of the rarer half's reviews must say "room with a view" for it to be one need
PRODUCT_SHARE = 0.1  # of a word's uses are as in "this hotel", if it names the kind of product
TOPIC_SHARE = 0.0002  # of all words, from which "skip" is what the reviews discuss, and no cue
SHORT_WORDS = 3  # so short a part of a request is no sentence, and means what it says
LONGEST_TERM = 3  # words of a dictionary's term: "bed and breakfast"
LONGEST_LINK = 2  # stop words between the halves of one need: "with a"

_HYPHENATED = re.compile(r"\b([^\W\d]+)-([^\W\d]+)\b")
_NUMBER = re.compile(r"\b\d[\d.]*")


class NeedKind(Enum):
    """What a request's cues say of its phrase."""

    WANTED = auto()
    UNWANTED = auto()  # "no smoking"
    FAULTED = auto()  # "poor service": only the complaints count
    FAILING = auto()  # "can't log in": only the denials count


@dataclass(frozen=True)
class Need:
    name: str  # asked for by itself, it is this same need
    phrase: Words
    kind: NeedKind = NeedKind.WANTED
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

    before: Words
    phrase: Words


def as_text(given: str | Sequence[str], language: Language) -> str:
    """Several are one request, in which no denial reaches from one to the next."""
    text = check_query(given if isinstance(given, str) else ";".join(given))
    if (size := len(split_words(text, language))) > REQUEST_WORDS:
        raise InputError(f"A request may have {REQUEST_WORDS} words, not {size}.")
    return text


def read_into(request: Request, text: str, finder: PhraseSearch, places: Names) -> None:
    """Add what a text in one language asks for."""
    language = finder.thesaurus.language
    wishes = parser.parse(text, language, lambda said: _is_topic(said, finder), places)
    # Beside a place, "hotel" is only what is sought there, however it is set off.
    has_place = any(wish.role is Role.PLACE for wish in wishes)
    for group in split_when(wishes, _are_apart):
        wish = group[0]
        if wish.role in (Role.STRUCK, Role.ADDED):
            request.edits.append(Edit(wish.units[0].source, len(request.needs)))
        elif wish.sign is Sign.INDIFFERENT or wish.role is Role.PRICE:
            request.left_out += (one.text for one in group if one.text)
        elif wish.role is Role.PLACE:
            request.places.append(wish)
        else:
            _read_group(request, group, finder, not has_place and _has_source_alone(group, wishes))
    said = tuple(split_words(text, language))
    if not wishes and len(said) == 1 and said[0] not in contentless(language):
        # A cue by itself, such as "hate", is a topic.
        request.needs.append(Need(text.strip(), said, language=language.name))


def _is_topic(said: Sequence[str], finder: PhraseSearch) -> bool:
    """Whether these reviews discuss a word that would otherwise reject what follows it."""
    thesaurus = finder.thesaurus
    if len(said) > 1 or said[0] not in grammar_of(thesaurus.language).listed("dislikes_or_topics"):
        return False
    return bool(thesaurus.uses.get(said[0], 0) > TOPIC_SHARE * thesaurus.total_uses)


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
    request: Request, group: Sequence[parser.Wish], finder: PhraseSearch, is_alone: bool
) -> None:
    """`is_alone` says that the group is all that was typed between two commas."""
    wish, language = group[0], finder.thesaurus.language
    skipped = contentless(language)
    frame = grammar_of(language).listed("frame")  # words around a wish: "hello", "ideally"
    spelled = _spelled(group, finder)
    meant = {
        w: finder.thesaurus.respelled(w) for w in spelled if w not in skipped and w not in frame
    }
    request.respelled |= {word: mended for word, mended in meant.items() if mended != word}
    typed, kind = _with_sign(tuple(meant.get(word, word) for word in spelled), wish, finder)

    source = wish.units[0].source
    all_runs = list(_runs(typed, finder))
    runs = [run for run in _trimmed(all_runs, finder) if not frame.issuperset(run.phrase)]
    if not runs and is_alone and len(split_words(source, language)) <= SHORT_WORDS:
        runs = all_runs  # "near the city" asks for something, though each word would be trimmed
    needs = list(_needs(_together(runs, finder), wish, kind, finder))
    request.needs += _as_asked(needs, source, is_alone, language)

    used = {word for need in needs for word in need.phrase} | skipped | words(language.verdicts)
    request.left_out += [word for word in typed if word not in used]
    request.left_out += _NUMBER.findall(" ".join(word for one in group for word in one.words))


def _as_asked(needs: list[Need], source: str, is_alone: bool, language: Language) -> list[Need]:
    """Marked if they are from a sentence. A need that was typed by itself keeps that name."""
    said = split_words(source, language)
    links = words(language.connectives, language.contrast, language.alternatives)
    is_sentence = max(map(len, split_at(said, links.__contains__))) > SHORT_WORDS
    if is_alone and len(needs) == 1:
        (need,) = needs
        if len(need.phrase) == 1:
            is_sentence = False  # "my mother uses a wheelchair" asks for just "wheelchair"
        if len(said) - len(need.phrase) < SHORT_WORDS and said[0] not in links:
            needs = [replace(need, name=source)]
    return [replace(need, in_passing=is_sentence, language=language.name) for need in needs]


def _spelled(group: Sequence[parser.Wish], finder: PhraseSearch) -> Words:
    """The group's words as reviews are read, so with all numbers alike."""
    language = finder.thesaurus.language
    first, *others = group
    text = " ".join([*first.words, *(w for one in others for w in (one.joiner, *one.words))])
    for pair in _HYPHENATED.finditer(first.units[0].source):
        text = _closed_up(text, pair[1].lower(), pair[2].lower(), finder)
    spelled: list[str] = []
    for piece in text.split():
        is_word = piece.isalpha() and language.spelling.can_spell(piece)
        spelled += [piece] if is_word else split_words(piece, language)
    return tuple(spelled)


def _closed_up(text: str, first: str, second: str, finder: PhraseSearch) -> str:
    """With "wifi" for "wi fi", since that finds both spellings, also within a longer phrase."""
    word = first + second
    is_noun = finder.thesaurus.forms(word) and finder.is_term((word,), "n")
    return text.replace(f"{first} {second}", word) if is_noun else text


def _with_sign(typed: Words, wish: parser.Wish, finder: PhraseSearch) -> tuple[Words, NeedKind]:
    """The words to look for, and which of their uses count against a product."""
    if wish.wanted:
        return typed, NeedKind.WANTED
    language = finder.thesaurus.language
    if wish.fault:
        # "The staff are rude" is "rude staff", if reviewers say so too.
        faults = [word for word in wish.fault if language.prior.get(word, 0) < 0]
        faults = [word for word in faults if word not in words(language.verdicts)]
        phrase = (*faults, *(word for word in typed if word not in language.stop_words))
        if faults and len(finder.find(phrase)):
            return phrase, NeedKind.WANTED
        return typed, NeedKind.FAULTED
    cues = [grammar_of(language).roles.get((word,)) for word in wish.cue]
    is_suffix = cues == [Role.SUFFIX] and wish.cue[0] not in language.stop_words
    if is_suffix and len(finder.as_written((*typed, *wish.cue))):  # reviewers say "gluten free" too
        return (*typed, *wish.cue), NeedKind.WANTED
    # "Won't start" reports a failure, but "don't have a pool" and "won't feel basic" don't.
    opens_with_verb = wish.units[0].role is (Role.THING if wish.text else Role.FRAME)
    fails = cues == [Role.AUXILIARY, Role.DENIAL] and opens_with_verb
    return typed, NeedKind.FAILING if fails else NeedKind.UNWANTED


def _runs(typed: Words, finder: PhraseSearch) -> Iterator[_Run]:
    before: Words = ()
    marked = zip(typed, _are_content(typed, finder), strict=True)
    for is_content, run in groupby(marked, itemgetter(1)):
        phrase = tuple(word for word, _ in run)
        if is_content:
            yield _Run(before, phrase)
        before = phrase


def _are_content(typed: Words, finder: PhraseSearch) -> list[bool]:
    """For each word, whether it has content. A term keeps its stop words: "check in"."""
    language = finder.thesaurus.language
    stop_words = contentless(language)
    # "Cities known for music" asks with "known", but "feel" is part of "steering feel".
    asking = words(language.asking) if len(typed) > SHORT_WORDS else frozenset()
    content = [word not in stop_words and word not in asking for word in typed]
    opens_no_term = words(
        language.negators, language.articles, language.indefinites, language.asking
    )
    for size in range(2, LONGEST_TERM + 1):
        for at in range(len(typed) - size + 1):
            term = typed[at : at + size]
            if set(term) - stop_words and term[0] not in opens_no_term and finder.is_term(term):
                content[at : at + size] = [True] * size
    if content[-2:] == [True, False] and finder.is_term(typed[-2:], parts="v"):  # "log in"
        content[-1] = True
    return content


def _trimmed(runs: list[_Run], finder: PhraseSearch) -> list[_Run]:
    """Without the words that only ask, judge, or name the kind of product."""
    language = finder.thesaurus.language
    opening = words(language.asking, language.verdicts)
    verdicts = words(language.verdicts)
    kept = []
    before: Words = ()
    for run in runs:
        before, phrase = before + run.before, run.phrase
        while phrase and not (len(phrase) > 1 and finder.is_term(phrase)):
            if phrase[0] in opening:
                before, phrase = (*before, phrase[0]), phrase[1:]
            elif judging := [word for word in phrase if word in verdicts]:  # "clean nice room"
                before, phrase = (*before, *judging), tuple(w for w in phrase if w not in verdicts)
            elif phrase[-1] in words(language.sought) or _ends_in_the_product(phrase, finder):
                phrase = phrase[:-1]
            else:
                break
        if set(phrase) - language.stop_words:
            kept.append(_Run(before, phrase))
            before = ()
    return kept


def _ends_in_the_product(phrase: Words, finder: PhraseSearch) -> bool:
    """A "quiet hotel" is a wish for quiet, but "small" needs its noun."""
    thesaurus, language = finder.thesaurus, finder.thesaurus.language
    if len(phrase) > 1 and phrase[-2] in words(language.doubtful):
        return False
    usual = max(thesaurus.forms(phrase[-1]), key=thesaurus.uses.get, default=None)
    return usual is not None and finder.share_after(usual, language.demonstratives) > PRODUCT_SHARE


def _together(runs: list[_Run], finder: PhraseSearch) -> list[_Run]:
    """The runs, with those that are one need joined."""
    stop_words = finder.thesaurus.language.stop_words
    joined: list[_Run] = []
    for run in runs:
        link = tuple(word for word in run.before if word in stop_words)
        if joined and _are_one_need(joined[-1].phrase, link, run.phrase, finder):
            joined[-1] = _Run(joined[-1].before, joined[-1].phrase + link + run.phrase)
        else:
            joined.append(run)
    return joined


def _are_one_need(first: Words, link: Words, second: Words, finder: PhraseSearch) -> bool:
    """They are if "of" links them, or if the reviewers put them together."""
    language = finder.thesaurus.language
    if not 0 < len(link) <= LONGEST_LINK:
        return False
    # "Fish and chips" is one dish, but only in those words. "Clean and quiet" is two wishes.
    is_list = not words(language.connectives, language.alternatives).isdisjoint(link)
    if is_list and finder.describes(second[0]):
        return False
    if link[0] in words(language.belonging):
        return True
    if link[0] in words(language.articles, language.indefinites):
        return False
    phrase = first + link + second
    uses = finder.as_written(phrase) if is_list else finder.find(phrase)
    rarer = min(finder.find(half)["row"].nunique() for half in (first, second))
    return bool(uses["row"].nunique() > JOINED_SHARE * rarer)


def _needs(
    runs: list[_Run], wish: parser.Wish, kind: NeedKind, finder: PhraseSearch
) -> Iterator[Need]:
    language = finder.thesaurus.language
    for run in runs:
        praise = [word for word in run.before[-1:] if word in words(language.verdicts)]
        excess = tuple(word for word in run.before[-1:] if word in words(language.excess))
        if kind is not NeedKind.WANTED and finder.thesaurus.lexicon.side(run.phrase[0]) < 0:
            excess = ()  # "not too noisy" is no wish for some noise
        first, *others = _phrases(run.phrase, finder)
        for phrase in (excess + first, *others):
            yield Need(" ".join(_named((*praise, *phrase), wish, kind, language)), phrase, kind)


def _named(phrase: Words, wish: parser.Wish, kind: NeedKind, language: Language) -> Words:
    """Words that are read as this same need."""
    grammar = grammar_of(language)
    if kind is NeedKind.WANTED:
        return phrase
    if kind is NeedKind.FAULTED:
        return (*wish.fault, *phrase) if wish.fault == wish.cue else (*phrase, *wish.fault)
    if kind is NeedKind.FAILING or grammar.roles.get(wish.cue) is Role.DENIAL:
        return *wish.cue, *phrase
    if grammar.roles.get(wish.cue) is Role.SUFFIX and wish.cue[0] in language.stop_words:
        return *phrase, *wish.cue
    return *(language.lacking.split()[:1] or wish.cue), *phrase


def _phrases(run: Words, finder: PhraseSearch) -> list[Words]:
    """A run that nobody uses whole may be several needs: "quiet spacious rooms"."""
    opens_with_two_qualities = len(run) > 1 and all(map(finder.describes, run[:2]))
    if not opens_with_two_qualities or finder.is_term(run[:2]) or len(finder.find(run)):
        return [run]
    return [run[:1], *_phrases(run[1:], finder)]


def edited(need: Need, edits: Sequence[Edit], finder: PhraseSearch) -> Need:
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
