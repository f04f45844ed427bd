import gc
import io
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pandas as pd
import pytest
import user
from fastapi.testclient import TestClient

import opinion
from corpora import InputError
from corpora.limits import BODY_BYTES
from opinion.answers import review_lookup
from opinion.web.server import api
from opinion.web.server.guard import Access
from opinion.web.server.live import LiveSite
from opinion.web.server.parameters import Parameters
from recsys import Ads, Cities, Items, Orders, Venues, load, web_app

RECOMMENDATIONS = {
    Items: {"user": "u7", "new": True},
    Ads: {"user": "7", "category": "bikes"},
    Cities: {"text": "wine"},
    Orders: {"at": "45.02,7.01"},
    Venues: {"must": "Italian", "near": "45.02,7.01"},
}


def client_of(*folders, access=None, host="localhost"):
    return TestClient(web_app(folders, access), f"http://{host}")


def described(client, address, undescribed=()):
    """Its rows, which must have the fields and the types that /openapi.json gives them."""
    kinds = [
        kind for base in Parameters.__subclasses__() for kind in (base, *base.__subclasses__())
    ]
    command = address.partition("?")[0]
    (row,) = {kind.row for kind in kinds if getattr(kind, "command", None) == command}
    reply = client.get(f"/api/{address}")
    api.reply_of(row).model_validate_json(reply.text, strict=True)
    fields = client.app.openapi()["components"]["schemas"][row.__name__]["properties"]
    assert reply.json()["rows"][0].keys() - fields.keys() == {*undescribed}
    return reply.json()["rows"]


@pytest.fixture(scope="module")
def client(shop):
    return client_of(shop.store.folder)


@pytest.mark.parametrize(
    ("address", "command"),
    [
        ("query?for=quiet&top=2&min-reviews=5&worst&city=", "query --for quiet --top 2 --worst"),
        ("themes?product=H1&side=praise", "themes H1 --side praise"),
        ("compare?products=H1&products=H2", "compare H1 H2"),
        ("reviews?about=battery&where=stars=1", "reviews --about battery --where stars=1"),
    ],
)
def test_an_endpoint_gives_its_commands_rows(address, command, client, shop):
    reply = client.get(f"/api/{address}").json()
    assert reply["rows"] == user.rows(*command.split(), "--model", shop.store.folder) != []
    assert reply["notices"][0].keys() == {"kind", "caution", "message", "facts"}


def test_the_brief_and_the_codebook_are_those_of_the_library(client, shop):
    brief = described(client, "brief?period=year&about=battery")
    expected = shop.brief(period="year", about="battery")
    assert [row["sentence"] for row in brief] == expected["sentence"].tolist()
    entries = pd.DataFrame(described(client, "codebook"))
    assert entries.values.tolist() == shop.codebook().values.tolist()


@pytest.mark.parametrize(
    ("address", "columns"),
    [
        ("query", []),
        ("query?for=quiet,battery&top=20", []),
        ("themes?tree", []),
        ("themes?by=city", ["city"]),
        ("compare?product=T1", []),
        ("aspects", []),
        ("aspects?by_category&for=battery", []),
        ("reviews", ["city"]),
        ("reviews?about=battery", ["city"]),
        ("score?text=good&text=&explain", []),
        ("cities?text=breakfast", []),
    ],
)
def test_rows_are_as_they_are_described(address, columns, client):
    described(client, address, columns)


@pytest.mark.parametrize(
    ("address", "columns"),
    [("themes", []), ("codebook", []), ("themes?rising&by=version", ["version"])],
)
def test_estimates_and_rises_are_as_they_are_described(address, columns, branches):
    described(client_of(branches.store.folder), address, columns)


def test_the_description_is_a_page_too(client):
    page = client.get("/docs").raise_for_status().text
    assert all(f"<code>{name}</code>" in page for name in ("for", "stars_gain", "evidence"))
    assert "<script" not in page and "http" not in page


@pytest.mark.parametrize("query", ["", "top=50", "top=70&offset=20", "offset=999", "theme=c1"])
def test_reviews_in_batches_are_the_reviews_at_once(query, client, monkeypatch):
    def replies():
        table = client.get(f"/api/reviews?category=headphones&{query}&format=csv").text
        whole = client.get(f"/api/reviews?category=headphones&{query}").json()
        return pd.read_csv(io.StringIO(table)).to_json(), whole

    at_once = replies()
    monkeypatch.setattr(review_lookup, "BATCH", 50)
    assert replies() == at_once


def test_a_download_has_its_name_and_suits_a_spreadsheet(client):
    reply = client.get("/api/reviews", params={"theme": "c1", "download": "won't fit/../\r\n"})
    assert reply.headers["content-disposition"] == 'attachment; filename="wont-fit.csv"'
    assert reply.content.startswith(b"\xef\xbb\xbfreview_id,")
    assert pd.read_csv(io.StringIO(reply.text))["date"].str.fullmatch(r"[\d-]+ [\d:]+").all()
    themes = pd.read_csv(io.StringIO(client.get("/api/themes?download=x").text))
    assert "nps_gain" not in themes and themes["share"].equals(themes["share"].round(4))
    named = client.get("/api/codebook?download=thé").headers["content-disposition"]
    assert named.endswith("UTF-8''th%C3%A9.csv")
    assert client.get("/api/reviews?format=csv").content.startswith(b"review_id,")


