"""What the library tells its caller, as data. Each view spells the parameters in its own way."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Parameter:
    """An argument by its Python name, perhaps with a value to suggest."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


@dataclass(frozen=True)
class Command:
    """A call that the user could make next."""

    name: str
    parameters: tuple[Parameter, ...] = ()

    def __str__(self) -> str:
        return f"`{self.name}({', '.join(str(p).strip('`') for p in self.parameters)})`"


Spelling = Callable[[Parameter | Command], str]


def column_for(role: str, name: str = "NAME") -> Parameter:
    """The argument that names a role's column or, with an empty name, leaves the role out."""
    return Parameter("columns", {role: name})


class Message:
    """A `str.format` template and its values. A template without values stands as it is.

    Users' text belongs among the values, where its braces mean nothing.
    """

    def __init__(self, template: str, /, *values: object, **facts: object) -> None:
        self.template = template
        self.values = values
        self.facts = facts

    def __str__(self) -> str:
        return self.worded(str)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    @property
    def parameters(self) -> list[Parameter]:
        """The arguments that the message speaks of, in order."""
        found: list[Parameter] = []
        for value in (*self.values, *self.facts.values()):
            if isinstance(value, Message | Command):
                found += value.parameters
            elif isinstance(value, Parameter):
                found.append(value)
        return found

    def worded(self, spell: Spelling) -> str:
        def word(value: object) -> object:
            if isinstance(value, Parameter | Command):
                return spell(value)
            if isinstance(value, Message):
                return value.worded(spell)
            return ", ".join(map(str, value)) if isinstance(value, list) else value

        if not self.values and not self.facts:
            return self.template
        facts = {name: word(value) for name, value in self.facts.items()}
        return self.template.format(*map(word, self.values), **facts)


class Notice(Message):
    """What was understood or done. Programs go by its `kind` and `facts`, not by its words."""

    level = logging.INFO

    def __init__(self, kind: str, template: str, /, *values: object, **facts: Any) -> None:
        super().__init__(template, *values, **facts)
        self.kind = kind

    def log(self, logger: logging.Logger) -> None:
        """The record's `msg` is the notice itself, so that a handler can word it."""
        logger.log(self.level, self)


class Caution(Notice):
    """A notice that something was left out or is in doubt."""

    level = logging.WARNING


Notify = Callable[[Notice], None]


def some_of(names: Sequence[str], shown: int) -> str:
    """The first few, and how many more there are."""
    return ", ".join(names[:shown]) + and_more(len(names), shown)


def and_more(count: int, shown: int) -> str:
    """What follows a list that was cut short, or nothing."""
    return f" and {count - shown:,} more" if count > shown else ""
