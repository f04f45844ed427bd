"""A page's address, which holds its whole state, and the links that lead on from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from corpora.errors import InputError
from corpora.limits import ANSWER_ROWS
from opinion.answers.conditions import conditions

FILTERS = ("category", "city", "since", "until", "where", "intent")
PAGE = 20  # rows
LAST_PAGE = 10**7


@dataclass(frozen=True)
class Address:
    """Its parameters are named as in the API. Links keep its filters and, to products, its need."""

    path: str = "/"
    pairs: Sequence[tuple[str, str]] = ()

    def many(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for key, value in self.pairs if key == name))

    def one(self, name: str) -> Any:
        return next(reversed(self.many(name)), None)

    def flag(self, name: str) -> bool:
        return (self.one(name) or "0").lower() not in ("0", "false", "no", "off")

    @property
    def filters(self) -> dict[str, Any]:
        """As a question takes them."""
        return {name: self.one(name) for name in FILTERS} | {
            "where": conditions(self.many("where"))
        }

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
        """None where there is no such page to go to."""
        carried = (*FILTERS, "for") if path in ("/product", "/compare") else FILTERS
        return _spelled(path, [pair for pair in self.pairs if pair[0] in carried], parameters)

    def reviews(self, **parameters: Any) -> str | None:
        return self.page("/reviews", **parameters)

    def quote(self, review_id: str, passage: str, **topic: Any) -> str | None:
        """The `topic` finds the passage again."""
        return self.reviews(review=review_id, **topic)

    def csv(self, command: str, **parameters: Any) -> str | None:
        """All the pages of a list."""
        top = None if command == "aspects" else ANSWER_ROWS
        return self.page(f"/api/{command}", **parameters, top=top, format="csv")


def _spelled(path: str, pairs: Sequence[tuple[str, str]], changes: dict[str, Any]) -> str:
    spelled = [pair for pair in pairs if pair[0] not in changes]
    for name, given in changes.items():
        values = given if isinstance(given, list | tuple) else [given]
        spelled += [(name, "true" if one is True else str(one)) for one in values if one]
    return f"{path}?{urlencode(spelled)}" if spelled else path
