import ast
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer
import user

import cli
from corpora import SAMPLES, InputError
from corpora.messages import Command, Message, Parameter, column_for
from opinion.terminal import progress_bars
from opinion.terminal.wording import spell, worded

ROOT = Path(cli.__file__).parent


@pytest.mark.parametrize(
    ("named", "in_python", "in_a_terminal"),
    [
        (Parameter("min_reviews"), "`min_reviews`", "--min-reviews"),
        (Parameter("needs", "good bed"), "`needs='good bed'`", "--for 'good bed'"),
        (column_for("stars", ""), "`columns={'stars': ''}`", "--column stars="),
        (
            Command("aspects", (Parameter("by_category", True),)),
            "`aspects(by_category=True)`",
            "`opinion aspects --by-category`",
        ),
    ],
)
def test_each_view_spells_a_parameter_its_own_way(named, in_python, in_a_terminal):
    message = Message("a.csv: {}", Message("Use {}.", named))
    assert str(message) == f"a.csv: Use {in_python}."
    assert message.parameters == list(getattr(named, "parameters", [named]))
    assert worded(message) == f"a.csv: Use {in_a_terminal}."


def test_every_parameter_that_the_library_names_is_a_real_flag():
    commands = typer.main.get_command(cli.app).commands.values()
    flags = {flag for command in commands for option in command.params for flag in option.opts}
    named = {
        node.args[0].value
        for package in ("corpora", "opinion", "recsys")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Parameter"
        if isinstance(node.args[0], ast.Constant)
    }
    assert len(named) > 20
    assert {spell(Parameter(name)) for name in named - {"reviews", "theme"}} <= flags


def test_braces_in_users_text_are_only_text(gadgets):
    with pytest.raises(InputError, match="no category '{0.__class__}'"):
        gadgets.query(category="{0.__class__}")
    with pytest.raises(InputError, match="'{x}' is no clear date") as raised:
        gadgets.query(since="{x}")
    assert raised.value.message.parameters == [Parameter("since")]


def test_the_command_words_errors_and_notices_with_flags(gadgets, tmp_path):
    model = "--model", gadgets.store.folder
    assert user.error("query", "--top", 0, *model) == "Error: --top is 1 or more, not 0."
    assert "To rank by a need, use --for." in user.run("query", "qqq", *model).stderr
    undated = "train", SAMPLES / "reviews.csv", "--model", tmp_path / "m", "--column", "date=city"
    assert "out with --column date= (--skip-bad-rows" in user.error(*undated, "--cluster", "local")


def test_a_log_shows_the_total_of_a_slow_step_only(monkeypatch, caplog):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(progress_bars, "monotonic", lambda: clock.now)
    with progress_bars.progress() as show:
        for done, clock.now in enumerate([0, 1, 12, 13, 40]):  # noqa: B020
            show("Scoring", done, 4)
        for done, clock.now in ((0, 40), (37, 55), (100, 70)):  # noqa: B020
            show("Reading", done, 100)
    assert caplog.messages == ["Scoring...", "Scoring: 2 of 4", "Reading...", "Reading: 37%"]


def test_a_bar_shows_its_total(monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress_bars.progress() as show:
        show("Reading", 37, 100)
        show("Scoring", 2, 4)
    drawn = capsys.readouterr().err
    assert "37%" in drawn and "2 of 4" in drawn
