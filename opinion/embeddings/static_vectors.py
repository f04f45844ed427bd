"""Pretrained vectors for any English word, from the data files of the `wordllama` package.

The package itself is never imported: that would change the root logger and try a download.
"""

from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from importlib.metadata import distribution
from itertools import chain
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from corpora.language import Language
from opinion.arrays import Array, row_sums, unit

_WEIGHTS = "wordllama/weights/l2_supercat_256.safetensors"
_TOKENIZER = "wordllama/tokenizers/l2_supercat_tokenizer_config.json"
DIMENSIONS = 256
SHARED_TOKEN = 0.3  # of the cosine of two words that merely share a token, as "pet" and "duvets" do
ROOT = 5  # letters at a word's start, which stand for its stem; fewer would join unrelated words


class StaticSpace:
    """Unit vectors for some words. Each is the sum of the vectors of the word's tokens."""

    def __init__(self, words: Sequence[str]) -> None:
        tokenizer, table = _load()
        found = [one.ids for one in tokenizer.encode_batch(list(words), add_special_tokens=False)]
        sizes = np.fromiter(map(len, found), int, len(found))
        self._starts = sizes.cumsum() - sizes
        self._tokens = np.fromiter(chain.from_iterable(found), int)
        # The table has half precision, which is slow to add.
        distinct, token = np.unique(self._tokens, return_inverse=True)
        self.vectors = unit(row_sums(table[distinct].astype(np.float32), token, sizes))

    def cosines(self, word: str) -> Array:
        asked = StaticSpace([word])
        sharing = np.logical_or.reduceat(np.isin(self._tokens, asked._tokens), self._starts)
        return self.vectors @ asked.vectors[0] * np.where(sharing, SHARED_TOKEN, 1)


class SpellingSpace:
    """For other languages, in which the tokens would make "ruido" like "marido".

    Each word has a vector from its hash, and one more for its root, or for each of its characters.
    """

    def __init__(self, words: Sequence[str], unspaced: bool) -> None:
        parts = [[word, *(word if unspaced else [word[:ROOT]])] for word in words]
        sums = [np.sum([_random_vector(part) for part in own], axis=0) for own in parts]
        self.vectors = unit(np.array(sums, np.float32).reshape(len(words), DIMENSIONS))


def space_of(words: Sequence[str], language: Language) -> StaticSpace | SpellingSpace:
    """`words.similarity` and `evidence.quotes` use `StaticSpace` directly."""
    if language.resources.vectors:
        return StaticSpace(words)
    return SpellingSpace(words, language.spelling.unspaced)


def _random_vector(text: str) -> Array:
    bits = blake2b(text.encode(), digest_size=DIMENSIONS // 8).digest()
    return np.unpackbits(np.frombuffer(bits, np.uint8)) - 0.5


def summed(word: str) -> Array:
    """The sum of its tokens' vectors, at their own length."""
    tokenizer, table = _load()
    return table[tokenizer.encode(word, add_special_tokens=False).ids].sum(axis=0, dtype=np.float32)


def is_whole(word: str) -> bool:
    """Whether a word is one token. One in pieces is known far less well."""
    return len(_load()[0].encode(word, add_special_tokens=False).ids) == 1


@cache
def _load() -> tuple[Any, Array]:
    package = distribution("wordllama")
    tokenizer = Tokenizer.from_file(str(package.locate_file(_TOKENIZER)))
    return tokenizer.compile(), load_file(str(package.locate_file(_WEIGHTS)))["embedding.weight"]
