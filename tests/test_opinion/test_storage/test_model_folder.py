import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import planted
import pytest
import user

import opinion
from corpora import InputError
from opinion.storage import model_folder
from opinion.storage.model_folder import FORMAT


@pytest.fixture
def saved(gadgets, tmp_path):
    return Path(shutil.copytree(gadgets.store.folder, tmp_path / "model"))


@pytest.fixture
def export(tmp_path):
    planted.corpus([0.2, 0.9], seed=3).to_csv(tmp_path / "new.csv", index=False)
    return tmp_path / "new.csv"


def order(folder):
    return opinion.Model(folder).query()["product_id"].tolist()


def test_every_damaged_or_missing_file_is_refused(saved):
    for path in opinion.Model(saved).store.paths:
        whole = path.read_bytes()
        middle = len(whole) // 2
        for damaged in (whole[:middle], whole[:middle] + b"~~" + whole[middle + 2 :], None):
            path.unlink()
            if damaged is not None:
                path.write_bytes(damaged)
            with pytest.raises(InputError, match="damaged|not a model"):
                model = opinion.Model(saved)
                model.query(needs="battery")
                model.themes()
                model.query()
                model.aspects(since="2023-02")
                model.reviews()
                opinion.update(planted.corpus(each=1, seed=5), saved)
        path.write_bytes(whole)


def test_retraining_mends_a_damaged_model(saved):
    next(saved.rglob("words.tsv")).write_text("oops")
    assert opinion.train(planted.corpus(), saved).words("great")["tag"][0] == 1


def test_a_newer_format_is_neither_read_nor_overwritten(saved):
    manifest = saved / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": FORMAT + 1}))
    for attempt in (lambda: opinion.Model(saved), lambda: opinion.train(planted.corpus(), saved)):
        with pytest.raises(InputError, match="newer format"):
            attempt()


@pytest.mark.parametrize("name", ["notes.txt", "model.json"])
def test_a_folder_that_is_no_model_is_left_alone(tmp_path, file, name):
    path = file(name, "{}")
    for target in (tmp_path, path):
        with pytest.raises(InputError, match="left alone"):
            opinion.train(planted.corpus(), target)
    assert [p.name for p in tmp_path.iterdir()] == [name]


def test_retraining_keeps_the_users_files_and_open_models(saved, export, gadgets):
    (saved / "notes.txt").write_text("mine")
    serving = opinion.Model(saved)
    opinion.train(export, saved, replace=True)
    assert order(saved) == ["p1", "p0"]
    assert (saved / "notes.txt").read_text() == "mine"
    assert len(list(saved.glob("data-*"))) == 1
    assert serving.query(needs="strap").equals(gadgets.query(needs="strap"))


def test_a_failed_first_training_leaves_nothing(tmp_path):
    with pytest.raises(InputError, match="too little text"):
        opinion.train(planted.corpus([1], each=5), tmp_path / "m")
    assert not (tmp_path / "m").exists()


KILL_AT_A_RENAME = """
import os, signal, sys, opinion
def kill(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)
opinion.train(sys.argv[1], sys.argv[2], replace=True)
"""


@pytest.mark.parametrize("moment", ["sums.parquet", "model.json"])
def test_a_kill_in_the_middle_of_saving_leaves_the_old_model(saved, export, moment):
    done = subprocess.run([sys.executable, "-c", KILL_AT_A_RENAME, export, saved, moment])
    assert done.returncode == -signal.SIGKILL
    assert order(saved) == ["p0", "p1", "p2", "p3"]
    opinion.train(export, saved, replace=True)
    assert order(saved) == ["p1", "p0"]


def test_a_full_disk_leaves_the_old_model(saved, export):
    before = user.snapshot(saved)
    command = [
        "sh",
        "-c",
        'ulimit -f 200; exec "$@"',
        "sh",
        user.COMMAND,
        "train",
        export,
        "--replace",
        "--model",
        saved,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "--replace" not in done.stderr
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert user.snapshot(saved) == before


def test_ctrl_c_ends_quietly_and_leaves_the_old_model(saved, export):
    before = user.snapshot(saved)
    command = [user.COMMAND, "train", export, "--replace", "--model", saved]
    # A background job ignores SIGINT. A child inherits that, but not a handler.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, inherited)
    with process:
        next(line for line in process.stderr if line.startswith("Learning"))
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == ""
    assert process.returncode == 130
    assert user.snapshot(saved) == before


def test_two_updates_at_once_both_land(saved, tmp_path):
    runs = []
    for name in ("left", "right"):
        planted.corpus([0.5]).assign(product_id=name).to_csv(tmp_path / f"{name}.csv")
        runs.append([user.COMMAND, "update", tmp_path / f"{name}.csv", "--model", saved])
    assert [process.wait() for process in list(map(subprocess.Popen, runs))] == [0, 0]
    assert {"left", "right", "p0"} <= set(order(saved))


def test_retraining_leaves_the_files_of_an_open_model_in_place(tmp_path):
    (tmp_path / ".DS_Store").write_text("x")
    table = planted.corpus([0.7])
    mapped = {path: path.stat().st_ino for path in opinion.train(table, tmp_path).store.paths[1:]}
    opinion.train(table, tmp_path)
    assert {path: path.stat().st_ino for path in mapped} == mapped
    next(iter(mapped)).write_text("damage")
    assert len(opinion.train(table, tmp_path).query()) == 1


def test_a_private_model_stays_private_and_is_synced_before_its_old_files_go(tmp_path, monkeypatch):
    old = opinion.train(planted.corpus([0.7]), tmp_path).store.paths
    old[0].chmod(0o600)
    seen = []

    def note(folder):
        seen.append((folder, old[1].exists(), old[0].read_bytes()))

    monkeypatch.setattr(model_folder, "sync_folder", note)
    new = opinion.train(planted.corpus([0.6]), tmp_path).store.paths
    assert seen[-1] == (tmp_path, True, new[0].read_bytes()) and not old[1].exists()
    assert {path.stat().st_mode & 0o777 for path in new} == {0o600}
