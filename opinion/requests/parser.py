"""A request's wishes: it falls into clauses, and the cues of each give its things a sign.

As in NegEx, a cue reaches forward to the end of its clause or list. A clause that has cues and no
thing is a comment, and reaches back.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from corpora.cells.prices import Span
from corpora.errors import check_query
from corpora.language import Language
from opinion.requests.grammar import CUES, Grammar, Role, Words, grammar_of
from opinion.requests.units import Names, Unit, no_names, read_units
from opinion.words import word_families

_LINKS = (Role.MARK, Role.CONTRAST, Role.AND)
_OBJECTS = (Role.THING, Role.PLACE, Role.PRICE)
_EDITS = (Role.STRUCK, Role.ADDED)
_NEGATIONS = (Role.DISLIKE, Role.DENIAL, Role.FAULT)
_CONJUNCTIONS = (Role.AND, Role.WITH)
_GLUE = (Role.STOP_WORD, Role.FRAME, *CUES)
_VERBS = (Role.COPULA, Role.AUXILIARY)


class Sign(Enum):
    WANTED = 1
    INDIFFERENT = 0
    UNWANTED = -1

    def times(self, other: "Sign") -> "Sign":
        return Sign(self.value * other.value)


class Mood(Enum):
    """How a thing comes up. One that is only told of may be no wish at all."""

    LISTED = auto()  # "wine"
    ASKED = auto()  # "I love wine", "no wine"
    TOLD = auto()  # "I sell wine"
    DOUBTED = auto()  # "wine isn't what I meant", of which only the denial is understood


@dataclass(frozen=True)
class Wish:
    """A thing, a place, a price or an edit, with what the request says of it."""

    units: tuple[Unit, ...]  # with the stop words around it, but without cues
    sign: Sign = Sign.WANTED
    joiner: str = ""  # the word or mark before it
    alternative: bool = False  # it will do in place of the wish before it
    cue: Words = ()  # the words that made it unwanted
    fault: Words = ()  # if it is unwanted only in being bad, the words that say so
    mood: Mood = Mood.LISTED
    borrows: bool = False  # its sign comes from another clause

    @property
    def role(self) -> Role:
        """THING, PLACE, PRICE, STRUCK or ADDED."""
        return next((u.role for u in self.units if u.role in (*_OBJECTS, *_EDITS)), Role.THING)

    @property
    def wanted(self) -> bool:
        return self.sign is Sign.WANTED

    @property
    def words(self) -> Words:
        return _words(self.units)

    @property
    def content(self) -> list[Unit]:
        """Only the units that name something."""
        role = self.role
        return [unit for unit in self.units if unit.role is role]

    @property
    def text(self) -> str:
        return " ".join(unit.text for unit in self.content)

    @property
    def price(self) -> Span | None:
        return self.units[-1].price


@dataclass
class _Clause:
    link: str  # the word or mark that opens it, if any
    link_role: Role | None
    units: list[Unit] = field(default_factory=list)

    def having(self, *roles: Role) -> list[Unit]:
        return [unit for unit in self.units if unit.role in roles]

    @property
    def cues(self) -> list[Unit]:
        return [unit for unit in self.having(*CUES) if unit.role is not Role.SUFFIX]

    @property
    def extends_list(self) -> bool:
        return self.link == "," or self.link_role is Role.AND

    @property
    def starts_with_verb(self) -> bool:
        """Its subject is then the clause before it."""
        return not self.link and self.units[0].role in _VERBS


@dataclass(frozen=True)
class _Stance:
    sign: Sign = Sign.WANTED
    cue: Words = ()
    fault: Words = ()


def parse(
    text: str,
    language: Language,
    names: Names = no_names,
    places: Names = no_names,
) -> list[Wish]:
    """`names` are kept whole, so that Ruins are no complaint and No Smoking denies nothing."""
    grammar = grammar_of(language)
    clauses = _clauses(read_units(check_query(text), grammar, names, places), grammar)
    stances = _stances(clauses, grammar)
    return [
        replace(wish, mood=_mood(at, clauses, stances), borrows=stance != _stance(clauses[at]))
        for at, stance in enumerate(stances)
        if stance is not None
        for wish in _wishes(clauses[at], stance, grammar)
    ]


def _mood(at: int, clauses: Sequence[_Clause], stances: Sequence[_Stance | None]) -> Mood:
    clause = clauses[at]
    following = clauses[at + 1] if at + 1 < len(clauses) else None
    is_commented = following is not None and stances[at + 1] is None
    if clause.cues or is_commented:
        return Mood.ASKED
    if following and following.starts_with_verb:
        return Mood.DOUBTED if following.having(*_NEGATIONS) else Mood.TOLD
    return Mood.TOLD if clause.having(Role.SUBJECT, *_VERBS) else Mood.LISTED


def _words(units: Iterable[Unit]) -> Words:
    return tuple(word for unit in units for word in unit.text.split())


def _clauses(units: Sequence[Unit], grammar: Grammar) -> list[_Clause]:
    """A clause opens at a link, and wherever a statement follows a thing without one."""
    clauses = [_Clause("", None)]
    for unit in units:
        last = clauses[-1]
        is_statement = unit.role in (Role.SUBJECT, *_VERBS, *CUES) and unit.role is not Role.SUFFIX
        is_closed = any(one.follows for one in last.units)
        if unit.text == ":" and last.cues and not is_closed and not last.having(*_OBJECTS):
            last.units.append(unit)  # a heading, such as "Dislikes:"
        elif unit.role in _EDITS:
            clauses += [_Clause(",", Role.MARK, [unit]), _Clause(",", Role.MARK)]
        elif unit.role in _LINKS:
            clauses.append(_Clause(unit.text, unit.role))
        elif is_closed and unit.role not in _GLUE:
            clauses.append(_Clause(",", Role.MARK, [unit]))  # "bores me stiff"
        elif is_statement and last.having(*_OBJECTS):
            # In "wine or no beer", the link belongs to what follows.
            link = last.units.pop() if last.units[-1].role in (Role.OR, Role.WITH) else None
            clauses.append(_Clause(link.text, link.role) if link else _Clause("", None))
            clauses[-1].units.append(unit)
        else:
            last.units.append(unit)
    return [clause for clause in clauses if clause.units]


def _stances(clauses: Sequence[_Clause], grammar: Grammar) -> list[_Stance | None]:
    """What each clause says of its things. A comment has none of its own."""
    stances: list[_Stance | None] = []
    spoken_of: list[int] = []  # the clauses that a comment would now be about
    governing: _Clause | None = None  # the one whose cues may reach further
    for at, clause in enumerate(clauses):
        comment = _as_comment(clause, grammar) if spoken_of else None
        if comment is not None:
            for other in spoken_of:
                stances[other] = _commented(clauses[other], clause, comment)
            stances.append(None)
            governing = None
        elif at and _is_denied_twice(clauses[at - 1], clause, grammar):
            stances[-1:] = [None, _Stance()]
            governing, spoken_of = None, [at]
        elif governing is not None and _continues(governing, clauses[at:], grammar):
            stances.append(_stance(governing))
            spoken_of = [at]
        else:
            stances.append(_stance(clause))
            governing = clause if _reaches_on(clause, grammar) else None
            spoken_of = _list_ending_at(at, clauses, spoken_of, grammar)
    return stances


def _stance(clause: _Clause) -> _Stance:
    """Each denial or dislike negates what follows it, so two cancel: "never tired of art"."""
    roles = [unit.role for unit in clause.cues]
    negations = sum(role in _NEGATIONS for role in roles)
    needless = Role.NEED in roles and Role.DENIAL in roles[: roles.index(Role.NEED)]
    if Role.INDIFFERENCE in roles or needless:
        return _Stance(Sign.INDIFFERENT)
    if negations % 2 == 0:
        return _Stance()
    cue = _words(clause.having(Role.AUXILIARY, *CUES))
    return _Stance(Sign.UNWANTED, cue, _words(clause.having(Role.FAULT)))


def _is_denied_twice(before: _Clause, clause: _Clause, grammar: Grammar) -> bool:
    """Both "can't sleep without a fan" and "I'd be lost without one" ask for it."""
    if clause.link or _stance(clause).sign is not Sign.UNWANTED:
        return False
    opening = clause.cues[0].text
    if _stance(before).sign is Sign.UNWANTED:
        return opening in grammar.listed("prepositions")
    things = before.having(Role.THING)
    prior = grammar.language.prior
    regrets = all(not unit.named and prior.get(unit.text, 0) < 0 for unit in things)
    return regrets and bool(things) and bool(before.having(Role.SUBJECT, *_VERBS))


def _as_comment(clause: _Clause, grammar: Grammar) -> _Stance | None:
    """What a clause says of the one before it, if that is all that it says."""
    things = clause.having(*_OBJECTS, *_EDITS)
    prior = grammar.language.prior
    own = _stance(clause)
    verbs = {unit.text for unit in clause.having(*_VERBS)}
    is_supposed = bool(verbs & grammar.listed("conditionals"))
    is_predicate = clause.link in ("", "?") and (is_supposed or bool(clause.having(Role.COPULA)))
    judging = [*things, *(unit for unit in clause.having(Role.FRAME) if unit.text in prior)]
    only_judges = all(unit.text in prior and not unit.named for unit in judging)
    verdict = sum(prior.get(unit.text, 0) for unit in judging) * own.sign.value
    if is_predicate and only_judges and verdict < 0:  # "are rude", "is not clean"
        return _Stance(Sign.UNWANTED, fault=() if is_supposed else _words(clause.units))
    if things or not clause.cues or clause.having(Role.MARK):
        return None
    only_denies = all(unit.role is Role.DENIAL for unit in clause.cues)
    # "Not really" rejects. "Not sure" and "and do nothing" speak of something else.
    if only_denies and (clause.having(Role.FRAME) or clause.link_role in _CONJUNCTIONS):
        return None
    return replace(own, fault=_words(clause.units)) if own.fault else own


def _commented(subject: _Clause, clause: _Clause, comment: _Stance) -> _Stance:
    own = _stance(subject)
    is_predicate = not clause.link and not clause.having(Role.SUBJECT)
    if clause.link_role is Role.CONTRAST and not comment.fault:  # "but now I love it"
        return comment
    if own.sign is Sign.WANTED:
        # "I love wine, can't help it" takes nothing back, but "is not a must" does.
        settled = bool(subject.cues) and not is_predicate and comment.sign is Sign.UNWANTED
        return own if settled else comment
    if is_predicate and clause.units[0].role is Role.NEED:  # "no parking needed"
        return _Stance(Sign.INDIFFERENT)
    if is_predicate and not comment.fault:  # "no wine is a deal-breaker"
        return replace(own, sign=own.sign.times(comment.sign))
    return own


def _is_bare(clause: _Clause, grammar: Grammar) -> bool:
    """It only names things, as the next item of a list does."""
    prior = grammar.language.prior
    determiners = grammar.listed("determiners")

    def is_item(unit: Unit) -> bool:
        praises = prior.get(unit.text, 0) > 0 and not unit.named
        return unit.text in determiners or (unit.role in (*_OBJECTS, Role.OR) and not praises)

    first, *others = clause.units
    return is_item(first) and all(is_item(unit) or unit.role is Role.STOP_WORD for unit in others)


def _reaches_on(clause: _Clause, grammar: Grammar) -> bool:
    """Whether its cues may reach on. A verdict, or a denial of one quality, is spent."""
    stance = _stance(clause)
    spent = bool(stance.fault) or _denied_quality(clause, grammar) is not None
    return stance.sign is not Sign.WANTED and bool(clause.having(*_OBJECTS)) and not spent


def _continues(governing: _Clause, rest: Sequence[_Clause], grammar: Grammar) -> bool:
    """In "no beaches, parks or wine" all are rejected, but in "no beaches, wine" only the first."""
    clause = rest[0]
    if clause.cues or clause.having(*_EDITS):
        return False
    if not clause.link:  # "no towns that are full of bars"
        return True
    if not (_is_bare(clause, grammar) and clause.extends_list):
        return False
    if len(rest) > 1 and rest[1].starts_with_verb:
        return False  # it is the subject of a statement of its own
    if governing.having(Role.MARK):  # a heading, such as "Dislikes:"
        return True
    ending = _list_ends_in(rest, grammar)
    if ending is not Role.AND:
        return ending is Role.OR
    # A bare "no" takes "or". With "and", it is a verb or a preposition that governs a list.
    has_verb = any(unit.text not in grammar.language.stop_words for unit in governing.cues)
    has_preposition = governing.cues[0].text in grammar.listed("prepositions")
    has_subject = bool(governing.having(Role.SUBJECT))
    return has_verb or has_subject or (has_preposition and clause.link != ",")


def _list_ends_in(clauses: Sequence[_Clause], grammar: Grammar) -> Role | None:
    """The "and" or "or" that closes the list with which these clauses begin."""
    for clause in clauses:
        if clause.cues or not clause.extends_list:
            return None
        if clause.link_role is Role.AND:
            return Role.AND if _is_bare(clause, grammar) else None
        if clause.having(Role.OR):
            return Role.OR
    return None


def _list_ending_at(
    at: int, clauses: Sequence[_Clause], earlier: Sequence[int], grammar: Grammar
) -> list[int]:
    """The clauses that a comment on this one is about: both in "art and wine are boring"."""
    clause = clauses[at]
    if not clause.having(*_OBJECTS):
        return []
    closes = clause.link_role is Role.AND or (clause.link == "," and clause.having(Role.OR))
    own = [at]
    if closes and _is_bare(clause, grammar) and at - 1 in earlier:
        for other in range(at - 1, -1, -1):
            if not _is_bare(clauses[other], grammar):
                break
            own.insert(0, other)
            if clauses[other].link != ",":
                break
    return own


def _denied_quality(clause: _Clause, grammar: Grammar) -> Unit | None:
    """The quality that a denial is spent on: "not too busy beaches" still asks for beaches."""
    cues, things = clause.cues, clause.having(*_OBJECTS)
    if len(cues) != 1 or cues[0].text not in grammar.listed("denials_of_qualities"):
        return None
    if len(things) < 2 or clause.having(Role.AUXILIARY, Role.OR):
        return None
    adjoins = clause.units[clause.units.index(things[0]) + 1] is things[1]
    return things[0] if adjoins and word_families.is_adjective(things[0].text) else None


def _wishes(clause: _Clause, stance: _Stance, grammar: Grammar) -> Iterator[Wish]:
    """A clause's things, apart at "or" and "with", and its places and prices, each by itself."""
    if edits := clause.having(*_EDITS):
        sign = Sign.UNWANTED if edits[0].role is Role.STRUCK else Sign.WANTED
        yield Wish(tuple(edits), sign, clause.link)
        return
    quality = _denied_quality(clause, grammar)
    is_spent = False
    for joiner, units in _segments(clause, quality):
        # In "no pool in Paris", the denial is spent before it comes to the place.
        is_setting = units[-1].role in (Role.PLACE, Role.PRICE)
        own = _Stance() if is_spent and (quality or is_setting) else stance
        if units[-1].role is Role.SUFFIX:
            *units, suffix = units
            own = _Stance(Sign.UNWANTED.times(own.sign), (suffix.text,))
        is_spent |= any(unit.role is Role.THING for unit in units)
        # "No wine or beer" allows neither, so only "wine or no beer" offers a choice.
        offers = joiner.role is Role.OR and (own.sign is Sign.WANTED or joiner.text == clause.link)
        if any(unit.role in (*_OBJECTS, Role.FRAME) for unit in units):
            yield Wish(tuple(units), own.sign, joiner.text, offers, own.cue, own.fault)


