"""From wishes to passions. Words propose them, and the clause as a whole has the last say."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from opinion.requests.matching.matcher import Match
from opinion.requests.parser import Sign, Wish
from recsys.cities.mapper.dictionary import PassionDictionary
from recsys.cities.mapper.evidence import CLAUSE, Candidate, CandidatePassions
from recsys.cities.mapper.similarities import Similarities

WEIGHTS = Path(__file__).with_name("weights.json")  # `benchmarks.passions --fit` writes it
INTERCEPT = "intercept"


@dataclass(frozen=True)
class Mapped:
    """Some words of a request, with their sign and their passion, if they have one."""

    text: str
    sign: Sign
    match: Match | None = None

    @property
    def wanted(self) -> bool:
        return self.sign is Sign.WANTED


class Mapper:
    def __init__(self, dictionary: PassionDictionary, similarities: Similarities) -> None:
        self._dictionary = dictionary
        self._similarities = similarities

    @property
    def vectors(self) -> str:
        """Which are in use, as the weights name them."""
        return "encoder" if self._similarities.has_encoder else "static"

    def candidates(self, wishes: Sequence[Wish]) -> CandidatePassions:
        return CandidatePassions(wishes, self._dictionary, self._similarities)

    def map(self, wishes: Sequence[Wish]) -> list[Mapped]:
        """Each passion that is likely meant, and each run of words that names none."""
        proposed = self.candidates(wishes)
        found = [
            one
            for wish, candidates in zip(wishes, proposed.by_wish(), strict=True)
            for one in self._chosen(candidates, wish.sign)
        ]
        if any(one.match and one.wanted for one in found):
            return found
        # Clauses that are too vague one by one may still point one way together.
        whole = [
            Mapped(c.text, Sign.WANTED, c.match)
            for c in proposed.together()
            if self._is_accepted(c)
        ]
        return whole + [one for one in found if not (whole and one.wanted)]

    def _chosen(self, candidates: Sequence[Candidate], sign: Sign) -> list[Mapped]:
        """A clause's own passion stands for those of its words that name none."""
        judged = [(one, one.match if self._is_accepted(one) else None) for one in candidates]
        parts = [Mapped(one.text, sign, match) for one, match in judged if one.kind != CLAUSE]
        named = {part.match.name for part in parts if part.match}
        for whole, match in judged[len(parts) :]:
            if match and match.name not in named:
                return [*(part for part in parts if part.match), Mapped(whole.text, sign, match)]
        runs = groupby(parts, lambda part: part.match)
        return [Mapped(" ".join(part.text for part in run), sign, match) for match, run in runs]

    def _is_accepted(self, candidate: Candidate) -> bool:
        """By a logistic regression, whose intercept includes the threshold."""
        if not candidate.kind:
            return True
        weights = _weights()[self.vectors][candidate.kind]
        log_odds = sum(weights[name] * value for name, value in candidate.features.items())
        return weights[INTERCEPT] + log_odds > 0


@cache
def _weights() -> Mapping[str, Mapping[str, Mapping[str, float]]]:
    return json.loads(WEIGHTS.read_text("utf-8"))
