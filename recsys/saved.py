"""Which recommender a folder holds."""

from importlib import import_module

from corpora.errors import InputError
from corpora.messages import Parameter
from corpora.reading.locations import StrPath
from opinion.storage.model_folder import kind_of
from recsys.base import Recommender
from recsys.stored import storage

# By command. Each is imported only when it is needed.
_CLASSES = {
    "recommend": "Items",
    "cities": "Cities",
    "venues": "Venues",
    "orders": "Orders",
    "ads": "Ads",
}


def class_in(folder: StrPath) -> type[Recommender] | None:
    names = {storage.kind(command).name: name for command, name in _CLASSES.items()}
    name = names.get(str(kind_of(folder)))
    return None if name is None else getattr(import_module("recsys"), name)


def load(folder: StrPath) -> Recommender:
    """Whichever recommender was saved there."""
    if (kind := class_in(folder)) is None:
        raise InputError("{} holds no recommender. Make one with {}.", folder, Parameter("save"))
    return kind.load(folder)
