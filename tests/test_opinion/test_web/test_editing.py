"""The routes that write, without a browser."""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time

import pandas as pd
import pytest
import user
from fastapi.testclient import TestClient

import opinion
from corpora import InputError
from corpora.limits import UPLOAD_BYTES
from opinion.web.editing import editor, file_routes
from opinion.web.editing.files import uploads
from opinion.web.editing.shelf import HOME, id_of
from opinion.web.server import live
from opinion.web.server.guard import Access
from recsys import web_app

HERE = "http://localhost"
ROWS = "".join(
    f"Ann {n},Lid {n} leaks badly,The strap is fine,{n % 5 + 1},North\n" for n in range(30)
)
EXPORT = "author,review,remark,rating,area\n" + ROWS


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Where uploads wait. The server is started from `tmp_path`."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(live, "_read_ahead", lambda site: None)  # a second for each server
    return folder


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def client_of(*folders, access=None, edit=True, address="127.0.0.1"):
    headers = {"Origin": HERE, "Opinion-Model": id_of(folders[0]) if folders else "none"}
    return TestClient(
        web_app(folders, access, edit=edit), HERE, headers=headers, client=(address, 1)
    )


def give(client, files, into=""):
    """The upload's id, and the last reply."""
    upload = client.post("/edit/begin", json={"into": into}).json()["upload"]
    for name, content in files.items():
        reply = client.post(
            "/edit/upload", params={"upload": upload, "name": name}, content=content
        )
        if reply.is_error:
            return upload, reply
    return upload, client.post("/edit/look", json={"upload": upload})


def roles(client):
    page = client.get("/edit/files").text
    return dict(re.findall(r'(?s)name="column" value="(.*?)".*?value="(\w*)" selected', page))


def problem(client):
    found = re.search(r'role="alert">(.*?)</p>', client.get("/edit/files").text)
    return found and html.unescape(found[1])


def trained(client, upload, **options):
    client.post("/edit/train", params={"upload": upload}, json=options).raise_for_status()
    while "go" not in (now := client.post("/edit/progress").json()):
        time.sleep(0.1)
    return now


def test_without_edit_nothing_writes_and_no_script_runs(own_kettles):
    client = client_of(own_kettles, edit=False)
    assert client.post("/edit/hide", json={"theme": "c1"}).status_code == 403
    page = client.get("/theme?id=c1")
    assert "/edit/" not in page.text and "script" not in page.headers["Content-Security-Policy"]


def test_a_write_takes_this_origin_and_loopback_or_the_token(own_kettles):
    before, rename = user.snapshot(own_kettles), {"theme": "c1", "name": "Drips"}
    client = client_of(own_kettles)
    for origin in ("http://localhost:9", "http://example.com", "null"):
        assert (
            client.post("/edit/rename", json=rename, headers={"Origin": origin}).status_code == 403
        )
    assert client.post("/edit/rename", json=rename, headers={"Opinion-Model": "0"}).is_client_error
    del client.headers["Origin"]
    assert client.post("/edit/rename", json=rename).status_code == 403

    remote = client_of(own_kettles, address="192.0.2.1")
    assert remote.post("/edit/rename", json=rename).status_code == 403
    assert "/edit/" not in remote.get("/themes").text
    with pytest.raises(InputError, match="change the model"):
        client_of(own_kettles, access=Access(names=["reviews.example.com"]))

    remote = client_of(own_kettles, access=Access(token="secret"), address="192.0.2.1")
    assert remote.post("/edit/rename", json=rename).status_code == 401
    assert user.snapshot(own_kettles) == before
    remote.headers["Authorization"] = "Bearer secret"
    assert remote.post("/edit/rename", json=rename).is_success
    assert "Drips" in set(opinion.Model(own_kettles).themes()["name"])


def test_a_mark_finds_its_review_among_those_with_one_id(own_kettles):
    texts = "The lid leaks daily.", "The lid leaks badly."
    opinion.update([pd.DataFrame({"text": [text]}) for text in texts], own_kettles, product="ash")
    client, twins = client_of(own_kettles), "/reviews?review=table:1&theme=c1"
    shown = re.findall(
        r'(?s)leaks (daily|badly).*?name="review" value="(\d+)"', client.get(twins).text
    )
    assert len(shown) == 2
    client.post("/edit/mark", json={"review": shown[1][1], "theme": "c1", "answer": "wrong"})
    assert re.findall("leaks (daily|badly)", client.get(twins).text) == [shown[0][0]]


def test_without_a_model_every_page_leads_to_the_file(tmp_path):
    client = client_of()
    for path in ("/", "/themes", "/edit/label"):
        assert "Drop an export" in client.get(path).text
    assert client.get("/api/themes").status_code == 409 and not (tmp_path / HOME).exists()


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    with pytest.raises(InputError, match="left alone"):
        client_of(tmp_path)


def test_a_file_that_is_too_large_is_refused_and_deleted(scratch, monkeypatch):
    client = client_of()
    stated = {"Content-Length": str(UPLOAD_BYTES + 1)}
    assert client.post("/edit/upload?upload=0&name=a.csv", headers=stated).status_code == 413
    monkeypatch.setattr(file_routes, "UPLOAD_BYTES", len(EXPORT) + 1)
    _, reply = give(client, {"a.csv": EXPORT, "b.csv": iter([EXPORT.encode()])})
    assert "takes up to" in reply.json()["error"] and not names_in(scratch)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("../a.csv", EXPORT, "plain name"),
        ("..", EXPORT, "plain name"),
        ("a.csv", "", "a.csv: it is empty"),
        ("a.xlsx", "no workbook", "a.xlsx"),
    ],
)
def test_a_bad_file_gets_its_message_and_is_deleted(scratch, name, content, message):
    error = give(client_of(), {name: content})[1].json()["error"]
    assert message in error and str(scratch) not in error and not names_in(scratch)


