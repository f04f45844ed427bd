import shutil

import planted
import pytest

import opinion


@pytest.fixture(scope="session")
def corpus():
    return planted.kettle_corpus(each=150)


@pytest.fixture(scope="session")
def coded(corpus, tmp_path_factory):
    return opinion.train(corpus, tmp_path_factory.mktemp("coded"), codebook=planted.CODEBOOK)


@pytest.fixture
def own(coded, tmp_path):
    """A folder that the test may write to."""
    return shutil.copytree(coded.store.folder, tmp_path / "coded")


@pytest.fixture
def having():
    """The ids of the reviews that `opinion reviews` gives a theme or an aspect."""

    def ids(model, name):
        rows = model.answer(opinion.ReviewQuery()).rows
        return set(
            rows["review_id"][(rows["themes"] + rows["aspects"]).map(lambda own: name in own)]
        )

    return ids


@pytest.fixture
def notices():
    class Heard(dict):
        def __call__(self, notice):
            self[notice.kind] = notice

    return Heard()
