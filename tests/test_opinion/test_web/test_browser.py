"""The installed command's app, in a real browser."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

PAGES = """products?for=quiet product?id=T1 compare?product=T1&product=T3 themes theme?id=c1
reviews about table themes?tree docs"""


@pytest.fixture(scope="module")
def app(serving):
    with serving("demo", "--serve") as address:
        yield address


def test_from_a_need_to_its_reviews_and_back_by_keyboard(visit, app):
    page = visit(f"{app}?city=Porto")
    for _ in range(9):
        page.keyboard.press("Tab")
    page.keyboard.type("quiet\n")
    expect(page.locator("h1")).to_have_text("Best for “quiet”")
    ranked = page.locator(".product h3").all_inner_texts()
    assert sorted(ranked) == ["Fennick Lodge", "The Saltmarrow Inn"]
    count = page.locator(".need a").first
    said = count.inner_text().split()[0]
    count.press("Enter")
    expect(page.locator("h1")).to_have_text(f"{said} reviews")
    expect(page.locator("mark").first).to_be_visible()
    for step in (page.go_back, page.reload):
        step()
        expect(page.get_by_label("What do you need?")).to_have_value("quiet")
        assert page.locator(".product h3").all_inner_texts() == ranked


def test_filters_and_ticks_go_into_the_address(visit, app):
    page = visit(f"{app}products")
    page.get_by_text("Filters").click()
    page.get_by_label("Category").select_option("headphones")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".product")).to_have_count(5)
    for box in page.locator(".pick input").all()[:2]:
        box.check()
    page.get_by_role("button", name="Compare the ticked").click()
    expect(page.locator(".brief")).to_have_count(2)
    assert "category=headphones" in page.url and page.url.count("product=") == 2


def test_a_search_and_the_ticks_outlast_other_searches(visit, app):
    page = visit(f"{app}products")
    page.get_by_label("Name or place").fill("Porto")
    page.keyboard.press("Enter")
    expect(page.locator(".product")).to_have_count(2)
    page.get_by_label("Compare Fennick Lodge").check()
    page.get_by_label("What do you need?").fill("quiet")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Best for “quiet” matching “Porto”")
    page.get_by_label("Compare The Saltmarrow Inn").check()
    page.get_by_label("Name or place").fill("")
    page.get_by_text("Filters").click()
    page.get_by_label("City").select_option("Lisbon")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".tools .pick")).to_have_count(2)
    page.locator(".product .pick input").first.check()
    page.get_by_role("button", name="Worst first").click()
    expect(page.locator("h1")).to_have_text("Worst for “quiet”")
    page.get_by_label("Fennick Lodge").uncheck()
    page.get_by_role("button", name="Compare the ticked").click()
    expect(page.locator(".brief")).to_have_count(2)
    expect(page.locator(".caution")).to_contain_text("ignores the filter “Lisbon”")


def test_every_page_fits_a_phone(visit, app):
    for path in ["", *PAGES.split()]:
        page = visit(app + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_print_keeps_bars_and_intervals_without_backgrounds(visit, app):
    page = visit(f"{app}product?id=T1")
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator(".top")).to_be_hidden()
    for shape, paint in ((".bar rect + rect", "fill"), (".interval .range", "stroke")):
        drawn = page.locator(shape).first
        assert drawn.bounding_box()["width"] > 0
        assert drawn.evaluate(f"one => getComputedStyle(one).{paint}") in (
            "rgb(22, 100, 192)",
            "rgb(184, 74, 8)",
        )


def test_markup_shows_as_text(visit, serving, hostile):
    model, markup = hostile
    with serving("serve", "--model", model.store.folder) as address:
        for path, name in (
            ("", "city"),
            ("products", "for"),
            ("compare", "product"),
            ("product", "id"),
        ):
            page = visit(f"{address}{path}?{urlencode({name: markup})}")
            assert markup[:40] in page.locator("body").inner_text()
            assert not page.locator("img, script").count()
        page.locator(".tiles a").first.click()
        expect(page.locator(".review .text").first).to_contain_text("<script>ran=1</script>")
        assert not page.locator("img, script").count()
