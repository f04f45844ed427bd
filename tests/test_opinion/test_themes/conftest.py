"""Tiny inputs for the unit tests. Their texts are model-written."""

import numpy as np
import pandas as pd
import pytest

from opinion.themes.finding.points import SidePassages
from opinion.themes.finding.sample import Sample
from opinion.themes.passages import COMPLAINT
from opinion.themes.space import PassageSpace
from opinion.themes.theme import Theme, ThemeList


@pytest.fixture(scope="session")
def read(kettles):
    """Texts as a sample, with the words that the shared model of kettles knows."""

    def sample(*texts, title=""):
        reviews = pd.DataFrame({"text": texts, "category": "", "product_title": title})
        return Sample.read(reviews, kettles.lexicon)

    return sample


@pytest.fixture(scope="session")
def complaints(read):
    """Six reviews of leaks, four of rust and two of a cord, among ten glad ones."""
    texts = ["The lid leaks."] * 6 + ["The inside is rusty."] * 4 + ["The cord is too short."] * 2
    sample = read(*texts, *["It is easy to clean.", "The handle is comfortable."] * 5)
    space = PassageSpace.fit(sample.passages, sample.lexicon, None)
    return SidePassages(sample, COMPLAINT, space.embed(sample.passages, sample.lexicon))


@pytest.fixture
def plane():
    """A space of two dimensions, for tests that give the vectors themselves."""
    axes = np.eye(2, dtype=np.float32)
    return PassageSpace(axes, np.zeros(0, int), axes[:0], 0 * axes[0], np.zeros(1, np.float32))


@pytest.fixture
def listed():
    """Three discovered complaints and a praise, numbered from 0."""
    themes = [
        ("c1", "complaint", "lid leaks"),
        ("c2", "complaint", "rusty"),
        ("c3", "complaint", "short cord"),
        ("p1", "praise", "boils fast"),
    ]
    return ThemeList(
        [
            Theme(id, side, "English", 0, name, False, None, name.split())
            for id, side, name in themes
        ]
    )
