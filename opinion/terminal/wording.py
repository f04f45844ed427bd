"""The library's messages in a terminal's terms: parameters as flags, and calls as commands."""

import shlex
from collections.abc import Mapping

from corpora.messages import Command, Message, Parameter
from corpora.output import printable

# Any other parameter's flag is its name, with dashes. An argument has no flag.
FLAGS = {"columns": "--column", "needs": "--for", "start": "--from", "reviews": "", "theme": ""}


def worded(message: Message | str) -> str:
    """One line, safe to print whatever the users' text in it holds."""
    return printable(message.worded(spell) if isinstance(message, Message) else message)


def spell(named: Parameter | Command) -> str:
    if isinstance(named, Command):
        words = ["opinion", named.name.replace("_", "-"), *map(spell, named.parameters)]
        return f"`{' '.join(words)}`"
    flag = FLAGS.get(named.name, "--" + named.name.replace("_", "-"))
    if named.value is None or named.value is True:
        return flag
    if named.value is False:
        return flag.replace("--", "--no-")
    if isinstance(named.value, Mapping):
        return " ".join(f"{flag} {shlex.quote(f'{k}={v}')}" for k, v in named.value.items())
    return f"{flag} {shlex.quote(str(named.value))}".lstrip()
