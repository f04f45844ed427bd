"""Redaction masks are no words."""

import json

import pytest

from corpora.language import Language, bundled
from opinion.storage.language_store import language_file
from opinion.text.pieces.cleaning import wordings
from opinion.text.tokens import Tokeniser

MASKS = "XXXX|xxxx xxxx|XX/XX/XXXX|XX/XX/2019|XXXX-XXXX-1234|XXXX's|{$1,100.00}|[REDACTED]|[NAME]"
MASKS += "|[PHONE NUMBER]|<EMAIL_ADDRESS>|{{Order Number}}|****|***@***.***"


def spelled(tokens):
    return [list(tokens.vocabulary)[word] for word in tokens.word]


@pytest.mark.parametrize("mask", MASKS.split("|"))
def test_a_mask_is_no_token_and_moves_no_other(mask):
    text, tokeniser = f"Told {mask} twice", Tokeniser(bundled("en"))
    located, spans = tokeniser.locate([text])
    assert spelled(tokeniser.tokenise([text])) == spelled(located) == ["told", "twice"]
    assert [text[start:end] for start, end in spans] == ["Told", "twice"]


def test_sizes_and_asides_stay():
    tokens = Tokeniser(bundled("en")).tokenise(["XXL, XXXL or XX-large Exxon [VERY DISAPPOINTED]"])
    assert spelled(tokens) == ["xxl", "xxxl", "or", "xx", "large", "exxon", "very", "disappointed"]


def test_a_name_is_worded_without_masks():
    assert wordings(["charged {$35.00} twice"])[0].split() == ["charged", "twice"]


def test_a_released_model_counts_its_words_as_it_did():
    saved = json.loads(language_file(bundled("en")))
    del saved["skips_masks"]
    tokens = Tokeniser(Language.from_json(saved)).tokenise(["Told XXXX twice"])
    assert spelled(tokens) == ["told", "xxxx", "twice"]
