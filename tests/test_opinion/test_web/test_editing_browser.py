"""From a file to a corrected list of complaints, with the installed command and a real browser."""

import functools
import http.server
import shutil
import threading

import planted
import pytest
import user
from playwright.sync_api import expect

import opinion
from opinion.web.editing.shelf import HOME

MARKUP = "<img src=x onerror=ran=1>\"'{{7*7}}"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PATIENCE = 120_000  # milliseconds, for the server to work on a busy machine


def press(place, name):
    """A button that changes something, and so loads a page."""
    page = getattr(place, "page", place)
    with page.expect_navigation(timeout=PATIENCE):
        place.get_by_role("button", name=name).first.click()


def edit(page, control, boxes, verb=None):
    page.get_by_role("button", name=control, exact=True).first.click()
    dialog = page.get_by_role("dialog")
    for label, text in boxes.items():
        dialog.get_by_label(label, exact=True).fill(text)
    assert_fits(page)
    press(dialog, verb or control)


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url


def test_from_a_dropped_file_to_a_corrected_count_and_back_after_a_restart(
    visit, serving, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    reviews = planted.kettle_corpus(each=60).rename(
        columns={"product_id": "zone", "planted": MARKUP}
    )
    with serving("serve") as address:
        page = visit(address)
        assert_fits(page)
        page.evaluate(DROP, ["empty.csv", ""])
        expect(page.get_by_role("alert")).to_contain_text(
            "empty.csv: it is empty", timeout=PATIENCE
        )
        page.evaluate(DROP, ["March.csv", reviews.to_csv(index=False)])
        expect(page.get_by_label("stars")).to_have_value("stars", timeout=PATIENCE)
        expect(page.get_by_label(MARKUP)).to_have_value("")
        with page.expect_navigation(timeout=PATIENCE):
            page.get_by_label("zone").select_option(label="Product or branch")
        assert_fits(page)
        press(page, "Find the themes")
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.wait_for_url(address, timeout=PATIENCE)
        folder = tmp_path / HOME / "march"
        expect(page.get_by_role("status")).to_contain_text(str(folder))
        assert list(opinion.Model(folder).products.index) == ["ash", "birch", "cedar"]

        count = int(opinion.Model(folder).themes().set_index("theme_id")["reviews"]["c1"])
        page = visit(f"{address}theme?id=c1")
        page.get_by_role("link", name="Mark its reviews").click()
        expect(page.locator("h1")).to_have_text(f"{count} reviews")
        assert_fits(page)
        press(page, "Wrong")
        expect(page.locator("h1")).to_have_text(f"{count - 1} reviews")

    with serving("serve") as address:
        page = visit(f"{address}reviews?theme=c1")
        expect(page.locator("h1")).to_have_text(f"{count - 1} reviews")
        press(page, "Undo: Marked a review wrong")
        expect(page.locator("h1")).to_have_text(f"{count} reviews")
        expect(page.get_by_role("button", name="Undo")).to_be_hidden()


@pytest.fixture(scope="module")
def served(serving, kettles, tmp_path_factory):
    folder = shutil.copytree(kettles.store.folder, tmp_path_factory.mktemp("served") / "kettles")
    with serving("serve", "--model", folder, "--edit") as address:
        yield address, folder


def test_themes_are_shaped_and_every_change_is_undone(visit, served):
    address, folder = served
    before = user.snapshot(folder)

    def names():
        return opinion.Model(folder).themes().set_index("name")

    page = visit(f"{address}theme?id=c1")
    edit(page, "Rename", {"New name": MARKUP})
    expect(page.locator("h1")).to_have_text(MARKUP)
    edit(page, "Regroup", {"Topic": "Build"})
    assert names()["aspect"][MARKUP] == "Build" and not page.locator("img").count()
    edit(page, "Split", {"Name of part 1": "Lid leaks", "Name of part 2": "Leaks from the bottom"})
    assert MARKUP not in names().index and names()["aspect"]["Lid leaks"] == "Build"
    page.get_by_text("Hidden themes").click()
    press(page, "Show again")

    edit(page, "Add a theme", {"Name": "Cable", "Description": "The cord is too short."}, "Add")
    expect(page.locator("h1")).to_have_text("Cable")
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill("Lid leaks")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(
        "To join them, use “Merge”.", timeout=PATIENCE
    )
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Merge", exact=True).click()
    page.get_by_label("Merge into").select_option("c1")
    press(page.get_by_role("dialog"), "Merge")
    expect(page.get_by_role("button", name="Separate Cable")).to_be_visible()
    press(page, "Hide")
    assert not {MARKUP, "Cable"} & {*names().index}

    left = names().index
    page.get_by_role("link", name="Most effect").click()
    press(page, f"Hide: {left[0]}")
    assert {*names().index} == {*left[1:]} and "sort=impact" in page.url
    assert "Hidden: c" not in page.content()

    for _ in range(8):
        press(page, "Undo")
    assert user.snapshot(folder) == before


def test_labelling_by_keyboard_measures_as_it_goes(visit, served):
    address, folder = served
    leaks = opinion.Model(folder).themes().set_index("name").filter(like="leak", axis=0).iloc[0]
    page = visit(f"{address}edit/label?scope={leaks['theme_id']}")
    reading, measured = page.locator(".reading"), page.get_by_label("Measured so far")
    expect(page.get_by_role("button", name="Yes")).to_be_enabled(timeout=PATIENCE)
    first = reading.inner_text()
    page.keyboard.press("y")
    page.keyboard.press("ArrowLeft")
    expect(reading).to_have_text(first)
    found = 0
    for _ in range(30):
        found += (has := "leak" in reading.inner_text())
        page.keyboard.press("y" if has else "n")
    expect(measured).to_contain_text("30 checked", timeout=PATIENCE)
    expect(measured).to_contain_text(f"{found} of {found} that you found were counted")
    assert found and measured.locator("tbody td").nth(2).inner_text() == "100%"
    assert_fits(page)

    page = visit(f"{address}edit/label")
    expect(reading).to_have_text(first, timeout=PATIENCE)
    page.keyboard.type("cord\n")
    expect(page.get_by_role("checkbox", name="cord")).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status").first).to_have_text("Saved", timeout=PATIENCE)
    assert first in set(opinion.Model(folder).reviews(theme="short cord")["text"])
    assert_fits(page)


def test_a_page_of_another_origin_cannot_write(visit, served, tmp_path):
    address, folder = served
    before = user.snapshot(folder)
    form = f'<form method="post" action="{address}edit/sample"><button>Win</button></form>'
    (tmp_path / "index.html").write_text(form)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = visit(f"http://127.0.0.1:{other.server_port}/")
        with page.expect_response(f"{address}edit/sample") as sent:
            page.get_by_role("button").click()
        other.shutdown()
    assert sent.value.status == 403 and user.snapshot(folder) == before
    expect(visit(f"{address}edit/files").locator("h1")).to_have_text("Add a file")
