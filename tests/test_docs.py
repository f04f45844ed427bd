"""The manual's `sh` and `python` blocks run, and each `text` block is what an example prints."""

import dataclasses
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import user
from typer.testing import CliRunner

import cli
import opinion
import recsys
from corpora import SAMPLES
from corpora.language import load_language

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = "".join(PAGES.values())
COMMANDS = typer.main.get_command(cli.app).commands
QUERIES = [name for name in opinion.__all__ if name.endswith("Query")]

TRAIN_SHOP = "opinion train reviews.csv --model shop"
NO_ENCODER = "--encoder none"
OMITTED = "..."
DIAGRAMS = "architecture.md"  # the one page whose `text` blocks are no output
DECIMAL = re.compile(r"([+-]?\d+\.\d+)")
LAST_DIGIT_SLACK = 2  # machines round sums differently; words and counts must still be equal


def fenced(text):
    """Each block's kind and content."""
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def blocks(text, kind):
    return [content for its_kind, content in fenced(text) if its_kind == kind]


def examples(page):
    """Each command, and its shown output. A `text` block belongs to the command just above it."""
    found, previous = [], None
    for kind, content in fenced(PAGES[page]):
        if kind == "sh":
            found += [(line, None) for line in content.splitlines() if line.startswith("opinion")]
        elif kind == "text" and page.name != DIAGRAMS:
            assert previous == "sh", f"No example prints this, so give it another kind:\n{content}"
            found[-1] = (found[-1][0], content)
        previous = kind
    return found


def same_line(shown, printed):
    """Padding doesn't count, and a decimal may differ a little in its last digit."""
    ours, theirs = (DECIMAL.split(" ".join(line.split())) for line in (shown, printed))
    if ours[::2] != theirs[::2]:
        return False
    return all(
        round(abs(float(a) - float(b)) * 10 ** len(a.partition(".")[2])) <= LAST_DIGIT_SLACK
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def matches(shown, printed):
    """Whether the lines are the same, where a line of three dots stands for any others."""
    if not shown:
        return not printed
    if shown[0] == OMITTED:
        return any(matches(shown[1:], printed[start:]) for start in range(len(printed) + 1))
    return bool(printed) and same_line(shown[0], printed[0]) and matches(shown[1:], printed[1:])


def in_a_shell(line):
    """What the reader sees: messages and results, in their order."""
    done = subprocess.run(
        ["sh", "-c", line],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"COLUMNS": "100", "PYTHONUNBUFFERED": "1"},
    )
    assert done.returncode == 0, f"{line}\n{done.stdout}"
    return done.stdout


def names_in(text):
    return re.findall(r"`(\w+)`", text)


@pytest.mark.parametrize(
    "page",
    [page for page, text in PAGES.items() if examples(page) or blocks(text, "python")],
    ids=lambda page: page.name,
)
def test_the_examples_run_and_print_what_is_shown(page, shop, tmp_path, monkeypatch):
    """A start and a training for every example would be slow, so most run in this process."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(user.COMMAND).parent), prepend=os.pathsep)
    for line, shown in examples(page):
        if shown:
            printed = in_a_shell(line)
            assert matches(shown.splitlines(), printed.splitlines()), f"{line}\n{printed}"
        elif page.name == "README.md" or {"|", ">"} & {*shlex.split(line)}:
            in_a_shell(line)
        elif line in (TRAIN_SHOP, f"{TRAIN_SHOP} {NO_ENCODER}"):
            shutil.copytree(shop.store.folder, "shop", dirs_exist_ok=True)
        else:
            result = CliRunner().invoke(cli.app, shlex.split(line)[1:], catch_exceptions=False)
            assert result.exit_code == 0, f"{line}\n{result.output}"
    if program := "".join(blocks(PAGES[page], "python")):
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def test_no_shown_output_depends_on_the_encoder():
    """The tests have none and a reader has one, so they would see different themes."""
    for page in PAGES:
        trainings = []
        for line, shown in examples(page):
            if line.startswith("opinion train"):
                trainings.append(line)
            if shown:
                assert all(NO_ENCODER in one for one in trainings), (page.name, line)


@pytest.mark.parametrize(
    ("shown", "true"),
    [
        ("Reviews: 12\nhinges +0.25\nfit -0.10", True),
        ("Reviews: 12\nhinges   +0.26\n...", True),
        ("...\nfit -0.10", True),
        ("Reviews: 13\n...", False),
        ("...\nhinges +0.28\n...", False),
        ("...\nfit +0.10", False),
        ("...\nbattery +0.25\n...", False),
        ("Reviews: 12\nhinges +0.25", False),
        ("...\nfit -0.10\nhinges +0.25\n...", False),
    ],
)
def test_only_padding_rounding_and_marked_omissions_are_forgiven(shown, true):
    assert matches(shown.splitlines(), ["Reviews: 12", "hinges +0.25", "fit -0.10"]) == true


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_every_flag_is_in_the_docs(name):
    assert f"opinion {name}" in COMMANDS[name].help.partition("Example:")[2]
    assert f"opinion {name}" in MANUAL
    documented = set(re.findall(r"--\w[\w-]*", MANUAL))
    for option in COMMANDS[name].params:
        flags = [flag for flag in option.opts + option.secondary_opts if flag.startswith("--")]
        assert not flags or documented.intersection(flags), flags


@pytest.mark.parametrize("name", QUERIES)
def test_the_python_page_lists_each_querys_fields(name):
    page = PAGES[ROOT / "docs/python.md"]
    in_order = names_in(re.search(rf"^\| `{name}` \|(.*)", page, re.MULTILINE)[1])
    unfiltered, filters = re.search(r"All but (.*) also take the filters([^.]*)", page).groups()
    keywords = [] if name in names_in(unfiltered) else names_in(filters)

    # `among` is not compared, because the model sets it and the caller doesn't.
    fields = [field for field in dataclasses.fields(getattr(opinion, name)) if field.compare]
    assert in_order == [field.name for field in fields if not field.kw_only]
    assert {*in_order, *keywords} == {field.name for field in fields}


@pytest.mark.parametrize("name", [*opinion.__all__, *recsys.__all__])
def test_every_public_python_name_is_in_the_docs(name):
    code = " ".join([*blocks(MANUAL, "python"), *re.findall(r"`[^`\n]+`", MANUAL)])
    assert re.search(rf"\b{name}\b", code)


def test_the_languages_page_has_a_file_that_loads_and_names_every_key(file):
    page = PAGES[ROOT / "docs/languages.md"]
    written = "".join(blocks(page, "toml"))
    language = load_language(file("danish.toml", written))
    assert language.resources == load_language("en").resources
    assert language.lists.keys() <= {*names_in(page), *re.findall(r"(\w+) =", written)}


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", text):
            linked = page.parent / target if target else page
            assert linked.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
                assert anchor in slugs, (page.name, target, anchor)
