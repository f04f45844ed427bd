"""The sentence encoders. The sentences are model-written."""

import json
import os
import subprocess
import sys
from itertools import product

import numpy as np
import onnx.parser
import pytest
import user

from corpora import InputError
from opinion.arrays import unit
from opinion.embeddings import encoders

PRETRAINED = {"english": "OPINION_MINILM", "multilingual": "OPINION_MULTILINGUAL"}
each_pretrained = pytest.mark.parametrize("which", PRETRAINED)
WORDS = ["[UNK]", "[CLS]", "[SEP]", "cold", "soup"]
# A token's vector has a 1 at its id, so that a text's vector counts its tokens.
COUNTING = "states = OneHot(input_ids, words, off_on)"


def tiny(folder, name="model.onnx", inputs="int64[b, n] input_ids", body=COUNTING):
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17]>
        tiny ({inputs}) => (float[] states)
        <int64 words = {{5}}, float[2] off_on = {{0, 1}}> {{ {body} }}
    """)
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / name)
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordLevel",
            "unk_token": "[UNK]",
            "vocab": {word: at for at, word in enumerate(WORDS)},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def test_a_vector_is_the_mean_of_at_most_48_tokens_with_both_markers(tmp_path):
    encoder = encoders.from_folder(tiny(tmp_path / "mine"))
    vectors = encoder.encode(["cold soup", "", "soup " * 60 + "cold", "cold tea", "cold soup"])
    counts = [[0, 1, 1, 1, 1], [0, 1, 1, 0, 0], [0, 1, 1, 0, 46], [1, 1, 1, 1, 0], [0, 1, 1, 1, 1]]
    assert vectors == pytest.approx(unit(np.array(counts)))
    assert (encoder.name, vectors.dtype, encoder.encode([]).shape) == ("mine", np.float32, (0, 5))


@pytest.mark.parametrize("name", ["onnx/model.onnx", "model_quantized.onnx", "onnx/mine_O3.onnx"])
def test_the_layouts_of_a_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tiny(tmp_path / "mine", name))
    monkeypatch.setenv("OPINION_MINILM", ".")
    assert encoders.english().name == "mine"


def test_onnxruntime_keeps_no_telemetry(tmp_path):
    """It would queue its reports in the home folder, before it sends them."""
    (home := tmp_path / "home").mkdir()
    program = "from opinion.embeddings import encoders; encoders.from_folder('.').encode(['soup'])"
    environment = {"HOME": str(home), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", program], cwd=tiny(tmp_path), env=environment, check=True)
    assert list(home.iterdir()) == []


def test_the_quantised_file_is_preferred(tmp_path):
    (tiny(tmp_path, "onnx/model_quantized.onnx") / "onnx/model.onnx").write_text("never read")
    assert encoders.from_folder(tmp_path).encode(["soup"]).shape == (1, 5)


def test_a_model_gets_the_inputs_that_it_asks_for(tmp_path):
    inputs = "int32[b, n] attention_mask, int32[b, n] input_ids"
    body = "kept = Mul(input_ids, attention_mask) wide = Cast<to=7>(kept) "
    tiny(tmp_path, inputs=inputs, body=body + COUNTING.replace("input_ids", "wide"))
    assert encoders.from_folder(tmp_path).encode(["soup"]).nonzero()[1].tolist() == [1, 2, 4]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda at: (at / "model.onnx").unlink(), "It needs tokenizer.json, and one of"),
        (lambda at: (at / "tokenizer.json").unlink(), "It needs tokenizer.json, and one of"),
        (lambda at: (at / "model.onnx").write_text("a pointer to a large file"), "does not run"),
        (lambda at: (at / "tokenizer.json").write_text("{"), "does not run"),
        (lambda at: tiny(at, inputs="int64[b, n] input_ids, float[b] pixels"), "pixels"),
        (lambda at: tiny(at, body="states = Cast<to=1>(input_ids)"), "no vector for each token"),
    ],
)
def test_a_folder_that_is_no_encoder_says_why(spoil, cause, tmp_path, capfd):
    spoil(tiny(tmp_path))
    with pytest.raises(InputError, match=cause):
        encoders.from_folder(tmp_path)
    assert capfd.readouterr().err == ""


@each_pretrained
def test_offline_and_uncached_it_is_unavailable(which):
    with pytest.raises(encoders.Unavailable, match=f"Go online once, or set {PRETRAINED[which]}"):
        getattr(encoders, which)()


def test_the_commands_that_tests_start_are_offline_too():
    assert "Go online once" in user.error("normalize", "x", "--semantic")


@each_pretrained
def test_a_variable_that_names_the_wrong_folder_is_not_being_offline(which, tmp_path, monkeypatch):
    monkeypatch.setenv(PRETRAINED[which], str(tmp_path))
    with pytest.raises(InputError, match=tmp_path.name) as raised:
        getattr(encoders, which)()
    assert not isinstance(raised.value, encoders.Unavailable)


@pytest.mark.encoder
def test_a_paraphrase_is_nearer_than_other_sentences():
    encoder = encoders.english()
    said = encoder.encode(["It stopped working", "They gave me the wrong order", "A filthy room"])
    again = encoder.encode(["Our suite was dirty", "It broke down", "I got someone else's order"])
    assert (said @ again.T).argmax(axis=1).tolist() == [1, 2, 0]
    assert encoder.name == "Xenova/all-MiniLM-L6-v2@751bff3"
    assert encoder is encoders.english()


@pytest.mark.encoder
def test_a_translation_is_nearer_than_other_texts():
    english = encoders.multilingual().encode(["breakfast", "noise", "dirty room"])
    others = encoders.multilingual().encode(["Lärm", "房间很脏", "desayuno"])
    assert (english @ others.T).argmax(axis=1).tolist() == [2, 0, 1]


@pytest.mark.encoder
def test_the_multilingual_graph_agrees_with_the_unquantised_model(monkeypatch):
    """The values are those of release 0.1.0, which ran the full weights in NumPy."""
    folder = encoders.MULTILINGUAL.file("model.safetensors").parent
    for name in ("config.json", "tokenizer.json"):
        encoders.MULTILINGUAL.file(name)
    monkeypatch.setenv("OPINION_MULTILINGUAL", str(folder))
    texts = ["The breakfast was cold.", "O produto chegou quebrado", "房间很脏"]
    starts = [
        [-0.114, 0.036, 0.017, 0.131, 0.033, 0.026],
        [-0.042, -0.005, 0.053, -0.030, 0.024, -0.062],
        [-0.003, -0.036, 0.034, 0.060, 0.064, -0.028],
    ]
    assert encoders.multilingual().encode(texts)[:, :6] == pytest.approx(np.array(starts), abs=0.01)
    assert encoders.multilingual().name == folder.name


@pytest.mark.encoder
@each_pretrained
def test_order_repeats_and_cores_change_no_vector(which, monkeypatch):
    things = ["room", "bed", "soup", "phone", "queue", "staff", "app", "price", "car", "pool"]
    faults = ["cold", "slow", "bad", "loud", "old", "late", "far too small", "never ready"]
    texts = [f"the {thing} was {fault}" for thing, fault in product(things, faults)]
    encoder = getattr(encoders, which)()
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    vectors = encoder.encode(texts)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    order = np.random.default_rng(0).permutation(2 * len(texts)) % len(texts)
    assert np.array_equal(encoder.encode([texts[at] for at in order]), vectors[order])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
