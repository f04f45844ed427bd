"""A request as it was understood, with the request that each ✕ on it leads to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

from more_itertools import map_reduce

from corpora.messages import Notice
from opinion.needs.phrases import APART
from opinion.text.names import inflections
from opinion.web.site import View


def understood(notices: Sequence[Notice]) -> list[View]:
    """A view of each need. Their names, joined by commas, are a request for the same needs."""
    counted = {str(one.facts["need"]): one.facts for one in notices if one.kind == "counted"}
    silent = [cast(list[str], one.facts["needs"]) for one in notices if one.kind == "not_mentioned"]
    names = dict.fromkeys([*counted, *(name for own in silent for name in own)])

    places = [str(one.facts["request"]) for one in notices if one.kind == "place"]
    # To strike one of these would drop its whole need.
    own = {form for name in names for word in name.lower().split() for form in inflections(word)}

    def placed(needs: str) -> str:
        return "; ".join(filter(None, (needs, *places)))

    def changed(name: str, new: str | None) -> str:
        return placed(", ".join(filter(None, (new if one == name else one for one in names))))

    found = []
    for name in names:
        facts = counted.get(name, {"reviews": 0, "avoided": False, "wordings": {}})
        words = [
            {
                "shown": shown,
                "struck": None if struck in own else struck,
                "without": changed(name, f"{name} -{struck}"),
            }
            for shown, struck in _strikable(cast(dict[str, int], facts["wordings"]))
        ]
        links = {"alone": placed(name), "without": changed(name, None)}
        found.append(facts | links | {"need": name, "words": words})
    return found


def _strikable(wordings: Mapping[str, int]) -> list[tuple[str, str | None]]:
    """Each wording with its plurals, and the word that would strike it from the need.

    That is its rarest word, or None if every other wording has that word too.
    """
    words = {one: one.replace(APART, " ").split() for one in wordings}
    known = {word for own in words.values() for word in own}
    singular = {word: min(filter(known.__contains__, inflections(word)), key=len) for word in known}
    alike = map_reduce(wordings, lambda one: tuple(singular[word] for word in words[one]))
    uses = Counter[str]()
    for phrase, own in alike.items():
        uses.update(dict.fromkeys(phrase, sum(wordings[one] for one in own)))
    rarest = {phrase: min(phrase, key=uses.__getitem__) for phrase in alike}
    return [
        (", ".join(own), None if all(rarest[phrase] in one for one in alike) else rarest[phrase])
        for phrase, own in alike.items()
    ]
