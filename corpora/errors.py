"""The one exception that means "the input is at fault, and the message says how"."""

from collections.abc import Iterable
from difflib import get_close_matches

from corpora.limits import QUERY_CHARACTERS
from corpora.messages import Message, Parameter

COMPARED_CHARACTERS = 200  # of an unknown name; the search for close ones slows with its length
SHOWN_CHARACTERS = 80  # of it, in the message
MOST_SUGGESTED = 3  # close names
MOST_LISTED = 25  # known names, if none is close


class InputError(ValueError):
    """A mistake that the user can put right. Commands print it without a traceback.

    It takes what a `Message` takes. `message.parameters` has the arguments that it concerns.
    """

    def __init__(self, template: str, /, *values: object) -> None:
        self.message = Message(template, *values)
        super().__init__(str(self.message))


class DamagedRow(InputError):
    """One row is at fault, and the others could be read without it."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that isn't among the known ones, with the closest of them."""
    spelled = {option.casefold(): option for option in known}
    keys = get_close_matches(name[:COMPARED_CHARACTERS].casefold(), spelled, MOST_SUGGESTED)
    close = [spelled[key] for key in keys]
    if close:
        hint = f" Did you mean {' or '.join(map(repr, close))}?"
    elif 0 < len(spelled) <= MOST_LISTED:
        hint = f" Choose from: {', '.join(sorted(spelled.values()))}."
    else:
        hint = ""
    return InputError(f"There is no {kind} {name[:SHOWN_CHARACTERS]!r}.{hint}")


def check_query(text: str) -> str:
    if len(text) > QUERY_CHARACTERS:
        raise InputError(f"A query may have {QUERY_CHARACTERS:,} characters, not {len(text):,}.")
    return text


def missing_extra(extra: str) -> InputError:
    """The error for an absent extra. Each is named after the parameter that needs it."""
    return InputError(
        '{0} needs the {1} extra. In the project\'s folder, run: pip install ".[{1}]"',
        Parameter(extra),
        extra,
    )


def check_top(top: int) -> int:
    if top < 1:
        raise InputError("{} is 1 or more, not {}.", Parameter("top"), top)
    return top
