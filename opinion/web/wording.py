"""The library's messages in the web's terms: as an address spells them, or as a page does."""

from collections.abc import Mapping

from corpora.messages import Command, Message, Notice, Parameter

# Any other parameter has the name that it has in Python.
NAMES = {"needs": "for", "start": "from", "products": "product", "ids": "review"}
# On a page, a parameter is the control that sets it. Any other is called by its words.
_CONTROLS = {
    "needs": "the box at the top",
    "about": "the need",
    "since": "“From”",
    "until": "“To”",
    "category": "“Category”",
    "city": "“City”",
    "where": "the condition",
    "rising": "“Rising”",
    "by": "the grouping",
    "sort": "the order",
    "side": "the side",
    "intent": "the intent",
    "top": "a shorter list",
    "check": "more checked reviews",
    "method": "the method",
}
_COMMANDS = {"aspects": "This page", "edit_theme": "Restoring it"}
# By kind, the notices whose advice is for a parameter that no page has.
_REWORDED = {"too_few_reviews": "No such product has a scored review that passes the filters."}


def in_api(named: Parameter | Command) -> str:
    if isinstance(named, Command):
        if named.name != "aspects":
            return f"`opinion {named.name.replace('_', '-')}`"
        query = "&".join(in_api(one).strip("`") for one in named.parameters)
        return f"`/api/aspects?{query}`"
    if isinstance(named.value, Mapping):  # of training, which no address can ask for
        return f"a {' and '.join(named.value)} column"
    name = NAMES.get(named.name, named.name)
    value = "true" if named.value is True else named.value
    return f"`{name}`" if value is None else f"`{name}={value}`"


def on_page(named: Parameter | Command) -> str:
    if isinstance(named, Command):
        return _COMMANDS.get(named.name) or f"“opinion {named.name.replace('_', '-')}”"
    if isinstance(named.value, Mapping):
        return in_api(named)
    control = _CONTROLS.get(named.name) or named.name.replace("_", " ")
    if not isinstance(named.value, str):
        return control
    return named.value if named.name == "since" else f"{control} “{named.value}”"


def for_page(message: Message) -> str:
    reworded = _REWORDED.get(message.kind) if isinstance(message, Notice) else None
    text = reworded or message.worded(on_page)
    return text[:1].upper() + text[1:] if message.template.startswith("{}") else text
