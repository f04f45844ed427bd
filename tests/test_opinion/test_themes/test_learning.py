"""The encoder's part in training."""

from types import SimpleNamespace

import numpy as np
import pytest

from opinion.pipeline.themes.learning import AUTO, NONE, EncoderChoice, encode_with_progress


@pytest.mark.parametrize(("texts", "done"), [(40, [0, 40]), (2_500, [0, 1_000, 2_000, 2_500])])
def test_encoding_reports_how_many_passages_are_done(texts, done):
    encoder, told = SimpleNamespace(encode=lambda some: np.array(some, int)[:, None]), []
    numbers = list(map(str, range(texts)))
    vectors = encode_with_progress(encoder, lambda *report: told.append(report), numbers)
    assert told == [("Encoding passages", one, texts) for one in done]
    assert vectors[:, 0].tolist() == list(range(texts))


@pytest.mark.parametrize(("given", "kinds"), [(AUTO, ["no_encoder"]), (NONE, [])])
def test_without_a_network_only_a_user_who_expects_the_encoder_is_told(kettles, given, kinds):
    told = []
    assert EncoderChoice.of(given, False).for_language(kettles.languages.main, told.append) is None
    assert [one.kind for one in told] == kinds
