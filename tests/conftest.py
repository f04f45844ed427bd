import gc
import logging
import shutil

import planted
import pytest
from hypothesis import settings

import opinion
from corpora import SAMPLES

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does; sweeping the libraries' objects finds nothing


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
