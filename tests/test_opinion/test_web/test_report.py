import shutil

import pandas as pd
import planted
import pytest
from playwright.sync_api import sync_playwright

import opinion
from corpora import InputError
from opinion.web import report

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
SCRIPT = "<script>ran=1</script>"


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser, tmp_path):
    troubles = []

    def open_report(model):
        opinion.report(model, tmp_path / "report.html")
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: r.url.endswith("report.html") or troubles.append(r.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    assert troubles == []


def names(page):
    return page.locator("li:visible .name b").all_inner_texts()


def test_search_filter_and_keyboard_on_a_phone(opened, shop):
    page = opened(shop)
    assert len(names(page)) == 13
    page.get_by_label("Need").select_option("battery")
    assert names(page)[-1] in ("Tinmouth Go", "Pellick Bass 200") and len(names(page)) == 5
    page.get_by_label("Need").select_option("")
    page.get_by_label("Search").fill("PORTO salt")
    assert names(page) == ["The Saltmarrow Inn"]
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    for part in ("mark", ".bars", "figure"):
        assert page.locator(f"details[open] {part}").first.is_visible()
    assert page.locator("#words text.down").count() > 5
    assert "AUC" in page.locator("#stars").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_in_a_review_shows_as_text(opened, tmp_path):
    name = f"'\"><img src=x>{SCRIPT}"
    hostile = pd.DataFrame(
        {
            "product_id": name,
            "category": name,
            "user_id": list("abc"),
            "text": f"the strap {SCRIPT} is awful",
        }
    )
    page = opened(opinion.train(pd.concat([planted.corpus(), hostile]), tmp_path / "m"))
    assert name in names(page)
    assert any(SCRIPT in quote for quote in page.locator("q").all_text_contents())
    assert page.evaluate("window.ran") is None


def test_a_long_list_is_cut_to_its_ends_and_says_so(gadgets, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_PRODUCTS", 2)
    opinion.report(gadgets, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count("<details>") == 2 and "This page has the 2 " in page


def test_a_report_overwrites_no_input(gadgets, file):
    for path in (gadgets.store.folder / "model.json", file("reviews.csv", "text")):
        with pytest.raises(InputError):
            opinion.report(gadgets, path)
