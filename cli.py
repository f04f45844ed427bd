"""The `opinion` command: the packages' commands assembled, and the one place that exits."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

import opinion.terminal.commands
import opinion.terminal.teaching_commands
import opinion.terminal.theme_commands
import recsys.terminal.any_model
import recsys.terminal.commands
import recsys.terminal.log_commands
from corpora.errors import InputError
from corpora.messages import Message

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
log = logging.getLogger("opinion")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"opinion {version('opinion')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Turn what people wrote into what to choose. Start with: opinion demo"""


@app.command()
def demo(
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the model in this folder.")
    ] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Show it in the web app.")] = False,
    port: Annotated[
        int, typer.Option(metavar="N", help="For --serve.")
    ] = recsys.terminal.any_model.PORT,
) -> None:
    """Train on a bundled sample, and show what comes out.

    Example: opinion demo --model shop
    """
    from tempfile import TemporaryDirectory

    from corpora.reading.folders import SAMPLES
    from opinion.pipeline import training
    from opinion.terminal import progress_bars

    log.info("The sample is model-written: its products, reviews and ratings are invented.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = model or scratch
        with progress_bars.progress() as progress:
            training.train(SAMPLES / "reviews.csv", folder, encoder="none", progress=progress)
        if serve:
            recsys.terminal.any_model.serve([folder], port=port)
            return
        print("\n$ opinion themes --category headphones --top 3", flush=True)
        opinion.terminal.theme_commands.themes(folder, category="headphones", top=3)
        print("\n$ opinion query --category headphones --top 3", flush=True)
        opinion.terminal.commands.query(folder, category="headphones", top=3)
        print(
            '\n$ opinion query --category hotels --for "quiet, good breakfast" --top 3', flush=True
        )
        opinion.terminal.commands.query(
            folder, category="hotels", needs=["quiet, good breakfast"], top=3
        )
    passions = "old churches, musuems and vino, but no beaches"
    print(f'\n$ opinion cities "{passions}" --top 3', flush=True)
    recsys.terminal.commands.cities([passions], top=3)


app.add_typer(opinion.terminal.commands.app)
app.add_typer(opinion.terminal.theme_commands.app)
app.add_typer(opinion.terminal.teaching_commands.app)
app.add_typer(recsys.terminal.any_model.app)
app.add_typer(recsys.terminal.log_commands.app)
app.add_typer(recsys.terminal.commands.app)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from opinion.terminal.wording import worded

        message = record.msg if isinstance(record.msg, Message) else record.getMessage()
        # sys.stderr is looked up each time, because a progress bar swaps it for its own.
        print(worded(message), file=sys.stderr)


def main() -> None:
    # Importing pandas makes many objects and no garbage. Sweeping them costs a tenth of a query.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if sys.stdout is None:  # closed, as by ">&-"
        sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    for package in ("corpora", "opinion", "recsys"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).addHandler(_Messages())
        logging.getLogger(package).propagate = False
    try:
        app(prog_name="opinion")
    except InputError as error:
        log.error(Message("Error: {}", error.message))
        sys.exit(1)
    except UnicodeEncodeError:
        log.error("Error: an argument or a value is not valid text. Check the terminal's encoding.")
        sys.exit(1)
    except OSError as error:
        log.error(
            "Error: %s%s.", f"{error.filename}: " if error.filename else "", error.strerror or error
        )
        sys.exit(1)
    except (KeyboardInterrupt, SystemExit) as stop:
        if isinstance(stop, KeyboardInterrupt) or stop.code == 130:
            os._exit(130)  # an ordinary exit would wait for a thread that is still in Word2Vec
        raise


if __name__ == "__main__":
    main()
