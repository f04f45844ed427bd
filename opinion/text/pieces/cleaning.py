"""Cleaning: markup out, and each piece of text between spaces into plain words and marks."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from unidecode import unidecode

from corpora.language import Language
from opinion.arrays import Array, expand
from opinion.text.pieces import mending, redactions, translations, word_breaks

NUMBER = "#"
DIGITS = frozenset(map(str, range(11)))  # numbers until phrases such as "5 stars" have been found
STOP, PAUSE = ".", ","
_NUMBERED_FIRST = (STOP, PAUSE)  # in every vocabulary
REMEMBERED_PIECES = 200_000  # about 40 MB; rarer ones seldom come again
SHORTEST_NEGATED = 2  # letters before a negating suffix, so that a stem is left
LINE_BREAK = ".\x1e"  # a piece that cleans to a full stop, and can still be told from one

# Bounded, so that Python's backtracking engine takes linear time on them, as Arrow's does.
_BREAK = r"(?i)(?:<|&lt;)/?(?:br|p|div|li|ul|ol|h[1-6])(?:[ /][^<>&]{0,200})?(?:>|&gt;)"
_MARKUP = r"</?[a-zA-Z][a-zA-Z0-9]{0,9}(?: [^<>]{0,20}=[^<>]{0,400})? ?/?>|\[/?[a-zA-Z1-6]{1,7}\]"
_ENTITY = re.compile(r"&(?:amp;){0,3}(#?\w{1,10};)")  # some exports escape twice
_TOKEN = re.compile(r"[a-z]+(?:'t\b)?|\d+(?:[.,:]\d+)*|[.!?]+|[,;:()]|--+|^-$")
# The same in any script. Devanagari, Thai and others write vowels as marks, which `\w` lacks.
_ANY_TOKEN = re.compile(
    r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0981-\u0eff])+|\d+(?:[.,:]\d+)*|[.!?]+|[,;:()]|--+|^-$"
)
_FOREIGN_MARK = re.compile(
    "[\xa1-\xbf\u060c\u061b\u061f\u06d4\u0964\u2010-\u2027\u3001\u3002\u0660-\u0669]"
)
SYMBOL = "[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
_SYMBOL = re.compile(f"({SYMBOL})")
_EMOTICON = re.compile(r"(?<![\d(])[:;=]-?(?:(\)+|d$)|\(+(?!\w))")
# What may be an entity, an emoticon, a rating, an address or a damaged apostrophe.
_UNUSUAL = re.compile(r"[^ -~]|[&`<^@]|a\+|[:;=]-?[()d]|\d/|[?,;][a-z]\b|^(?:https?:|www\.)")
_LONGEST_MENDED = 999  # characters; a longer piece is no word, and mending it would be slow
_MARKS = dict.fromkeys(".!?", STOP) | dict.fromkeys(",;:()-", PAUSE)
_MARKS |= dict.fromkeys("0123456789", NUMBER)


class Pieces(NamedTuple):
    """What stands between white space in some texts. A line break or a paragraph tag is one too."""

    spellings: pa.Array  # few are repeated
    spelling: Array  # by piece, its place among those
    bounds: Array  # where each text's pieces start, and where the last one's end


def split_pieces(texts: pa.Array, language: Language) -> Pieces:
    twice = pc.match_substring_regex(texts, translations.SIGN)  # far quicker than a plain search
    if not language.verbatim and pc.any(twice).as_py():
        once = pa.array(map(translations.once, texts.filter(twice).to_pylist()), texts.type)
        texts = pc.replace_with_mask(texts, twice, once)
    marked = _may_have_markup(texts)
    plain = pc.replace_substring_regex(texts.filter(marked), _BREAK, "\n")
    plain = pc.replace_substring_regex(plain, _MARKUP, " ")
    if language.skips_masks:
        plain = pc.replace_substring_regex(plain, redactions.MASK, " ")
    texts = pc.replace_with_mask(texts, marked, plain)
    if language.spelling.unspaced:
        spaced = (word_breaks.spaced(text, language)[0] for text in texts.to_pylist())
        texts = pa.array(spaced, texts.type)
    return _split_lines(texts)


def locate_pieces(texts: Sequence[str], language: Language) -> tuple[Pieces, Array]:
    """`split_pieces`, and each piece's start and end in its text."""
    plain = _blanked(texts, language)
    added: list[Array] = []  # by text, where a space was put between two words
    for at, text in enumerate(plain if language.spelling.unspaced else ()):
        plain[at], spaces = word_breaks.spaced(text, language)
        added.append(spaces)

    # All the texts are searched as one, in which each has its origin.
    spans = _spans(" ".join(plain))
    origins = np.cumsum([0, *(len(text) + 1 for text in plain)])
    origin = np.repeat(origins[:-1], np.diff(spans[0].searchsorted(origins)))
    if added:
        spaces = np.concatenate([own + start for own, start in zip(added, origins, strict=False)])
        spans -= spaces.searchsorted(spans)
        origin -= spaces.searchsorted(origin)

    return _split_lines(pa.array(plain, pa.large_string())), (spans - origin).T


