import gc
import logging
import os
import shutil

import planted
import pytest
from huggingface_hub import constants as hub
from hypothesis import settings

import opinion
from corpora import SAMPLES
from opinion.embeddings import encoders

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does; sweeping the libraries' objects finds nothing


def pytest_configure(config):
    config.addinivalue_line("markers", "encoder: uses real models, if OPINION_TEST_ENCODERS=1")


@pytest.fixture(autouse=True, scope="session")
def _offline(tmp_path_factory):
    """No network and no cached encoder, here and in the commands that tests start."""
    empty = str(tmp_path_factory.mktemp("hub"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("OPINION_MINILM", raising=False)
        patch.delenv("OPINION_MULTILINGUAL", raising=False)
        own = hub.HF_HUB_CACHE, hub.HF_HUB_OFFLINE
        _set_hub(patch, empty, offline=True)
        yield own


@pytest.fixture(autouse=True)
def _real_encoders_if_marked(request, _offline, monkeypatch):
    """Fixtures of a wider scope are made before this one, so they are always offline."""
    if request.node.get_closest_marker("encoder"):
        if os.environ.get("OPINION_TEST_ENCODERS") != "1":
            pytest.skip("set OPINION_TEST_ENCODERS=1 to fetch and run the real encoders")
        _set_hub(monkeypatch, *_offline)
    loaders = encoders.english, encoders.multilingual  # before a test puts others in their place
    yield
    for loader in loaders:
        loader.cache_clear()


def _set_hub(patch, cache, offline):
    """The hub reads its variables as it is imported, so this process needs its constants set."""
    for name, value in {"HF_HUB_CACHE": cache, "HF_HUB_OFFLINE": offline}.items():
        patch.setenv(name, str(value))
        patch.setattr(hub, name, value)


@pytest.fixture(autouse=True)
def _hear_every_message(caplog):
    for package in ("corpora", "opinion", "recsys"):
        caplog.set_level(logging.INFO, package)


@pytest.fixture(scope="session")
def gadgets(tmp_path_factory):
    return opinion.train(planted.corpus(), tmp_path_factory.mktemp("gadgets"))


@pytest.fixture(scope="session")
def hotels(tmp_path_factory):
    return opinion.train(planted.aspect_corpus(), tmp_path_factory.mktemp("hotels"))


@pytest.fixture(scope="session")
def traps(tmp_path_factory):
    return opinion.train(planted.trap_corpus(), tmp_path_factory.mktemp("traps"))


@pytest.fixture(scope="session")
def kettles(tmp_path_factory):
    return opinion.train(planted.kettle_corpus(), tmp_path_factory.mktemp("kettles"))


@pytest.fixture
def own_kettles(kettles, tmp_path):
    """A folder that the test may write to."""
    return shutil.copytree(kettles.store.folder, tmp_path / "kettles")


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return opinion.train(SAMPLES / "reviews.csv", tmp_path_factory.mktemp("shop"))


@pytest.fixture
def file(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write
