"""What the user chooses about a model. It is saved with the model."""

from dataclasses import dataclass
from typing import Literal

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.tuning import Tuning

MethodName = Literal["default", "classic"]

_DEFAULT_METHOD_ONLY = ("use_stars", "positive", "negative", "semantic")


@dataclass(frozen=True)
class Settings:
    language_chosen: bool = False  # if so, reviews in any other are not read
    positive: tuple[str, ...] = ()  # the user's own words of praise
    negative: tuple[str, ...] = ()  # and of complaint
    aspects: tuple[str, ...] = ()
    method: MethodName = "default"
    use_stars: bool = False
    semantic: bool = False  # a multilingual model links the languages' words and themes
    seed: int = 0  # of the random numbers
    tuning: Tuning = Tuning()

    def __post_init__(self) -> None:
        if self.method == "classic" and any(getattr(self, name) for name in _DEFAULT_METHOD_ONLY):
            classic = Parameter("method", "classic")
            raise InputError(
                "{} takes no {}, {}, {} or {}.", classic, *map(Parameter, _DEFAULT_METHOD_ONLY)
            )
        if not 0 <= self.seed < 2**32:
            raise InputError("{} is a whole number from 0 to 4294967295.", Parameter("seed"))
