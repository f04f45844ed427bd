"""The library's messages in the web's terms: as an address spells them, or as a page does."""

from collections.abc import Mapping

from corpora.messages import Command, Parameter

# Any other parameter has the name that it has in Python.
NAMES = {"needs": "for", "start": "from", "products": "product", "ids": "review"}
_LABELS = {
    "needs": "the box at the top",
    "since": "“From”",
    "until": "“To”",
    "category": "the category",
    "where": "that filter",
    "rising": "Finding what rises",
}


def in_api(named: Parameter | Command) -> str:
    if isinstance(named, Command):
        query = "&".join(in_api(one).strip("`") for one in named.parameters)
        is_served = named.name == "aspects"
        return (
            f"`/api/aspects?{query}`" if is_served else f"`opinion {named.name.replace('_', '-')}`"
        )
    if isinstance(named.value, Mapping):  # of training, which no address can ask for
        return f"a {' and '.join(named.value)} column"
    name, value = NAMES.get(named.name, named.name), "true" if named.value is True else named.value
    return f"`{name}`" if value is None else f"`{name}={value}`"


def on_page(named: Parameter | Command) -> str:
    if named.name == "aspects":
        return "This page"
    return _LABELS.get(named.name) or in_api(named).replace("`", "")