def readable(text: str) -> str:
    """A text as its reader saw it: with line breaks for their tags, and "&" for "&amp;"."""
    return _ENTITY.sub(
        lambda found: html.unescape(f"&{found[1]}"), re.sub(_BREAK, "\n", text, flags=re.ASCII)
    )


def wordings(texts: Iterable[str]) -> list[str]:
    """As `readable` gives them, but without masks: for a name, or for an encoder to read."""
    return _without_masks([readable(text) for text in texts])


class RawTokens(dict[str, tuple[str, ...]]):
    """By piece, found when first asked for. They are kept, since batches share most pieces."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def __missing__(self, piece: str) -> tuple[str, ...]:
        if len(self) >= REMEMBERED_PIECES:
            self.clear()
        found = _raw(piece, self.language) if _UNUSUAL.search(piece) else _TOKEN.findall(piece)
        if len(piece) < _LONGEST_MENDED:
            self[piece] = tuple(found)
        return tuple(found)


def clean_all(pieces: pa.Array, raw_tokens: RawTokens) -> tuple[pa.Array, Array, Array]:
    """A vocabulary that starts with the two marks, all tokens in it, and each piece's count.

    It gives what `clean` would, but Python sees only the unusual pieces, and each raw token once.
    """
    language = raw_tokens.language
    raw, tokens, sizes = _all_raw(pc.replace_substring(pieces, "’", "'"), raw_tokens)
    contracted = pc.is_in(raw, pa.array(list(language.contractions), raw.type))
    changed = pc.or_(contracted, pc.match_substring_regex(raw, mending.STRETCHED))
    same = _numpy(pc.and_not(pc.ascii_is_alpha(raw), changed)) & (not language.spelling.forms)
    spelled = [_spelled(token, language) for token in raw.filter(~same).to_pylist()]
    vocabulary, numbers, counts = _numbered(raw.filter(same), same, spelled)
    final, _, firsts = expand(tokens, numbers, counts)
    return vocabulary, final, np.diff(firsts[np.append(0, sizes.cumsum())])


def clean(piece: str, language: Language) -> list[str]:
    """The tokens in one lower-case piece."""
    return [token for raw in _raw(piece, language) for token in _spelled(raw, language)]


def _all_raw(pieces: pa.Array, raw_tokens: RawTokens) -> tuple[pa.Array, Array, Array]:
    # Most pieces are a word and perhaps a mark, which Arrow can part.
    bare = pc.ascii_rtrim(pieces, ".!?,")
    simple = _numpy(pc.ascii_is_alpha(bare))
    found = list(map(raw_tokens.__getitem__, pieces.filter(~simple).to_pylist()))
    raw, tokens, sizes = _numbered(bare.filter(simple), simple, found)

    word_length = pc.binary_length(bare).to_numpy()
    has_mark = simple & (pc.binary_length(pieces).to_numpy() > word_length)
    only_commas = pc.binary_length(pc.ascii_rtrim(pieces, ",")).to_numpy() == word_length
    mark = np.where(only_commas, _NUMBERED_FIRST.index(PAUSE), _NUMBERED_FIRST.index(STOP))
    tokens = np.insert(tokens, sizes.cumsum()[has_mark], mark[has_mark])
    return raw, tokens, sizes + has_mark


def _numbered(
    singles: pa.Array, single: Array, lists: Sequence[Sequence[str]]
) -> tuple[pa.Array, Array, Array]:
    """Rows that are one of the `singles` or one of the `lists`: a vocabulary, tokens and sizes."""
    marks, rest = (
        pa.array(own, singles.type) for own in (_NUMBERED_FIRST, list(chain.from_iterable(lists)))
    )
    encoded = pc.dictionary_encode(pa.concat_arrays([marks, singles, rest]))
    number, sizes = encoded.indices.to_numpy()[len(marks) :], np.ones(len(single), np.int32)
    sizes[~single] = np.fromiter(map(len, lists), np.int32, len(lists))
    tokens, alone = np.empty(len(number), np.int32), np.repeat(single, sizes)
    tokens[alone], tokens[~alone] = number[: len(singles)], number[len(singles) :]
    return encoded.dictionary, tokens, sizes


def _raw(piece: str, language: Language) -> list[str]:
    """A piece's words, numbers, marks and symbols, as they are written."""
    if piece.rstrip(".,!").isalpha() and language.spelling.folding != "ascii":
        return _split(piece, language)
    rating: list[str] = []
    if len(piece) < _LONGEST_MENDED:
        piece = html.unescape(piece)
        if not language.verbatim:
            piece, rating = mending.ratings(mending.mend(piece, language))
        piece = unicodedata.normalize("NFC", piece)
    piece = _EMOTICON.sub(lambda face: "🙂" if face[1] else "🙁", piece)
    # unidecode deletes emoji, so they are set aside first.
    parts = _SYMBOL.split(piece.replace("`", "'").replace("´", "'"))
    return rating + [
        token
        for position, part in enumerate(parts)
        for token in ([part] if position % 2 else _split(part, language))
    ]


