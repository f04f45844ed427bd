import pandas as pd
import planted
import pytest

import opinion


def scores(model, *texts, **options):
    return model.score(list(texts), **options)["score"].tolist()


def test_classic_is_a_plain_sum_and_a_plain_mean(tmp_path, caplog):
    table = pd.concat(
        [planted.corpus(), planted.corpus([1], each=99, seed=1).assign(product_id="few")]
    )
    table = table.assign(helpful_votes=20 * (table["stars"] == 5), total_votes=20)
    model = opinion.train(table, tmp_path, method="classic")
    assert "99 of products with under 100 reviews" in caplog.text
    tags = model.words("great, awful, zorpy, the", category="Phones")["tag"]
    assert tags.isna().tolist() == [False, False, True, True]
    assert scores(model, "great not great, the awful zorpy", category="Phones") == [
        2 * tags[0] + tags[1]
    ]
    means = model.score(table).groupby("product_id")["score"].mean()
    ranked = model.query().set_index("product_id")["score"]
    assert ranked.to_dict() == pytest.approx(means.drop("few").to_dict())
