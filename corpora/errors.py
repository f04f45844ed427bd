"""The one exception that means "the input is at fault, and the message says how"."""

from collections.abc import Iterable
from difflib import get_close_matches

from corpora.limits import QUERY_CHARACTERS


class InputError(ValueError):
    """A mistake that the user can put right. Commands print it without a traceback."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that isn't among the known ones, with the closest of them."""
    spelled = {option.casefold(): option for option in known}
    close = [spelled[key] for key in get_close_matches(name[:200].casefold(), spelled, n=3)]
    if close:
        hint = f" Did you mean {' or '.join(map(repr, close))}?"
    elif 0 < len(spelled) <= 25:
        hint = f" Choose from: {', '.join(sorted(spelled.values()))}."
    else:
        hint = ""
    return InputError(f"There is no {kind} {name[:80]!r}.{hint}")


def check_query(text: str) -> str:
    if len(text) > QUERY_CHARACTERS:
        raise InputError(f"A query may have {QUERY_CHARACTERS:,} characters, not {len(text):,}.")
    return text


def missing_extra(option: str, extra: str) -> InputError:
    return InputError(
        f'{option} needs the {extra} extra. In the project\'s folder, run: pip install ".[{extra}]"'
    )


def check_top(top: int) -> int:
    if top < 1:
        raise InputError(f"--top is 1 or more, not {top}.")
    return top
