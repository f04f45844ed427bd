import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact

from opinion.answers.brief.crosstab import crosstab


def table(model, groups=None):
    reviews = model.stored_reviews.ranked
    category = model.products["category"].take(reviews["product"]).set_axis(reviews.index)
    groups = reviews["product"] if groups is None else pd.Series(groups, reviews.index)
    return crosstab(groups, category, model.theme_store, "complaint", 8)


def test_the_planted_cell_stands_out_and_its_row_comes_first(kettles):
    found = table(kettles)
    cells = found.cells.join(kettles.theme_store.listed.shown["name"], on="theme")
    rust = cells[cells["name"].str.contains("rust")]
    assert rust["stands_out"].tolist() == [1, -1, -1] and found.sizes.index[0] == 0
    # The other two don't rust, and so truly have more of every other complaint.
    assert (cells["stands_out"][cells["group"] == 0] > 0).sum() == 1
    p_values = [
        fisher_exact([[c.reviews, c.size - c.reviews], [c.others, c.rest - c.others]], side).pvalue
        for c in cells.itertuples()
        for side in ["greater" if c.share > c.elsewhere else "less"]
    ]
    doubled = np.minimum(2 * np.array(p_values), 1)
    assert cells["p_value"].tolist() == pytest.approx(false_discovery_control(doubled))


def test_random_branches_seldom_have_a_mark(kettles):
    random, size = np.random.default_rng(0), kettles.stored_reviews.size
    tables = [table(kettles, random.integers(20, size=size)).cells for _ in range(20)]
    assert sum(cells["stands_out"].any() for cells in tables) <= 1


def test_a_theme_has_no_cell_for_another_kind_of_product(shop):
    cells = table(shop).cells
    category = shop.products["category"].take(cells["group"]).to_numpy()
    assert (pd.Series(category).groupby(cells["theme"].to_numpy()).nunique() == 1).all()
