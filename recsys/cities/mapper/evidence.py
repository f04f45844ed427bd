"""What speaks for and against each passion that a wish may mean, as a classifier's features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log1p

from opinion.requests.matching.matcher import Match
from opinion.requests.parser import Mood, Wish
from opinion.words import word_families, word_relations
from recsys.cities.mapper.dictionary import Part, PassionDictionary
from recsys.cities.mapper.similarities import PassionScores, Similarities

# The kinds of candidate, each with its own classifier.
NAMED = "named"  # by the passion's own name
LISTED = "listed"  # by an alias or a phrase of the lexicon
RELATED = "related"  # through WordNet, or by a guess at the spelling
CLAUSE = "clause"  # by the meaning of the whole
MOST_SENSES = 9  # of each part of speech; a word with more is no vaguer for it


@dataclass(frozen=True)
class Candidate:
    text: str
    match: Match | None
    kind: str = ""  # which classifier judges it; with none, it is beyond doubt
    features: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class _Clause:
    parts: Sequence[Part]
    words: str  # stop words too

    @property
    def content(self) -> str:
        return " ".join(part.text for part in self.parts if not part.figurative)

    @property
    def named(self) -> set[str]:
        return {part.match.name for part in self.parts if part.match and part.known}


class CandidatePassions:
    def __init__(
        self, wishes: Sequence[Wish], dictionary: PassionDictionary, similarities: Similarities
    ) -> None:
        self._wishes = wishes
        self._similarities = similarities
        self._clauses = [_Clause(dictionary.parts(w), " ".join(w.words)) for w in wishes]

    def by_wish(self) -> Iterator[list[Candidate]]:
        """For each wish, one for each of its parts, and perhaps a last one for all of it."""
        for wish, clause in zip(self._wishes, self._clauses, strict=True):
            parts = clause.parts
            is_plain = all(p.is_own_name for p in parts) or (len(parts) == 1 and parts[0].is_sure)
            if is_plain and wish.mood in (Mood.LISTED, Mood.ASKED):
                yield [Candidate(part.text, part.match) for part in parts]
                continue
            request = self._joined(wish.wanted)
            found = [self._of_part(part, clause, request, wish) for part in parts]
            is_open = not all(part.known for part in parts)
            yield found + (self._of_clause(clause, request, wish) if is_open else [])

    def together(self) -> list[Candidate]:
        """The candidate for all wanted clauses read as one, if there are several."""
        if sum(wish.wanted for wish in self._wishes) < 2:
            return []
        request = self._joined(True)
        return self._of_clause(request, request, Wish(()))

    def _joined(self, wanted: bool) -> _Clause:
        own = [c for w, c in zip(self._wishes, self._clauses, strict=True) if w.wanted is wanted]
        parts = [part for clause in own for part in clause.parts]
        return _Clause(parts, " ".join(clause.words for clause in own))

    def _near(self, clause: _Clause) -> PassionScores:
        return self._similarities.of(clause.content, clause.words)

    def _of_part(self, part: Part, clause: _Clause, request: _Clause, wish: Wish) -> Candidate:
        if part.match is None:
            return Candidate(part.text, None)
        passion, word = part.match.name, part.text
        others = [other for other in request.parts if other is not part]
        rest = _Clause(others, "").content
        senses = word_relations.senses(word, MOST_SENSES, "nva")
        features = {
            **self._support(passion, clause, request, wish),
            "likeness to the other words": self._similarities.of(rest).of(passion),
            "no other words": not rest,
            "another word's passion": any(o.match and o.match.name == passion for o in others),
            "confidence": part.match.confidence,
            "same word": part.match.how in ("derived form", "synonym"),
            "senses": log1p(len(senses)),
            "verb": word_families.main_part(word) == "v",
            "plural": word.endswith("s"),
        }
        kind = LISTED if part.known else RELATED
        if part.is_own_name:
            kind = NAMED
        return Candidate(word, part.match, kind, features)

    def _of_clause(self, clause: _Clause, request: _Clause, wish: Wish) -> list[Candidate]:
        near = self._near(clause)
        if (passion := near.nearest) is None:
            return []
        features = {
            **self._support(passion, clause, request, wish),
            "one word": " " not in clause.content,
            "adjective": word_families.is_adjective(clause.content),
            "a word's passion": any(p.match and p.match.name == passion for p in clause.parts),
            "others named": bool(request.named - {passion}),
        }
        how = "semantic" if self._similarities.has_encoder else "meaning"
        match = Match(passion, how, round(near.of(passion), 2))
        return [Candidate(clause.content, match, CLAUSE, features)]

    def _support(
        self, passion: str, clause: _Clause, request: _Clause, wish: Wish
    ) -> dict[str, float]:
        near, around = self._near(clause), self._near(request)
        return {
            "likeness to the clause": near.of(passion),
            "lead in the clause": near.margin(passion, but=request.named),
            "likeness to the request": around.of(passion),
            "lead in the request": around.margin(passion),
            "unwanted": not wish.wanted,
            "asked": wish.mood is Mood.ASKED,
            "told": wish.mood is Mood.TOLD,
            "doubted": wish.mood is Mood.DOUBTED,
        }