def _segments(clause: _Clause, quality: Unit | None) -> Iterator[tuple[Unit, list[Unit]]]:
    """A clause's runs of units, each with the unit that joins it to the one before."""
    nothing = Unit("", Role.STOP_WORD, "")
    joiner = Unit(clause.link, clause.link_role or Role.STOP_WORD, "")
    own: list[Unit] = []
    for unit, following in zip(clause.units, [*clause.units[1:], nothing], strict=True):
        is_alone = unit.role in (Role.PLACE, Role.PRICE) or following.role is Role.SUFFIX
        if own and (is_alone or unit.role in (Role.OR, Role.WITH)):
            yield joiner, own
            if any(one.role in _OBJECTS for one in own):
                joiner = nothing
            own = []
        if unit.role in (Role.OR, Role.WITH):
            joiner = unit
        elif not _only_signs(unit, following):
            own.append(unit)
        if own and (unit is quality or unit.role in (Role.PLACE, Role.PRICE, Role.SUFFIX)):
            yield joiner, own
            joiner, own = nothing, []
    if own:
        yield joiner, own


def _only_signs(unit: Unit, following: Unit) -> bool:
    """Whether it says who wishes or how, and nothing of what."""
    if unit.role is Role.AUXILIARY:
        return following.role is Role.DENIAL
    return unit.role in (*CUES, Role.SUBJECT, Role.MARK) and unit.role is not Role.SUFFIX
