import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import user

import cli
from corpora import SAMPLES

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
COMMANDS = typer.main.get_command(cli.app).commands


def blocks(text, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def examples(text):
    """A page's commands, then its Python. Installing is left to the make targets."""
    lines = [line for block in blocks(text, "sh") for line in block.splitlines()]
    commands = [["sh", "-c", line] for line in lines if line.startswith("opinion")]
    program = "".join(blocks(text, "python"))
    return commands + [[sys.executable, "-c", program]] * bool(program)


@pytest.mark.parametrize(
    "page", [p for p, text in PAGES.items() if examples(text)], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    environment = os.environ | {
        "PATH": f"{Path(user.COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    }
    for example in examples(PAGES[page]):
        done = subprocess.run(
            example, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{example[-1]}\n{done.stderr}"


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
