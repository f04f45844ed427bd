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
from corpora import SAMPLES

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
COMMANDS = typer.main.get_command(cli.app).commands


def blocks(text, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(text):
    """Installing is left to the make targets."""
    lines = [line for block in blocks(text, "sh") for line in block.splitlines()]
    return [line for line in lines if line.startswith("opinion")]


@pytest.mark.parametrize(
    "page",
    [page for page, text in PAGES.items() if commands(text) or blocks(text, "python")],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, shop, tmp_path, monkeypatch):
    """The README's go through a shell. Elsewhere, a start and a training for each would be slow."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(user.COMMAND).parent), prepend=os.pathsep)
    for line in commands(PAGES[page]):
        if page.name == "README.md" or {"|", ">"} & {*shlex.split(line)}:
            done = subprocess.run(["sh", "-c", line], capture_output=True, text=True)
            assert done.returncode == 0, f"{line}\n{done.stderr}"
        elif line == "opinion train reviews.csv --model shop":
            shutil.copytree(shop.store.folder, "shop", dirs_exist_ok=True)
        else:
            result = CliRunner().invoke(cli.app, shlex.split(line)[1:], catch_exceptions=False)
            assert result.exit_code == 0, f"{line}\n{result.output}"
    if program := "".join(blocks(PAGES[page], "python")):
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_every_flag_is_in_the_docs(name):
    manual = "".join(PAGES.values())
    assert f"opinion {name}" in COMMANDS[name].help.partition("Example:")[2]
    assert f"opinion {name}" in manual
    for option in COMMANDS[name].params:
        flags = [flag for flag in option.opts + option.secondary_opts if flag.startswith("--")]
        assert not flags or any(flag in manual for flag in flags), flags


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#:]+)(?:#([^)]+))?\)", text):
            assert (page.parent / target).exists(), (page.name, target)
            if anchor:
                headings = re.findall(
                    r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.MULTILINE
                )
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]
