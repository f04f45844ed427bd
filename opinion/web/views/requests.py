"""A request as it was understood, with the request that each ✕ on it leads to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

from more_itertools import map_reduce

from corpora.messages import Notice
from opinion.needs.phrases import APART
from opinion.text.names import stem
from opinion.web.site import View


def understood(notices: Sequence[Notice]) -> list[View]:
    """For each need. A need's name asks for just that need, so the names make a request again."""
    counted = {str(one.facts["need"]): one.facts for one in notices if one.kind == "counted"}
    silent = [cast(list[str], one.facts["needs"]) for one in notices if one.kind == "not_mentioned"]
    names = dict.fromkeys([*counted, *(name for own in silent for name in own)])

    def changed(name: str, new: str | None) -> str:
        return ", ".join(filter(None, (new if one == name else one for one in names)))

    found = []
    for name in names:
        facts = counted.get(name, {"reviews": 0, "avoided": False, "wordings": {}})
        words = [
            {"shown": shown, "struck": struck, "without": changed(name, f"{name} -{struck}")}
            for shown, struck in _strikable(cast(dict[str, int], facts["wordings"]))
        ]
        found.append(facts | {"need": name, "without": changed(name, None), "words": words})
    return found


def _strikable(wordings: Mapping[str, int]) -> list[tuple[str, str | None]]:
    """Each wording with its plurals, and its rarest word. None, if all the others have that too."""
    words = {one: one.replace(APART, " ").split() for one in wordings}
    alike = map_reduce(wordings, lambda one: tuple(map(stem, words[one])))
    uses, having = Counter[str](), Counter(word for stems in alike for word in set(stems))
    for stems, own in alike.items():
        uses.update(dict.fromkeys(stems, sum(map(wordings.__getitem__, own))))
    found = []
    for own in alike.values():
        rarest = min(words[own[0]], key=lambda word: uses[stem(word)])
        found.append((", ".join(own), rarest if having[stem(rarest)] < len(alike) else None))
    return found
