"""How a model's earlier exports were read, so that the next one is read the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Habits:
    chosen: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by role, as the user said
    roles: Mapping[str, str] = field(default_factory=dict)  # by folded column, for all that served
    scales: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by folded column
    questions: Sequence[str] = field(default_factory=list)  # the open ones of surveys, folded
