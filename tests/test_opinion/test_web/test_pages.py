import html
import io
import re
from pathlib import Path

import pandas as pd
import planted
import pytest
from fastapi.testclient import TestClient

import opinion
from corpora.messages import Notice
from opinion.web.views import themes
from opinion.web.views.requests import understood
from recsys import web_app


def client_of(model):
    return TestClient(web_app(model.store.folder), "http://localhost")


@pytest.fixture(scope="module")
def client(shop):
    return client_of(shop)


@pytest.fixture(scope="module")
def survey(branches):
    return client_of(branches)


def words(client, address):
    """The page as it reads."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", client.get(address).text)).split())


def counts(page):
    return links(page, r'<a href="([^"]+)" class="(?:count|more)">([\d,]+)')


def links(page, pattern):
    return [(html.unescape(href), html.unescape(text)) for href, text in re.findall(pattern, page)]


@pytest.mark.parametrize(
    "address",
    [
        "/?category=headphones&since=2024-06",
        "/products?for=a+quiet+hotel+with+a+good+breakfast&city=Porto",
        "/products?for=a+quiet+hotel+in+Porto",
        "/product?id=T1&where=stars=5",
        "/theme?id=c1&category=headphones",
        "/compare?product=T1&product=T3&city=Lisbon",
        "/themes?tree&where=stars<=2",
    ],
)
def test_every_count_and_quote_opens_its_reviews(address, client):
    page = client.get(address).raise_for_status().text
    assert len(found := counts(page)) > 5
    for href, count in found[:: len(found) // 12 + 1]:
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
        ("/?period=day", "Period is week"),
        ("/compare?product=T1&where=stars", "The condition takes"),
        ("/themes?rising&sort=impact", "“Rising” lists ongoing rises first. Leave the order out."),
        ("/table?where=product_id=T1", "no products or groups"),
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


def test_a_released_model_answers_while_it_is_read_ahead():
    folder = Path(planted.__file__).parent / "fixtures" / "format-1"
    assert "What to fix first" in TestClient(web_app(folder), "http://localhost").get("/").text


def test_the_ranking_for_a_need_is_that_of_the_library(client, shop):
    page, rows = client.get("/products?for=battery").text, shop.query(needs="battery", top=20)
    shown = re.findall(r'data-id="(\w+)">\s*<span class="rank">([^<]+)', page)
    assert shown == [
        *zip(rows["product_id"], rows["rank"].astype("string").fillna("–"), strict=True)
    ]
    assert page.count("No rank for this") == rows["rank"].isna().sum() > 0


def test_a_need_goes_along_to_a_product_and_a_comparison(client):
    (href, _), *_ = links(
        client.get("/products?for=quiet").text, r'href="(/product\?[^"]+)"( class)'
    )
    for address in (href, "/compare?product=T1&product=T3&for=quiet"):
        assert "For “quiet”" in (page := client.get(address).text) and "about=quiet" in page


def test_an_unclear_name_in_a_comparison_offers_those_that_match(client):
    page = client.get("/compare?product=T1&product=porto").text
    assert "Which one is “porto”?" in page and "/compare?product=T1&amp;product=T3" in page


def test_the_overview_opens_on_the_brief(survey, branches):
    page, lines = words(survey, "/?period=quarter"), branches.brief(period="quarter")
    assert lines["changed"].any() and "Q4 2023 against Q3 2023" in page
    for line in lines.itertuples():
        gain = f"{line.value:+.1f} NPS points ({line.low:+.1f} to {line.high:+.1f})"
        assert (gain if line.section == "fix" else line.sentence) in page
    top = branches.themes().iloc[0]
    assert f"Estimated reviews: {top.estimate} ({top.low} to {top.high})" in page
    assert "precision 100%" in words(survey, f"/theme?id={top.theme_id}")


def test_a_thin_month_gives_way_to_a_longer_period(client):
    assert "Q3 2025 against Q2 2025" in words(client, "/")
    assert "Try a longer period." in words(client, "/?period=month")


@pytest.mark.parametrize(
    "address",
    [
        "/?period=quarter&since=2023-10-15",
        "/themes?rising&since=2023-06",
        "/themes?rising&by=version&where=version=1.2&where=version=1.3&where=version=1.12",
        "/themes?product=birch",
    ],
)
def test_a_count_narrows_its_own_list_and_no_later_page(address, survey):
    page = survey.get(address).text
    assert (found := counts(page)[:8])
    for href, count in found:
        listed = survey.get(href).text
        assert f"<h1>{count} review" in listed, href
        assert links(listed, r'href="([^"]+)">(Products)') == links(
            page, r'href="([^"]+)">(Products)'
        )
    ((download, _),) = links(listed, r'href="([^"]+)">(Download CSV)')
    assert len(pd.read_csv(io.StringIO(survey.get(download).text))) == int(count)


@pytest.mark.parametrize("address", ["/table", "/table?by=city&where=stars<=2"])
def test_a_cell_of_the_table_opens_its_reviews(address, survey):
    page = survey.get(address).text
    cells = links(page, r'title="(\d+) of [^>]*><a href="([^"]+)"')
    assert len(cells) > 5 and 'class="marked complaint"' in page
    for count, href in cells[::3]:
        assert f"<h1>{count} review" in survey.get(href).text, href


def test_a_cross_strikes_a_word_or_a_need(client):
    def crosses(address):
        found = links(client.get(address).text, r'href="([^"]+)" title="Leave out “([^”]+)')
        return {what: href for href, what in found}

    first = crosses("/products?for=a+quiet+hotel+with+a+good+breakfast&words=Porto")
    assert crosses(first["noisy"]).keys() == first.keys() - {"noisy", "quiet"} | {"quiet -noisy"}
    assert first["good breakfast"] == "/products?words=Porto&for=quiet"
    placed = crosses("/products?for=quiet,+breakfast,+not+in+Porto")
    assert "Reviews of Porto are left out" in words(client, placed["noisy"])


def test_every_wording_is_shown_and_its_cross_takes_its_own_word():
    said = {"free parking": 9, "free parkings": 1, **{f"w{n} + parking": 1 for n in range(30)}}
    facts = {"need": "free parking", "reviews": 40, "avoided": False}
    (need,) = understood([Notice("counted", "", wordings=said, **facts)])
    assert [word["struck"] for word in need["words"]] == [None, *(f"w{n}" for n in range(30))]
    assert need["words"][0]["shown"] == "free parking, free parkings"


def test_a_theme_comes_up_most_where_its_share_is_highest(client, shop, monkeypatch):
    monkeypatch.setattr(themes, "MOST_PRODUCTS", 2)
    every = shop.themes(by="product_id").query("reviews >= 3").groupby("theme_id")
    differ = 0
    for theme_id, own in every:
        page = client.get(f"/theme?id={theme_id}").text
        highest = own.nlargest(2, ["share", "reviews"])["product_id"].tolist()
        assert re.findall(r"/product\?id=(\w+)", page) == highest
        differ += highest != own.nlargest(2, "reviews")["product_id"].tolist()
    assert differ


def test_a_filter_that_would_hide_a_named_product_is_turned_off(survey):
    page = words(survey, "/compare?product=birch&product=cedar&city=Paris&since=2023-06")
    assert "This page ignores the filter “Paris”, which" in page
    assert "Leak Guard (Paris)" in page and "Leak Guard (London)" in page
    assert "ignores the filter “Paris”" in words(survey, "/product?id=cedar&city=Paris")
    assert "ignores" not in words(survey, "/compare?product=ash&city=Paris&off=city")


def test_a_product_has_its_main_complaint_or_says_that_none_stands_out(client, shop):
    rows = client.get("/products").text.split('<li class="product" data-id="')[1:]
    for row in rows:
        largest = shop.themes(row.partition('"')[0], top=1).query("reviews >= 3")["name"]
        first = re.search(r'<li class="complaint">− ([^<]+) <|No complaint stands out', row)
        assert largest.empty or html.unescape(first[1]) == largest[0]
    assert any("No complaint stands out" in row for row in rows)


def test_the_themes_show_their_effect_and_what_they_leave_unexplained(client, shop, hotels):
    page, answer = words(client, "/themes?sort=impact"), shop.answer(opinion.ThemeQuery())
    assert f"Without it: {answer.rows['stars_gain'].max():+.3f} stars (" in page
    assert f"No theme explains {answer.notices[0].facts['unexplained']} of those" in page
    assert "on the score" in words(client_of(hotels), "/themes?sort=impact")


def test_a_download_is_named_for_its_theme(client, shop):
    ((href, _),) = links(client.get("/theme?id=c1").text, r'href="([^"]+)">(Download CSV)')
    name = shop.theme_store.listed.by_id("c1").name.replace(" ", "-")
    assert f'"{name}-reviews.csv"' in client.get(href).headers["content-disposition"]


def test_a_product_with_few_reviews_is_listed_and_no_parameter_is_named(client):
    assert "Fennick Lodge" in words(client, "/products?words=fennick+lodge&since=2025-10")
    page = words(client, "/products?words=fennick+lodge&city=Lisbon")
    assert "No such product has a scored review" in page and "min_reviews" not in page
