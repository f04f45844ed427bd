import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import user
from fastapi.testclient import TestClient

import opinion
from corpora import InputError
from corpora.limits import BODY_BYTES
from opinion.web.server.guard import Access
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
        rows = pd.DataFrame(client.get(f"/api/{kind.command}", params=query).json()["rows"])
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


def test_a_program_that_only_makes_the_app_ends_quietly(shop):
    program = "import recsys, sys; recsys.web_app(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", program, shop.store.folder], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
