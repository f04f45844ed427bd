"""What `model.json` says in the current format."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from corpora.schemas.habits import Habits
from opinion.settings import Settings
from opinion.storage.model_folder import Files
from opinion.tuning import Tuning


@dataclass(frozen=True)
class LanguageEntry:
    """One language's share of the model. Word numbers mean something only within a language."""

    name: str
    prefix: str  # of its files, and of its words among the mentions; the main language has none
    categories: list[str]  # those with polarities of their own
    foreign: str  # words that mark a review as another language's, between spaces
    aspects: dict[str, Any]
    share: float = 1.0  # of the training sample; 0 for a language that has only its lexicon
    encoder: str = ""  # the sentence encoder that taught its classifiers, if any did
    tickets: bool = False  # whether its texts were read as tickets


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    languages: list[LanguageEntry]
    files: Files
    parts: int = 0  # how many parts the reviews are stored in
    kept: list[str] = field(default_factory=list)  # the exports' columns that are stored
    trained: dict[str, int] = field(default_factory=dict)  # counts of reviews and words
    added: dict[str, int] = field(default_factory=dict)  # the same, for all updates since
    habits: Habits = Habits()
    unchecked: int = 0  # reviews that came after a check, and that it would have drawn
    measure: str = "stars"  # what the ratings are: "stars", "nps" or "csat"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        settings: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in saved["settings"].items()
        }
        settings["tuning"] = Tuning(**settings["tuning"])
        known = {one.name: saved[one.name] for one in fields(cls) if one.name in saved}
        known["settings"] = Settings(**settings)
        known["languages"] = [LanguageEntry(**entry) for entry in saved["languages"]]
        known["habits"] = Habits(**saved.get("habits", {}))
        return cls(**known)
