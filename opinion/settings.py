"""What the user chooses about a model. It is saved with the model."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from corpora.errors import InputError
from corpora.language import Language, load_language
from corpora.messages import Parameter
from opinion.text.tokens import split_words

Method = Literal["default", "classic"]

_SIDES = Parameter("positive"), Parameter("negative")


@dataclass(frozen=True)
class Settings:
    language: Language = field(default_factory=lambda: load_language("en"))
    language_chosen: bool = False  # if so, train on whatever share of the reviews is readable
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    method: Method = "default"
    use_stars: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in ("default", "classic"):
            raise InputError(f"The method is default or classic, not {self.method!r}.")
        if self.method == "classic" and (self.use_stars or self.positive or self.negative):
            raise InputError(
                "{} takes no {}, {} or {}.",
                Parameter("method", "classic"),
                *map(Parameter, ("use_stars", "positive", "negative")),
            )
        if not 0 <= self.seed < 2**32:
            raise InputError("{} is a whole number from 0 to 4294967295.", Parameter("seed"))
        if both := set(map(self._word, self.positive)) & set(map(self._word, self.negative)):
            raise InputError("{!r} is in both {} and {}.", min(both), *_SIDES)

    @property
    def own_words(self) -> dict[str, int]:
        """The user's words as the tokeniser spells them, with their signs."""
        sides = ((self.positive, 1), (self.negative, -1))
        return {self._word(entry): sign for entries, sign in sides for entry in entries}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        lists = {name: tuple(saved[name]) for name in ("positive", "negative", "aspects")}
        fields: dict[str, Any] = {**saved, **lists, "language": Language(**saved["language"])}
        return cls(**fields)

    def _word(self, entry: str) -> str:
        found = split_words(entry, self.language)
        if len(found) != 1:
            raise InputError(
                "{} and {} take single words between commas, not {!r}.", *_SIDES, entry
            )
        return found[0]
