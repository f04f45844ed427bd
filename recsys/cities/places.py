"""Which cities a request allows: those that it lists, and those in the places that it names."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.errors import InputError, unknown
from opinion.arrays import Array
from opinion.requests.grammar import Role
from opinion.requests.matching.matcher import Matcher
from opinion.requests.parser import Sign, Wish
from opinion.text.names import sanitise

LONGEST_NAME = 4  # pieces between commas


class CityPlaces:
    def __init__(self, cities: pd.Index, within: pd.DataFrame) -> None:
        """`within` is indexed by city number, with columns such as the country and the region."""
        self._cities = cities
        # "Porto, Portugal" says where it is, too.
        ends = pd.Series(
            [name.partition(",")[2].rpartition(",")[2] for name in cities], dtype="str"
        )
        places = pd.concat([ends, *(within[column] for column in within)]).str.strip()
        self._places = places[places != ""]
        self.names: list[str] = list(self._places.unique())
        self._matcher = Matcher(self.names)

    def is_name(self, said: Sequence[str]) -> bool:
        return self._matcher.is_name(said)

    def named(self, wishes: Sequence[Wish]) -> dict[str, bool]:
        """The places among some wishes, as they are spelled here, and whether each is wanted."""
        asked = (w for w in wishes if w.role is Role.PLACE and w.sign is not Sign.INDIFFERENT)
        return {m.name: wish.wanted for wish in asked if (m := self._matcher.literally(wish.text))}

    def allowed(self, named: Mapping[str, bool]) -> Array:
        """By city, whether it is in any of the wanted places, and in none of the others."""
        wanted = [name for name in named if named[name]]
        unwanted = [name for name in named if not named[name]]
        allowed = (self._inside(wanted) | (not wanted)) & ~self._inside(unwanted)
        if not allowed.any():
            raise InputError("No city is left outside {}.", unwanted)
        return allowed

    def among(self, among: str | Sequence[str]) -> Array | bool:
        """By city, whether it is listed. It may go without its country, or hold commas."""
        allowed = np.zeros(len(self._cities), bool)
        for entry in [among] if isinstance(among, str) else among:
            pieces = [piece for piece in entry.replace(";", ",").split(",") if piece.strip()]
            while pieces:
                for size in range(min(len(pieces), LONGEST_NAME), 0, -1):
                    if found := self._by_name.get(sanitise(" ".join(pieces[:size]))):
                        break
                else:
                    raise unknown("city", pieces[0].strip(), self._cities)
                allowed[found] = True
                pieces = pieces[size:]
        return allowed if allowed.any() else True

    def _inside(self, places: Sequence[str]) -> Array:
        asked = set(map(sanitise, places))
        spellings = [name for name in self.names if sanitise(name) in asked] if asked else []
        return np.isin(
            np.arange(len(self._cities)), self._places.index[self._places.isin(spellings)]
        )

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        short: dict[str, list[int]] = {}
        for number, name in enumerate(self._cities):
            said = sanitise(name).split()
            # "Paris" stands for "Paris, France" or, with no commas to go by, "Paris Ile de France".
            before_comma = len(sanitise(name.split(",")[0]).split())
            for size in [before_comma] if "," in name else range(1, len(said)):
                short.setdefault(" ".join(said[:size]), []).append(number)
        return short | {sanitise(name): [number] for number, name in enumerate(self._cities)}
