import pandas as pd
import planted

import opinion


def test_a_part_holds_each_reviews_language_and_kind_of_id(tmp_path):
    opinion.train(planted.corpus(), tmp_path)
    texts = ["The screen is great but the strap is awful. It came in a box", "방이 정말 좋았어요"]
    new = pd.DataFrame({"product_id": "p0", "review_id": ["r1", None], "text": texts})
    model = opinion.update(new, tmp_path)
    part = model.stored_reviews.part(1)
    assert part[["own_id", "language"]].to_numpy().tolist() == [[True, "English"], [False, ""]]
    assert model.stored_reviews.texts(part.index)["review_id"].tolist() == ["r1", "table:2"]


def test_a_kept_column_is_empty_where_a_part_lacks_it(hotels):
    assert set(hotels.stored_reviews.kept("city")) == {"Inland", "Sandby"}
    assert hotels.stored_reviews.kept("version").tolist() == [""] * 480
