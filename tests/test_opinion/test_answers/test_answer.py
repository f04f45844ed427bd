import logging

import planted
import pytest
import user

import opinion
from opinion import AspectQuery, ProductQuery, WordQuery


def told(answer):
    return [(notice.kind, notice.facts) for notice in answer.notices]


def test_reasons_are_numbers_and_the_flat_table_words_them(hotels):
    row = hotels.answer(ProductQuery(needs="quiet")).rows.set_index("product_id").loc["calm"]
    flat = hotels.query(needs="quiet").set_index("product_id").loc["calm"]
    counted = hotels.aspects("calm").set_index("aspect")
    said = hotels.aspects("calm", needs="quiet").loc[0, ["mentions", "praise", "complaints"]]
    assert row["need_scores"] == [
        {"need": "quiet", "score": pytest.approx(row["score"]), "evidence": True, **said}
    ]
    assert flat["needs"] == f"quiet {row['score']:+.2f} (120)"
    first = row["con_counts"][0]
    assert [first["reviews"], first["mentions"]] == counted.loc[
        first["aspect"], ["complaints", "mentions"]
    ].tolist()
    assert flat["cons"].startswith(f"{first['aspect']} ({first['reviews']} of 120), ")
    grim = hotels.answer(ProductQuery()).rows.set_index("product_id").loc["grim"]
    assert grim["pro_counts"] == [] and hotels.query("grim").isna()["pros"][0]


def test_what_was_left_out_comes_with_the_answer_and_is_not_logged(hotels, caplog):
    caplog.clear()
    left_out = [("not_mentioned", {"needs": ["parking"]})]
    assert told(hotels.answer(ProductQuery(needs="quiet, parking")))[1:] == left_out
    assert told(hotels.answer(AspectQuery(needs="quiet, parking")))[1:] == left_out
    assert told(hotels.answer(ProductQuery("qqq"))) == [("no_match", {"words": "qqq"})]
    assert told(hotels.answer(AspectQuery(rising=True, since="2023-04"))) == [
        ("period", {"since": "2023-04-01"})
    ]
    assert caplog.records == []
    hotels.query("qqq")
    assert [(r.levelno, r.msg.kind) for r in caplog.records] == [(logging.WARNING, "no_match")]


def test_neighbours_are_a_list(gadgets):
    (nearest,) = gadgets.answer(WordQuery("zorpy")).rows["nearest"]
    assert nearest[0] in planted.PRAISE and "zorpy" not in nearest
    assert gadgets.words("zorpy")["neighbours"][0] == ", ".join(nearest)


def test_json_has_the_text_and_the_lists_and_csv_only_the_text(hotels):
    command = "query", "--top", 1, "--model", hotels.store.folder
    (row,) = user.rows(*command)
    assert row["pros"].startswith(
        "{aspect} ({reviews} of {mentions})".format(**row["pro_counts"][0])
    )
    assert user.output(*command, "--format", "csv").splitlines()[0].split(",") == list(
        hotels.query()
    )


def test_training_hands_its_notices_to_the_caller(tmp_path):
    table, heard = planted.corpus(), []
    opinion.train([table, table[:3]], tmp_path, notify=heard.append)
    facts = {notice.kind: notice.facts for notice in heard}
    assert facts["columns"]["columns"]["text"] == "text"
    assert facts["trained"] == {
        "reviews": 600,
        "products": 4,
        "categories": 2,
        "dropped": {"duplicates": 3},
    }
