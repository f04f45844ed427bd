"""The installed command, run as a user runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

import cli

COMMAND = str(Path(sys.executable).with_name("opinion"))


def run(*arguments, stdin=None, **environment):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"COLUMNS": "80"} | environment,
    )


def output(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(*arguments, stdin=None):
    """In this process, which saves the second that a start takes."""
    words = [*map(str, arguments), "--format", "json"]
    result = CliRunner().invoke(cli.app, words, stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def error(*arguments, **options):
    """The one message of a run that must fail."""
    done = run(*arguments, **options)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    assert done.stderr.count("Error:") == 1
    return done.stderr.splitlines()[-1]


def snapshot(folder):
    return {
        str(p.relative_to(folder)): p.read_bytes()
        for p in folder.rglob("*")
        if p.is_file() and p.stat().st_size
    }