def test_texts_are_scored_from_an_address_or_a_body(client):
    texts = ["Wonderful sound", "Flimsy and awful", ""]
    rows = client.post("/api/score", json={"text": texts}).json()["rows"]
    assert [row["polarity"] for row in rows] == [1, -1, 0]
    assert client.get("/api/score", params={"text": texts}).json()["rows"] == rows


def test_saved_recommenders_answer_beside_each_other(tmp_path):
    for kind in RECOMMENDATIONS:
        kind.fit().save(tmp_path / kind.command)
    client = client_of(*tmp_path.iterdir())
    for kind, query in RECOMMENDATIONS.items():
        rows = pd.DataFrame(described(client, f"{kind.command}?{urlencode(query)}"))
        expected = load(tmp_path / kind.command).recommend(**query)
        assert rows[[kind.item, "why"]].equals(expected[[kind.item, "why"]])
    assert client.get("/api/venues?queries=q.csv").status_code == 400
    assert client.get("/api/query").status_code == 404 and client.get("/").is_success
    with pytest.raises(InputError, match="second one of its kind"):
        web_app([tmp_path / "ads"] * 2)


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("query?top=0", 400, "`top`"),
        ("query?top=" + "9" * 30, 400, "`top`"),
        ("query?model=shop", 400, "`model`: there is no such parameter"),
        ("score?file=reviews.csv", 400, "`file`: there is no such parameter"),
        ("query?category=headfones", 400, "Did you mean 'headphones'"),
        ("query?for=helipad", 400, "`/api/aspects?by_category=true`"),
        ("themes?rising&sort=impact", 400, "Leave `sort` out"),
        ("compare", 400, "`product`"),
        ("train", 404, "query, themes"),
        ("query?for=" + "x" * 20_000, 414, "16,000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_gets_one_message(address, status, cause, client):
    reply = client.get(f"/api/{address}")
    assert reply.status_code == status and cause in reply.json()["error"]


def test_it_is_described_and_only_reads(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert "for" in [one["name"] for one in paths["/api/query"]["get"]["parameters"]]
    assert [path for path, methods in paths.items() if methods.keys() != {"get"}] == ["/api/score"]
    assert client.delete("/api/reviews").status_code == 405
    assert client.get("/api/health").json()["status"] == "ok"


def test_a_large_body_is_refused_whether_or_not_it_says_its_size(client):
    for content in (b" " * (BODY_BYTES + 1), iter([b" " * BODY_BYTES] * 2)):
        assert client.post("/api/score", content=content).status_code == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "localhost.example"}, 400),
        ({"Host": "example@localhost"}, 400),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_other_sites_are_kept_out(headers, status, client):
    reply = client.get("/api/health", headers=headers)
    assert reply.status_code == status and "access-control-allow-origin" not in reply.headers
    assert reply.headers["content-security-policy"].startswith("default-src 'none'")


def test_another_address_needs_a_token(shop):
    refusal = user.error(
        "serve", "--model", shop.store.folder, "--host", "0.0.0.0", OPINION_TOKEN=""
    )
    assert "--token" in refusal
    access = Access("0.0.0.0", "sésame", ["reviews.example"])
    client = client_of(shop.store.folder, access=access, host="reviews.example")
    for path in ("/", "/api/query", "/openapi.json"):
        assert client.get(path).status_code == client.get(path, auth=("", "no")).status_code == 401
        assert client.get(path, auth=("anyone", "sésame")).is_success
    bearer = {"Authorization": "Bearer sésame".encode()}
    assert client.get("/api/health", headers=bearer).is_success
    assert client.get("/api/health", headers=bearer | {"Host": "other.example"}).status_code == 400


def test_an_update_is_picked_up_and_no_request_fails(own_kettles):
    client = client_of(own_kettles)

    def total(_=None):
        return client.get("/api/reviews?top=1").json()["notices"][-1]["facts"]["reviews"]

    before, seen = total(), set()
    new = pd.DataFrame({"product_id": ["new"], "text": "A wonderful kettle that boils quickly."})
    with ThreadPoolExecutor(3) as pool:
        update = pool.submit(opinion.update, new, own_kettles)
        while not update.done():
            seen.update(pool.map(total, range(2)))
    assert seen <= {before, before + 1} and total() == before + 1
    (own_kettles / "model.json").write_text("{")
    assert total() == before + 1


def test_the_model_from_before_an_update_is_freed(own_kettles):
    live, freed = LiveSite(own_kettles), threading.Event()
    weakref.finalize(live().model, freed.set)
    opinion.update(pd.DataFrame({"product_id": ["new"], "text": "A fine kettle."}), own_kettles)
    gc.disable()
    try:
        live()
        assert freed.wait(60)
    finally:
        gc.enable()


def test_a_program_that_only_makes_the_app_ends_quietly(shop):
    program = "import recsys, sys; recsys.web_app(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", program, shop.store.folder], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
