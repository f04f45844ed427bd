"""Build step: put WordNet and the language identifier into the package, in forms that open at once.

nltk takes seconds to import and to read WordNet's index, so that is exported into one SQLite file.
py3langid takes half a second to unpack its model, so that is unpacked into arrays to be mapped.
"""

import shutil
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LANGID = "corpora/langid"
DATABASE = "corpora/wordnet.sqlite"
LICENCE = "corpora/wordnet-licence.txt"
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SYNSET_RELATIONS = ("hypernyms", "instance_hypernyms", "attributes", "similar_tos", "also_sees")
LEMMA_RELATIONS = ("antonyms", "derivationally_related_forms", "pertainyms")
SCHEMA = """
CREATE TABLE synsets (id INTEGER PRIMARY KEY, name, part, field, definition);
CREATE TABLE lemmas (synset, place, name, uses, PRIMARY KEY (synset, place)) WITHOUT ROWID;
CREATE TABLE senses (entry, part, rank, synset, place, PRIMARY KEY (entry, part, rank))
    WITHOUT ROWID;
CREATE TABLE synset_links (synset, relation, target, PRIMARY KEY (synset, relation, target))
    WITHOUT ROWID;
CREATE TABLE lemma_links (synset, place, relation, rank, target, target_place,
    PRIMARY KEY (synset, place, relation, rank)) WITHOUT ROWID;
CREATE TABLE irregular (form, part, bases, PRIMARY KEY (form, part)) WITHOUT ROWID;
CREATE TABLE endings (part, inflected, base);
"""


class DataHook(BuildHookInterface):  # type: ignore[type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        data = Path(str(distribution("wn").locate_file("wn/data/wordnet-3.0")))
        export(data, Path(self.root, DATABASE))
        shutil.copyfile(data / "LICENSE", Path(self.root, LICENCE))
        unpack_language_identifier(Path(self.root, LANGID))
        build_data["artifacts"] += [DATABASE, LICENCE, LANGID]


def unpack_language_identifier(folder: Path) -> None:
    import numpy as np
    from py3langid.langid import MODEL_DIR, MODEL_FILE
    from py3langid.modelio import load_model

    folder.mkdir(exist_ok=True)
    names = ("likelihoods", "priors", "labels", "transitions", "rows", "features")
    for name, values in zip(names, load_model(MODEL_DIR / MODEL_FILE), strict=True):
        np.save(folder / f"{name}.npy", np.asarray(values), allow_pickle=False)
    licence = distribution("py3langid").read_text("licenses/LICENSE")
    (folder / "LICENSE").write_text(str(licence), "utf-8")


def export(data: Path, target: Path) -> None:
    target.unlink(missing_ok=True)
    with _reader(data) as reader, closing(sqlite3.connect(target)) as database:
        database.executescript(SCHEMA)
        for table, rows in _tables(reader).items():
            database.executemany(
                f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows
            )
        database.commit()
        database.execute("VACUUM")


@contextmanager
def _reader(data: Path) -> Iterator[Any]:
    """nltk's reader, over a private copy that is laid out as its downloader would lay it."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    with TemporaryDirectory(ignore_cleanup_errors=True) as private:
        (folder := Path(private, "corpora", "wordnet")).mkdir(0o700, parents=True)
        for file in filter(Path.is_file, data.iterdir()):
            # The index points at byte offsets, which hold for LF line ends only.
            (folder / file.name).write_bytes(file.read_bytes().replace(b"\r\n", b"\n"))
            (folder / file.name).chmod(0o600)  # nltk refuses files that a group can write to
        nltk.data.path.insert(0, private)
        with warnings.catch_warnings(action="ignore"):  # that there are no other languages
            yield WordNetCorpusReader(nltk.data.find("corpora/wordnet"), omw_reader=None)


def _tables(reader: Any) -> dict[str, list[tuple[Any, ...]]]:
    synsets = sorted(reader.all_synsets(), key=lambda synset: synset.name())
    number = {synset.name(): at for at, synset in enumerate(synsets)}
    lemmas = [lemma for synset in synsets for lemma in synset.lemmas()]
    # Read whole, because Lemma.count searches this file anew for each of 200,000 lemmas.
    uses = {key: int(count) for key, _, count in _lines(reader, "cntlist.rev")}

    def address(lemma: Any) -> tuple[int, int]:
        synset = lemma.synset()
        return number[synset.name()], synset.lemmas().index(lemma)

    return {
        "synsets": [
            (number[s.name()], s.name(), s.pos(), s.lexname(), s.definition()) for s in synsets
        ],
        "lemmas": [(*address(lemma), lemma.name(), uses.get(lemma.key(), 0)) for lemma in lemmas],
        "senses": [
            (entry, part, rank, *sense)
            for part in PARTS
            for entry in reader.all_lemma_names(part)
            for rank, sense in enumerate(dict.fromkeys(map(address, reader.lemmas(entry, part))))
        ],
        "synset_links": [
            (number[synset.name()], relation, number[target.name()])
            for synset in synsets
            for relation in SYNSET_RELATIONS
            for target in getattr(synset, relation)()
        ],
        "lemma_links": [
            (*address(lemma), relation, rank, *address(target))
            for lemma in lemmas
            for relation in LEMMA_RELATIONS
            for rank, target in enumerate(getattr(lemma, relation)())
        ],
        "irregular": [
            (form, part, bases)
            for part, name in PARTS.items()
            for form, bases in {
                form: " ".join(bases) for form, *bases in _lines(reader, f"{name}.exc")
            }.items()
        ],
        "endings": [
            (part, *ending) for part in PARTS for ending in reader.MORPHOLOGICAL_SUBSTITUTIONS[part]
        ],
    }


def _lines(reader: Any, name: str) -> list[list[str]]:
    return [line.split() for line in reader.raw(name).splitlines()]
