import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import planted
import pytest
import user

import opinion
from corpora import InputError, Reading
from corpora.layouts.layout import Layout
from corpora.reading.locations import expand

TABLE = planted.corpus([0.7])[["date", "text"]]
FILES = {
    "kettle.csv.gz": gzip.compress(TABLE.to_csv(index=False).encode()),
    "kettle.parquet": TABLE.to_parquet(),
}
SIGNED = "?sig=SECRET%2F%3D.x"


class Storage(BaseHTTPRequestHandler):
    """Like a signed address: it takes only GET, only with the query as it was, and no ranges."""

    def do_GET(self):
        name = self.path[1:].removesuffix(SIGNED)
        self.send_response(200 if name in FILES else int(name[:3]))
        self.end_headers()
        self.wfile.write(FILES.get(name, b""))

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def url():
    with HTTPServer(("127.0.0.1", 0), Storage) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lambda name: f"http://jo:SECRET@127.0.0.1:{server.server_port}/{name}{SIGNED}"
        server.shutdown()


@pytest.mark.parametrize("name", ["kettle.csv.gz", "kettle.parquet"])
def test_a_signed_address_is_read_and_its_secrets_go_nowhere(url, name, tmp_path, caplog):
    listed = opinion.train(url(name), tmp_path).reviews()
    assert set(listed["product_id"]) == {"kettle"} and f"{name}:2" in set(listed["review_id"])
    assert "SECRET" not in listed.to_csv() + caplog.text + str(user.snapshot(tmp_path))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("403.csv", "answers 403"), ("404.csv", "not exist"), ("500.csv", "answers 500")],
)
def test_an_http_error_is_one_message_without_secrets(url, name, cause, tmp_path):
    with pytest.raises(InputError, match=cause) as caught:
        opinion.train(url(name), tmp_path)
    assert "SECRET" not in str(caught.value)


@pytest.mark.parametrize("given", ["", "**/*"])
def test_hidden_files_and_folders_are_not_data(tmp_path, given):
    root = tmp_path / "_exports"
    for name in ("a/r.csv", "_delta_log/0.json", ".git/x.txt", "a/_old/r.csv", "~$r.xlsx"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("text\nx")
    assert expand([root / given], but=tmp_path / "m") == [(root / "a/r.csv").as_posix()]


@pytest.mark.parametrize("save", ["to_csv", "to_parquet"])
@pytest.mark.parametrize(
    ("folder", "value"), [("A%26B", "A&B"), ("__HIVE_DEFAULT_PARTITION__", "")]
)
def test_partition_folders_give_columns(tmp_path, save, folder, value):
    (path := tmp_path / f"category={folder}" / f"a.{save[3:]}").parent.mkdir()
    getattr(pd.DataFrame({"text": ["x"]}), save)(path, index=False)
    table = Layout("table", {"text": "", "category": ""}, ["text"]).load(path, Reading())
    assert table["category"].tolist() == [value]
