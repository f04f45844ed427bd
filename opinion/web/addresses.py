"""A page's address, which holds its whole state, and the links that lead on from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self
from urllib.parse import urlencode

from more_itertools import last

from corpora.cells.dates import read_moment
from corpora.errors import InputError
from corpora.limits import ANSWER_ROWS
from opinion.answers.conditions import conditions
from opinion.text.names import sanitise

# The reader's own, which go along to every page.
FILTERS = ("category", "city", "since", "until", "where", "intent")
ONLY = "only_"  # before a filter's name, it narrows one list of reviews, and goes no further
OFF = "off"  # the parameter that names the filters which one page ignores
PAGE = 20  # rows
LAST_PAGE = 10**7  # beyond any model's reviews; it keeps an offset within 32 bits


@dataclass(frozen=True)
class Address:
    """Its parameters are named as in the API. Links keep its filters and, to products, its need."""

    path: str = "/"
    pairs: Sequence[tuple[str, str]] = ()

    def many(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for key, value in self.pairs if key == name))

    def one(self, name: str) -> Any:
        return last(self.many(name), None)

    def flag(self, name: str) -> bool:
        return (self.one(name) or "0").lower() not in ("0", "false", "no", "off")

    @cached_property
    def applied(self) -> dict[str, Any]:
        """The filters that this page goes by, as the API takes them."""
        own = {name: () if name in self.many(OFF) else self.many(name) for name in FILTERS}
        only = {name: self.many(ONLY + name) for name in FILTERS}
        found: dict[str, Any] = {name: last(own[name] + only[name], None) for name in FILTERS}
        for name, inner in (("since", max), ("until", min)):
            if own[name] and only[name]:
                moment = partial(read_moment, parameter=name, end=name == "until")
                found[name] = inner(own[name][-1], only[name][-1], key=moment)
        # Values of one column are alternatives, so the narrower take the place of the wider.
        narrowed = set(map(_column, only["where"]))
        wider = [one for one in own["where"] if _column(one) not in narrowed]
        return found | {"where": [*wider, *only["where"]]}

    @property
    def filters(self) -> dict[str, Any]:
        """As a question takes them."""
        return self.applied | {"where": conditions(self.applied["where"])}

    def with_off(self, names: Sequence[str]) -> Self:
        """This address with just those filters turned off."""
        kept = [pair for pair in self.pairs if pair[0] != OFF]
        return replace(self, pairs=[*kept, *((OFF, name) for name in names)])

    @property
    def number(self) -> int:
        """Of the page, from 1."""
        given = (self.one("page") or "1")[:20]
        if not (given.isdecimal() and 1 <= int(given) <= LAST_PAGE):
            raise InputError("There is no page {!r}.", given)
        return int(given)

    @property
    def offset(self) -> int:
        return (self.number - 1) * PAGE

    def changed(self, **parameters: Any) -> str | None:
        """This page with other values. None takes a parameter out."""
        return _spelled(self.path, self.pairs, {"page": None} | parameters)

    def without(self, name: str, value: str) -> str | None:
        return self.changed(**{name: [one for one in self.many(name) if one != value]})

    def page(self, path: str, **parameters: Any) -> str | None:
        """A link to another page. The report's address gives None for a page that it lacks."""
        carried = list(FILTERS)
        if path in ("/product", "/compare"):
            carried.append("for")
        if parameters.get("product") and path != "/products":
            carried.append(OFF)
        return _spelled(path, [pair for pair in self.pairs if pair[0] in carried], parameters)

    def reviews(self, **parameters: Any) -> str | None:
        """A filter among the parameters narrows that list, and no page after it."""
        named = {ONLY + key if key in FILTERS else key: value for key, value in parameters.items()}
        return self.page("/reviews", **{OFF: self.many(OFF)} | named)

    def quote(self, review_id: str, passage: str, **topic: Any) -> str | None:
        """The `topic` finds the passage again."""
        return self.reviews(review=review_id, **topic)

    def csv(self, command: str, name: str, **parameters: Any) -> str | None:
        """All the pages of a list, as a file of this name."""
        top = None if command in ("aspects", "brief") else ANSWER_ROWS
        file = {"top": top, "format": "csv", "download": name}
        return _spelled(f"/api/{command}", (), self.applied | parameters | file)


def _column(entry: str) -> str:
    return sanitise(conditions(entry)[0].column)


def _spelled(path: str, pairs: Sequence[tuple[str, str]], changes: dict[str, Any]) -> str:
    spelled = [pair for pair in pairs if pair[0] not in changes]
    for name, given in changes.items():
        values = given if isinstance(given, list | tuple) else [given]
        spelled += [(name, "true" if one is True else str(one)) for one in values if one]
    return f"{path}?{urlencode(spelled)}" if spelled else path