def test_columns_are_shown_as_understood_and_can_be_changed():
    client = client_of()
    upload, _ = give(client, {"a.csv": EXPORT})
    shown = {"author": "user_id", "review": "text", "remark": "", "rating": "stars", "area": ""}
    assert roles(client) == shown

    def choose(column, role):
        client.post("/edit/column", json={"upload": upload, "column": column, "role": role})
        return roles(client)

    for column, role in (("remark", "text"), ("review", ""), ("area", "keep"), ("rating", "csat")):
        assert choose(column, role) == (shown := shown | {column: role})
    assert choose("rating", "") == (shown := shown | {"rating": ""})
    assert choose("remark", "") == shown | {"remark": ""} and "“Review text”" in problem(client)
    assert choose("review", "text")["review"] == "text" and problem(client) is None
    choose("author", "keep")
    assert (
        problem(client) == "A model holds no authors, so leave 'author' out of “Keep as a filter”."
    )


def test_a_message_names_the_control_that_mends_it():
    client = client_of()
    dated = "text,date\n" + "Awful lid,01/02/2024\n" * 3
    upload, _ = give(client, {"a.csv": dated})
    assert "“Order of dates”" in problem(client)
    client.post("/edit/options", params={"upload": upload}, json={"date_order": "dmy"})
    assert problem(client) is None and "1 Feb 2024" in client.get("/edit/files").text

    upload, _ = give(client, {"a.csv": "x,y\n1,2\n"})
    assert "the choice “Review text”" in problem(client) and roles(client) == {"x": "", "y": ""}


def test_a_list_of_products_is_taken_as_one():
    client = client_of()
    products = "product_id,name,price\nk1,Kettle,9\nk2,Toaster,8\n"
    give(client, {"products.csv": products, "reviews.csv": "product_id,text\nk1,It leaks\n"})
    assert "names from products.csv" in client.get("/edit/files").text
    assert roles(client) == {"product_id": "product_id", "text": "text"}


def test_cancelling_stops_the_work_and_leaves_nothing(tmp_path, scratch, own_kettles):
    os.renames(own_kettles, tmp_path / HOME / "sample")
    before, client = user.snapshot(tmp_path), client_of()
    client.post("/edit/sample")
    state = client.app.state.editor
    client.post("/edit/train", params={"upload": state.upload.id}, json={})
    assert state.job.folder == tmp_path / HOME / "sample-2"
    while client.post("/edit/progress").json()["step"] == "Starting":
        time.sleep(0.02)
    assert "being read" in client.post("/edit/sample").json()["error"]
    assert "Cancelled" in client.post("/edit/cancel").text
    assert names_in(tmp_path / HOME) == ["sample"] and not names_in(scratch)
    assert user.snapshot(tmp_path) == before


def test_a_failure_is_mended_on_the_page_and_the_addition_can_be_undone(own_kettles, scratch):
    before, client = user.snapshot(own_kettles), client_of(own_kettles)
    upload, _ = give(client, {"export.csv": EXPORT}, id_of(own_kettles))
    assert trained(client, upload)["go"] == "/edit/files"
    assert problem(client).startswith("export.csv doesn't say which product")
    assert "“Name of the product”: ash" in problem(client)
    assert "Added 30 reviews" in trained(client, upload, product="ash")["said"][0]["text"]
    assert not names_in(scratch)

    step = re.search(r'name="step" value="(\w+)"', client.get("/").text)[1]
    assert "Added export.csv" in client.post("/edit/undo", json={"step": step}).text
    assert user.snapshot(own_kettles) == before


def test_a_training_that_fails_leaves_no_folder(tmp_path):
    client = client_of()
    trained(client, give(client, {"a.csv": "text\nNone\n"})[0])
    assert "no reviews to learn from" in problem(client) and not names_in(tmp_path / HOME)


def test_an_upload_does_not_linger(scratch, monkeypatch):
    with client_of() as client:
        give(client, {"a.csv": EXPORT})
        (folder,) = scratch.iterdir()
        client_of()  # a second server leaves it alone
        assert folder.stat().st_mode & 0o077 == 0
    assert not names_in(scratch)

    killed = f"import os, {uploads.__name__} as u; own = u.Upload(None); os._exit(0)"
    subprocess.run([sys.executable, "-c", killed], env=os.environ | {"TMPDIR": str(scratch)})
    assert names_in(scratch)
    client = client_of()
    assert not names_in(scratch)

    monkeypatch.setattr(editor, "UPLOAD_EXPIRY", 0.01)
    client.post("/edit/begin", json={})
    while names_in(scratch):
        time.sleep(0.01)
    assert "Drop an export" in client.get("/").text


def test_the_model_that_was_last_in_use_is_opened_again(tmp_path, own_kettles, gadgets):
    home = tmp_path / HOME
    shutil.copytree(own_kettles, home / "kettles")
    shutil.copytree(gadgets.store.folder, home / "gadgets")
    (home / "killed" / ".opinion-draft").mkdir(parents=True)
    (home / "killed" / ".opinion-lock").touch()
    for name in ("kettles", "gadgets"):
        assert client_of().post("/edit/open", json={"model": id_of(home / name)}).is_success
        assert f"<code>{home / name}</code>" in client_of().get("/edit/files").text
    assert names_in(home) == ["gadgets", "kettles"]
    assert client_of().post("/edit/open", json={"model": str(own_kettles)}).is_client_error