def _split(text: str, language: Language) -> list[str]:
    if language.spelling.folding != "ascii":
        text = _FOREIGN_MARK.sub(lambda mark: unidecode(mark[0]) * (mark[0] not in "¡¿"), text)
    text = language.spelling.fold(text)
    if text.startswith(("http://", "https://", "www.")) or ("@" in text[1:] and "." in text):
        return []
    return (_TOKEN if text.isascii() else _ANY_TOKEN).findall(text)


def _spelled(raw: str, language: Language) -> list[str]:
    """The tokens that a raw one stands for: "don't" is two, and "Betten" is "Bett"."""
    if raw in DIGITS or raw[0] in _MARKS:
        return [raw if raw in DIGITS else _MARKS[raw[0]]]
    word = raw.replace("'", "")
    word = word if language.verbatim else mending.unstretched(word, language)
    found = language.contractions.get(word, word).split()
    if language.negating_suffixes:
        found = [part for one in found for part in _without_negation(one, language)]
    return list(map(language.spelling.usual, found))


def _numpy(flags: pa.Array) -> Array:
    return flags.to_numpy(zero_copy_only=False)


def _may_have_markup(texts: pa.Array) -> Array:
    """Few texts have a tag or a mask, and finding those is far quicker than a regex over all."""
    letters, offsets = _buffers(texts)
    brackets = np.flatnonzero((letters == ord("<")) | (letters == ord("[")))
    signs = np.append(brackets, redactions.signs(letters))
    marked = np.array(pc.match_substring_regex(texts, "&[lL][tT];"), bool)
    marked[offsets.searchsorted(signs, "right") - 1] = True
    return marked


def _blanked(texts: Sequence[str], language: Language) -> list[str]:
    """With white space for all that is not read, so that the rest stays where it was."""
    plain = [
        text if language.verbatim or translations.SIGN not in text else translations.once(text)
        for text in texts
    ]
    marked = np.flatnonzero(_may_have_markup(pa.array(plain, pa.large_string()))).tolist()
    changed = [_without_markup(plain[at]) for at in marked]
    changed = _without_masks(changed) if language.skips_masks else changed
    for at, text in zip(marked, changed, strict=True):
        plain[at] = text
    return plain


def _spans(text: str) -> Array:
    """Two rows: where each piece of a text starts, and where it ends. A line break is a piece."""
    letters = np.frombuffer(f" {text} ".encode("utf-32-le"), np.uint32)
    line_break = letters[1:-1] == ord("\n")
    space = _is_space(letters)
    inside = ~space[1:-1]
    starts = np.flatnonzero((inside & space[:-2]) | line_break)
    ends = np.flatnonzero((inside & space[2:]) | line_break) + 1
    return np.stack([starts, ends])


def _without_markup(text: str) -> str:
    """One text with white space for its markup, so that all else stays where it was."""
    text = re.sub(_BREAK, lambda found: "\n".ljust(len(found[0])), text, flags=re.ASCII)
    return re.sub(_MARKUP, lambda found: " " * len(found[0]), text)


def _without_masks(texts: list[str]) -> list[str]:
    """With as many spaces for each. Arrow finds the few texts that Python has to read."""
    mask = re.compile(redactions.MASK, re.ASCII)
    some = pc.match_substring_regex(pa.array(texts, pa.large_string()), redactions.MASK)
    return [
        mask.sub(lambda found: " " * len(found[0]), text) if has_one else text
        for text, has_one in zip(texts, some.to_pylist(), strict=True)
    ]


def _split_lines(texts: pa.Array) -> Pieces:
    """Each piece is a view of the texts' own bytes, up to the next piece, so none is copied."""
    letters, offsets = _buffers(pc.replace_substring(texts, "\n", f" {LINE_BREAK} "))
    space = _is_space(letters)
    may_start = np.append(True, space)
    may_start[offsets] = True
    starts = np.flatnonzero(may_start[:-1] & ~space)
    buffers = [None, pa.py_buffer(np.append(starts, len(letters))), pa.py_buffer(letters)]
    encoded = pc.dictionary_encode(pa.Array.from_buffers(texts.type, len(starts), buffers))
    distinct = pc.ascii_rtrim_whitespace(encoded.dictionary)
    return Pieces(distinct, encoded.indices.to_numpy(), starts.searchsorted(offsets))


def _is_space(letters: Array) -> Array:
    return (letters == ord(" ")) | ((letters >= ord("\t")) & (letters <= ord("\r")))


def _buffers(texts: pa.Array) -> tuple[Array, Array]:
    """The bytes of a large-string array, and where each text starts in them."""
    _, offsets, content = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    # A slice of an array shares the bytes of the whole.
    return np.frombuffer(content or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def _without_negation(word: str, language: Language) -> list[str]:
    """Turkish "beğenmedim" is "beğen" and a negator. Whatever follows the suffix is dropped."""
    found = _negating(language.negating_suffixes).search(word, SHORTEST_NEGATED)
    if not found or word in language.spelling.forms:
        return [word]
    return [word[: found.start()], language.trailing_negators.split()[0]]


@cache
def _negating(suffixes: str) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, suffixes.split())))
