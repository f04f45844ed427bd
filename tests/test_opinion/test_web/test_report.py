import pytest
from playwright.sync_api import expect

import opinion
from corpora import InputError
from opinion.web import report


@pytest.fixture(scope="module")
def address(shop, tmp_path_factory):
    opinion.report(shop, path := tmp_path_factory.mktemp("report") / "report.html")
    return path.as_uri()


def listed(page):
    expect(page.locator("#status")).to_contain_text("roduct")
    return page.locator("#ranking h3").all_inner_texts()


def scores(page):
    found = page.locator("#ranking .score b").all_inner_texts()
    return [float(score.replace("−", "-")) for score in found]


def test_a_need_brings_its_own_score_count_and_quote(visit, address):
    page = visit(f"{address}#products")
    assert len(listed(page)) == 13 and scores(page) == sorted(scores(page), reverse=True)
    page.get_by_label("Search").fill("Porto, breakfast")
    assert listed(page) == ["The Saltmarrow Inn", "Fennick Lodge"]
    for row, side in zip(page.locator("#ranking > li").all(), ("praise", "complaint"), strict=True):
        expect(row.locator(".need")).to_contain_text("breakfast")
        expect(row.locator(".need")).to_contain_text("mentions")
        expect(row.locator(f"blockquote.{side}")).to_contain_text("reakfast")
    assert scores(page)[0] > 0 > scores(page)[1]


def test_nothing_vanishes_without_a_word(visit, address):
    page = visit(f"{address}#products?for=battery")
    assert len(listed(page)) == 13
    assert page.get_by_text("Not discussed").count() == 8
    page = visit(f"{address}#products?words=helipad,+no+noise")
    expect(page.locator("#status")).to_contain_text("Left out: “no noise helipad”")
    assert len(listed(page)) == 13


@pytest.mark.parametrize("words", ["SALTMARROW'S", "inn and porto", "Pórto, salt"])
def test_names_match_as_people_type_them(words, visit, address):
    page = visit(f"{address}#products")
    listed(page)
    page.get_by_label("Search").fill(words)
    assert listed(page) == ["The Saltmarrow Inn"]


def test_a_need_has_the_order_that_the_library_gives(visit, address, shop):
    for worst in ("", "true"):
        page = visit(f"{address}#products?for=battery&worst={worst}")
        rows = shop.query(needs="battery", worst=bool(worst), top=20)
        ranks = rows["rank"].astype("string").fillna("–").tolist()
        expect(page.locator("#ranking h3")).to_have_text(rows["title"].tolist())
        expect(page.locator("#ranking .rank")).to_have_text(ranks)


def test_names_match_as_they_do_in_the_library(visit, address, shop):
    page = visit(f"{address}#products")
    for words in ("bass 200", "lark", "marrow", "the inn in porto", "fennick hotels", "H4", "go"):
        page.get_by_label("Search").fill(words)
        assert {*listed(page)} == {*shop.catalogue.labels[shop.catalogue.matching(words)]} != set()


def test_a_whole_name_is_no_denial_and_namesakes_are_told_apart(visit, branches, tmp_path):
    opinion.report(branches, tmp_path / "r.html")
    page = visit((tmp_path / "r.html").as_uri())
    expect(page.locator("#fixes")).to_contain_text("NPS points")
    page.locator(".marked.complaint a:visible").first.click()
    expect(page.locator("mark")).to_be_visible()
    page.get_by_role("link", name="Products").click()
    page.get_by_label("Search").fill("No Drip Kettle")
    assert listed(page) == ["No Drip Kettle"]
    page.emulate_media(media="print")
    expect(page.locator("h1:visible")).to_have_text("Best products matching “no drip kettle”")
    page.emulate_media(media="screen")
    page.get_by_label("Search").fill("leaks")
    expect(page.locator("h1:visible")).to_contain_text("Best for “leak")
    page.get_by_role("link", name="See the names that match “leaks”").click()
    expect(page.locator("#ranking > li")).to_have_count(2)
    page.get_by_label("Search").fill("")
    for box in page.locator(".pick input").all():
        box.check()
    page.get_by_role("button", name="Compare the ticked").click()
    page.get_by_role("link", name="No Drip Kettle ✕").click()
    expect(page.locator(".brief:visible")).to_have_count(2)
    names = page.locator(".brief:visible h3").all_inner_texts()
    assert sorted(names) == ["Leak Guard (London)", "Leak Guard (Paris)"]


def test_links_lead_to_the_whole_review_and_back_restores_the_view(visit, address, shop):
    page = visit(f"{address}#products")
    listed(page)
    page.get_by_label("Search").fill("porto")
    before = listed(page)
    page.get_by_role("link", name=before[0]).click()
    expect(page.locator("h1:visible")).to_have_text(before[0])
    quote = page.locator("q:visible").first
    passage = quote.inner_text()
    quote.click()
    expect(page.locator("mark")).to_have_text(passage)
    assert page.locator(".review .text").inner_text() in shop.reviews()["text"].tolist()
    page.goto("about:blank")
    for _ in range(3):
        page.go_back()
    expect(page.get_by_label("Search")).to_have_value("porto")
    assert listed(page) == before


def test_every_link_opens_a_page_that_fits_a_phone(visit, address):
    page = visit(f"{address}#products")
    listed(page)
    page.get_by_label("Compare Fennick Lodge").check()
    page.get_by_label("Compare Tinmouth Go").check()
    page.get_by_role("button", name="Compare the ticked").click()
    expect(page.locator(".group").last).to_contain_text("Not discussed")
    faults = page.evaluate("""async () => {
        const [links, faults] = [new Set(["#overview"]), []];
        for (const link of links) {
            await new Promise(done => { onhashchange = done; location.hash = link; });
            document.querySelectorAll("a").forEach(a => links.add(a.getAttribute("href")));
            const shown = document.querySelector("[data-view]:not([hidden])");
            const marked = !link.startsWith("#review") || shown.querySelector("mark");
            const fits = document.documentElement.scrollWidth <= 360;
            if (!shown.querySelector("h1") || !marked || !fits) faults.push(link);
        }
        return [links.size, faults];
    }""")
    assert faults[0] > 100 and faults[1] == []


def test_markup_shows_as_text(visit, hostile, tmp_path):
    model, markup = hostile
    opinion.report(model, tmp_path / "r.html")
    page = visit(f"{(tmp_path / 'r.html').as_uri()}#products")
    assert markup in listed(page)
    page.get_by_role("link", name=markup).first.click()
    page.locator("q:visible").first.click()
    expect(page.locator(".review .text")).to_contain_text("<script>ran=1</script>")
    assert page.evaluate("window.ran") is None and not page.locator("img").count()


def test_a_long_list_is_cut_to_its_ends_and_says_so(gadgets, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_PRODUCTS", 2)
    opinion.report(gadgets, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count('<li class="product"') == 2 and "This page has the 2 " in page


def test_a_report_overwrites_no_input(gadgets, file):
    for path in (gadgets.store.folder / "model.json", file("reviews.csv", "text")):
        with pytest.raises(InputError):
            opinion.report(gadgets, path)
