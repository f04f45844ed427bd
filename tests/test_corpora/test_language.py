"""The words that exports use, which the bundled language files list."""

import tomllib

import pytest

from corpora.language import BUNDLED, FOLDER, as_written, export_words, load_language

KEYS = """text title pros cons product_id product_title category user_id date stars helpful_votes
    city country version language review_id replies non_answers"""


@pytest.mark.parametrize("code", BUNDLED)
def test_every_language_lists_its_headers_and_replies(code):
    table = tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))["exports"]
    assert table.keys() - {"ambiguous"} == (
        {"replies", "non_answers"} if code == "en" else {*KEYS.split()}
    )


def test_the_words_of_all_languages_are_gathered_by_key():
    found = export_words()
    assert {"puan", "评分", "sterne"} <= {*found["stars"]}
    assert {"Response from the owner", "商家回复"} <= {*found["replies"]}
    assert found["ambiguous:date"] == ("data",)
    assert "data" not in found["date"]


def test_a_name_that_is_not_ambiguous_has_one_role():
    names = [name for key in KEYS.split()[:-1] for name in export_words()[key]]
    assert sorted(name for name in {*names} if names.count(name) > 1) == []


def test_a_copy_of_a_bundled_file_is_a_language_file():
    assert load_language(FOLDER / "tr.toml").seeds == load_language("tr").seeds
    assert not hasattr(as_written("tr"), "exports")


def test_an_own_file_is_never_taken_for_a_bundled_language(tmp_path):
    lists = 'positive = "god"\nnegative = "ond"\nnegators = "ikke"\ncontrast = "men"\n'
    (path := tmp_path / "danish.toml").write_text(f'code = "sv"\n{lists}')
    language = load_language(path)
    assert (language.code, language.resources.dictionary) == ("", "")
    path.write_text(f'name = "English"\n{lists}')
    assert load_language(path).resources.dictionary == "wordnet"
