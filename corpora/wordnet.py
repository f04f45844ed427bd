"""WordNet 3.0 from the zip inside this package, through nltk's reader."""

import shutil
import sys
import tempfile
import threading
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_ARCHIVE = Path(__file__).with_name("wordnet.zip")
_LOCK = threading.RLock()

# nltk takes 1.5 s to import SciPy and scikit-learn, which its reader never uses. A program that
# needs nothing else of nltk, as the command line doesn't, can set this to go without them.
lean_import = False


@contextmanager
def wordnet() -> Iterator[Any]:
    """The reader, for one thread at a time: even a synset's methods move its file pointers."""
    with _LOCK:
        yield _reader()


@cache
def single_words(initial: str) -> list[str]:
    """WordNet's one-word entries that begin with this letter."""
    with wordnet() as reader:
        return sorted(reader._lemma_pos_offset_map.starting(initial))


class _Index(dict[str, dict[str, list[int]]]):
    """Parses an index line when it is asked for. nltk would parse all 155,000 at the start."""

    def __init__(self, lines: dict[str, list[str]]) -> None:
        self.lines = lines

    def __contains__(self, lemma: object) -> bool:
        return bool(self[str(lemma)])

    def __missing__(self, lemma: str) -> dict[str, list[int]]:
        entry = {}
        for part, lines in self.lines.items():
            at = bisect_left(lines, f"{lemma} ")
            if at < len(lines) and (fields := lines[at].split())[0] == lemma:
                entry[part] = [int(offset) for offset in fields[-int(fields[2]) :]]
        if "a" in entry:
            entry["s"] = entry["a"]  # satellites share the adjectives' index
        if entry:
            self[lemma] = entry
        return entry

    def starting(self, initial: str) -> set[str]:
        return {
            word
            for lines in self.lines.values()
            for line in lines[bisect_left(lines, initial) : bisect_left(lines, initial + "~")]
            if (word := line.partition(" ")[0]).isalpha()
        }


@cache
def _reader() -> Any:
    alone = lean_import and threading.active_count() == 1
    hidden = [name for name in ("scipy", "sklearn") if alone and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import nltk
        from nltk.corpus.reader.wordnet import WordNetCorpusReader
    finally:
        for name in hidden:
            del sys.modules[name]

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need the map, and it would look for a download."""

        def _scan_satellites(self) -> None:
            """Only the eager index needs them."""

        def _load_lemma_pos_offset_map(self) -> None:
            lines = {}
            for part, name in self._FILEMAP.items():
                with self.open(f"index.{name}") as file:
                    lines[part] = [line for line in file.read().splitlines() if line[0] != " "]
            self._lemma_pos_offset_map = _Index(lines)

    # nltk refuses hard-linked and group-writable files, which uv and some umasks make.
    with tempfile.TemporaryDirectory() as private, warnings.catch_warnings(action="ignore"):
        copy = Path(shutil.copyfile(_ARCHIVE, Path(private, _ARCHIVE.name)))
        copy.chmod(0o600)
        nltk.data.path.append(private)
        reader = Reader(nltk.data.ZipFilePathPointer(str(copy)), omw_reader=None)
        # A first look-up in each file reads it into memory, after which the copy can go.
        for part in "nvar":
            reader.lemmas("well", part)[0].count()
        nltk.data.path.remove(private)
    return reader
