import re
import shutil
import subprocess
from contextlib import contextmanager

import pandas as pd
import planted
import pytest
import user
from playwright.sync_api import sync_playwright

import opinion

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens an address at a phone's width. No page may fail, or fetch from elsewhere."""
    troubles, page = [], browser.new_page(viewport={"width": 360, "height": 700})
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and troubles.append(said.text))
    own = ("file:", "http://127.0.0.1:")
    page.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))

    def opened(address):
        page.goto(address)
        return page

    yield opened
    page.close()
    assert troubles == []


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(*arguments):
        command = [user.COMMAND, *map(str, arguments), "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield next(
                    found[0] for line in server.stderr if (found := re.search(r"http\S+", line))
                )
            finally:
                server.kill()

    return serve


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """A model with markup in every field, and that markup."""
    markup = "'\"></script><img src=x onerror=ran=1><script>ran=1</script>{{7*7}}&x=#/"
    rows = dict.fromkeys(("product_id", "category", "city"), markup) | {
        "review_id": [markup + letter for letter in "abc"],
        "text": [
            f"the {thing} <script>ran=1</script> is awful" for thing in ("strap", "lid", "box")
        ],
    }
    reviews = pd.concat([planted.corpus(), pd.DataFrame(rows)])
    return opinion.train(reviews, tmp_path_factory.mktemp("hostile")), markup


@pytest.fixture(scope="session")
def branches(tmp_path_factory):
    """A checked NPS survey. Only `ash` rusts, two kettles share a name, and a fault comes late."""
    late = [planted.novelty(40, month).assign(stars=1) for month in ("2023-11-01", "2023-12-01")]
    table = pd.concat([planted.kettle_corpus(each=200), *late], ignore_index=True)
    names = {"ash": "No Drip Kettle", "birch": "Leak Guard", "cedar": "Leak Guard"}
    form = table[["product_id", "review_id", "date", "text"]].assign(
        NPS=2 * table["stars"],
        product_title=table["product_id"].map(names),
        city=table["product_id"].map({"ash": "Paris", "birch": "Paris", "cedar": "London"}),
        version=table["date"].dt.month.map("1.{}".format),
    )
    folder = tmp_path_factory.mktemp("branches")
    rows = opinion.train(form, folder).answer(opinion.ReviewQuery()).rows.set_index("review_id")
    sheet = opinion.check(60, folder)[["review_id"]]
    labels = ["|".join(own) or "-" for own in rows["theme_ids"][sheet["review_id"]]]
    return opinion.teach(sheet.assign(themes=labels), folder)
