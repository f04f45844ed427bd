import shutil
from pathlib import Path

import planted
import pytest
import user

import opinion
from corpora import InputError
from opinion.storage import history, model_folder
from opinion.storage.tables import read_table


def steps(folder):
    return history.steps_of(opinion.Model(folder).store.manifest)


def undo(folder):
    return model_folder.undo(folder, steps(folder)[0]["id"])


def rename(folder, name):
    with history.recorded(name):
        opinion.edit_theme(folder, "c1", name=name)


def test_undoing_gives_back_each_earlier_model_byte_for_byte(own_kettles):
    first = user.snapshot(own_kettles)
    rename(own_kettles, "Drips")
    second = user.snapshot(own_kettles)
    with history.recorded("more"):
        opinion.update(planted.novelty(5, "2024-02"), own_kettles)
    assert (undo(own_kettles), user.snapshot(own_kettles)) == ("more", second)
    assert (undo(own_kettles), user.snapshot(own_kettles)) == ("Drips", first)


def test_only_the_latest_step_is_undone_and_only_once(own_kettles):
    rename(own_kettles, "Drips")
    rename(own_kettles, "Drips")  # which changes nothing, and so is no step
    rename(own_kettles, "Puddles")
    latest, earlier = steps(own_kettles)
    assert list(latest["files"]) == ["themes.json"]
    with pytest.raises(InputError, match="has changed since"):
        model_folder.undo(own_kettles, earlier["id"])
    model_folder.undo(own_kettles, latest["id"])
    with pytest.raises(InputError, match="has changed since"):
        model_folder.undo(own_kettles, latest["id"])
    assert "Drips" in set(opinion.Model(own_kettles).themes()["name"])


def test_a_removal_leaves_nothing_to_go_back_to(own_kettles):
    secret = planted.novelty(1, "2024-02").assign(text="Zanzibar broke my kettle.")
    for version in (secret, secret.assign(text="Quixote broke it.", date="2024-03-01")):
        with history.recorded("more"):
            opinion.update(version, own_kettles)

    def texts():
        return "".join(
            text
            for path in own_kettles.glob("*/texts-*")
            for text in read_table(path.read_bytes())["text"]
        )

    assert "Zanzibar" in texts() and "Quixote" in texts()
    opinion.remove(secret["review_id"], own_kettles)
    assert steps(own_kettles) == [] and "Zanzibar" not in texts() and "Quixote" not in texts()


@pytest.mark.parametrize(("limit", "value", "kept"), [("MOST_STEPS", 2, 2), ("MOST_BYTES", 1, 1)])
def test_the_oldest_steps_make_room(own_kettles, monkeypatch, limit, value, kept):
    monkeypatch.setattr(history, limit, value)
    for name in "XYZ":
        rename(own_kettles, name)
    assert [step["change"] for step in steps(own_kettles)] == list("ZY")[:kept]
    assert len(list(own_kettles.glob("*/themes.json"))) == kept + 1


def test_a_step_whose_files_are_lost_leaves_the_model_whole(own_kettles):
    (earlier,) = own_kettles.glob("*/themes.json")
    rename(own_kettles, "Drips")
    earlier.unlink()
    with pytest.raises(InputError, match="cannot be undone"):
        undo(own_kettles)
    assert "Drips" in set(opinion.Model(own_kettles).themes()["name"])


def test_an_upgrade_that_came_with_an_edit_is_undone_too(tmp_path):
    folder = shutil.copytree(Path(planted.__file__).parent / "fixtures/format-2", tmp_path / "old")
    before = user.snapshot(folder)
    rename(folder, "Mine")
    undo(folder)
    assert user.snapshot(folder) == before
