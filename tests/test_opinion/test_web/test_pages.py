import html
import io
import re

import pandas as pd
import planted
import pytest
from fastapi.testclient import TestClient

import opinion
from recsys import web_app


def client_of(model):
    return TestClient(web_app(model.store.folder), "http://localhost")


@pytest.fixture(scope="module")
def client(shop):
    return client_of(shop)


def links(page, pattern):
    return [(html.unescape(href), html.unescape(text)) for href, text in re.findall(pattern, page)]


@pytest.mark.parametrize(
    "address",
    [
        "/?category=headphones&since=2024-06",
        "/products?for=a+quiet+hotel+with+a+good+breakfast&city=Porto",
        "/product?id=T1&where=stars=5",
        "/theme?id=c1&category=headphones",
        "/compare?product=T1&product=T3",
    ],
)
def test_every_count_and_quote_opens_its_reviews(address, client):
    page = client.get(address).raise_for_status().text
    counts = links(page, r'<a href="([^"]+)" class="count">([\d,]+)')
    assert len(counts) > 5
    for href, count in counts[:: len(counts) // 12 + 1]:
        assert f"<h1>{count} review" in client.get(href).text, href
    for href, quote in links(page, r'<a href="([^"]+)"><q>([^<]+)</q>')[::3]:
        (marked,) = re.findall("<mark>(.*)</mark>", client.get(href).text)
        assert quote in html.unescape(marked), href


def test_the_pages_of_a_list_add_up_to_its_download(client):
    address, seen = "/reviews?about=battery", []
    while address:
        page = client.get(address).text
        seen += re.findall(r"<span>(reviews.csv:\d+)</span>", page)
        address = html.unescape("".join(re.findall(r'rel="next" href="([^"]+)"', page)))
    ((download, _),) = links(page, r'href="([^"]+)">(Download CSV)')
    assert len(seen) > 40
    assert pd.read_csv(io.StringIO(client.get(download).text))["review_id"].tolist() == seen


def test_a_need_that_finds_nothing_is_no_dead_end(client):
    page = client.get("/products?for=helipad").text
    assert "Nobody mentions" in page and "/products?for=battery" in page and "--" not in page
    assert "/products?words=Pellick+and+Bass" in client.get("/products?for=Pellick+and+Bass").text
    assert "Pellick Bass 200" in client.get("/products?words=Pellick+and+Bass").text


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("/product?id=nope", "no product"),
        ("/theme", "no theme"),
        ("/reviews?page=0", "no page"),
        ("/themes?side=both", "praise or complaint"),
        ("/products?for=quiet&since=someday", "“From”"),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_why(address, cause, client):
    reply = client.get(address)
    assert reply.status_code == 400 and cause in reply.text


@pytest.mark.parametrize("method", ["default", "classic"])
def test_a_bare_model_has_all_its_pages(method, tmp_path):
    model = opinion.train(planted.corpus()[["text"]], tmp_path / "m", method=method)
    client, product = client_of(model), model.products.index[0]
    for path in ("/", "/products", f"/product?id={product}", "/compare", "/reviews", "/about"):
        assert client.get(path).status_code == 200, path
    opinion.report(model, tmp_path / "r.html")


def test_a_need_goes_along_to_a_product_and_a_comparison(client):
    (href, _), *_ = links(
        client.get("/products?for=quiet").text, r'href="(/product\?[^"]+)"( class)'
    )
    for address in (href, "/compare?product=T1&product=T3&for=quiet"):
        assert "For “quiet”" in (page := client.get(address).text) and "about=quiet" in page


def test_an_unclear_name_in_a_comparison_offers_those_that_match(client):
    page = client.get("/compare?product=T1&product=fennick").text
    assert "Which one is “fennick”?" in page and "/compare?product=T1&amp;product=T3" in page
