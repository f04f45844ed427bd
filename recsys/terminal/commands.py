"""The recommenders' commands. Each parses, calls the library and prints.

The library is imported inside each command, so that `--help` doesn't wait for it.
"""

import logging
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from corpora.errors import InputError
from opinion.terminal import options as o
from opinion.terminal.options import Format, Method, text

if TYPE_CHECKING:
    import pandas as pd

    from opinion.answers.answer import Answer
    from recsys.base import Recommender

app = Typer()
log = logging.getLogger(__name__)


class VenueMethod(StrEnum):
    default = auto()
    classic = auto()
    dot = auto()


Many = list[str] | None
Folder = Annotated[
    str | None, Argument(metavar="DIR", help="Without one, a bundled sample serves.")
]
Table = Annotated[str | None, text("--table", "FILE", "Rows of city, passion and count.")]
PassionList = Annotated[str | None, text("--passions", "FILE", "Passions, one a line.")]
Aliases = Annotated[str | None, text("--aliases", "FILE", "Rows of alias and passion.")]
Semantic = Annotated[bool, Option("--semantic", help="Ask MiniLM when WordNet has no answer.")]


@app.command()
def normalize(
    texts: Annotated[list[str], Argument(metavar="TEXT", help="Free text.")],
    table: Table = None,
    passions: PassionList = None,
    aliases: Aliases = None,
    semantic: Semantic = False,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Map free text to passions.

    Example: opinion normalize "musuems and vino, but no beaches"
    """
    from opinion.terminal import printing
    from recsys.cities.passions import Passions
    from recsys.reasons import TEXT_FIELDS

    o.only_one(table=table, passions=passions)
    mapper = Passions.load(
        table=table,
        passions=passions,
        aliases=aliases,
        semantic=semantic,
        reading=o.reading(encoding),
    )
    view = printing.View(
        ["query", "passion", "how", "confidence", "wanted"],
        lambda row: [f"nearest: {row.suggestions}"] * isinstance(row.suggestions, str),
    )
    printing.show(mapper.answer(texts), form, view, TEXT_FIELDS)


@app.command()
def cities(
    words: Annotated[Many, Argument(metavar="TEXT", help="Passions, in your own words.")] = None,
    table: Table = None,
    top: o.Top = 10,
    min_count: Annotated[
        int | None, text("--min-count", "M", "Drop smaller counts. Classic: 10.")
    ] = None,
    among: Annotated[Many, text("--among", "CITIES", "Only these cities.")] = None,
    user: o.User = None,
    aliases: Aliases = None,
    semantic: Semantic = False,
    method: o.AsMethod = Method.default,
    evaluate: o.Evaluate = False,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Find cities for your passions.

    Example: opinion cities "old churches, musuems and vino, but no beaches"
    """
    from recsys.cities.recommender import Cities

    if not (words or user or evaluate):
        if table is not None:
            raise InputError('Say what you love, as in: opinion cities "museums and wine"')
        words = ["museums and wine"]
        _example('cities "museums and wine"')
    if table is None:
        log.info("This is a model-written sample: its counts are invented. Use --table for yours.")
    engine = Cities.fit(
        table,
        method=method,
        reading=o.reading(encoding),
        min_count=min_count,
        aliases=aliases,
        semantic=semantic,
    )
    if evaluate:
        return _evaluate(engine, form)
    answer = engine.answer(" ".join(words or ()), top=top, among=among or (), user=user)
    return _show(answer, form, "city", "score", "total")


@app.command()
def endorsements(
    model: o.ModelFolder,
    passions: PassionList = None,
    encoding: o.Encoding = None,
    form: Annotated[
        Format | None,
        Option(
            "--format", case_sensitive=False, help="table on a terminal, and csv in a file or pipe."
        ),
    ] = None,
) -> None:
    """Count, per city, the reviews that praise each passion.

    Example: opinion endorsements --model hotels | opinion cities beaches --table -
    """
    import sys

    from corpora.layouts.cities import read_passions
    from opinion.model import Model
    from opinion.terminal import printing, progress_bars
    from recsys.cities.endorsements import endorsements

    names = None if passions is None else read_passions(passions, o.reading(encoding))
    with progress_bars.working("Counting praise"):
        table = endorsements(Model(model), names)
    printing.emit(table, form or (Format.table if sys.stdout.isatty() else Format.csv))


@app.command()
def venues(
    folder: Folder = None,
    like: Annotated[Many, text("--like", "ID", "A venue that you like.")] = None,
    dislike: Annotated[Many, text("--dislike", "ID", "A venue that you don't.")] = None,
    user: o.User = None,
    must: Annotated[Many, text("--must", "WISHES", "Only venues with these.")] = None,
    prefer: Annotated[Many, text("--prefer", "WISHES", "These count a lot.")] = None,
    bonus: Annotated[Many, text("--bonus", "WISHES", "These count a little.")] = None,
    avoid: Annotated[Many, text("--avoid", "WISHES", "No venues with these.")] = None,
    city: Annotated[str | None, text("--city", "NAME", "Only venues there.")] = None,
    near: Annotated[str | None, text("--near", "LAT,LON", "Nearer is better.")] = None,
    start: Annotated[str | None, text("--from", "ID", "Find venues like this one.")] = None,
    refine: Annotated[
        Many,
        text(
            "--refine",
            "WAY",
            "cheaper, pricier, popular, hidden, nearer, more X or less X. Can be repeated.",
        ),
    ] = None,
    queries: Annotated[str | None, text("--queries", "FILE", "Rows of user_id and liked.")] = None,
    top: o.Top = 10,
    method: Annotated[
        VenueMethod,
        Option(case_sensitive=False, help="classic is the cosine; dot lets visits count."),
    ] = VenueMethod.default,
    features: Annotated[bool, Option("--features", help="List what can be wished for.")] = False,
    evaluate: o.Evaluate = False,
    encoding: o.Encoding = None,
    date_order: o.AsDateOrder = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Find venues for a taste.

    Example: opinion venues --must Italian --prefer "quiet, good wine list"
    """
    from opinion.terminal import printing, progress_bars
    from recsys.venues.recommender import Venues

    asked = (like, dislike, user, must, prefer, bonus, avoid, city, near, start, refine, queries)
    if any(asked) and (evaluate or features):
        raise InputError("--evaluate and --features take no wishes, likes or places.")
    if folder is None:
        _sample()
        if not (any(asked) or evaluate or features):
            must, prefer = ["Italian"], ["quiet, good wine list"]
            _example('venues --must Italian --prefer "quiet, good wine list"')
    reading = o.reading(encoding, date_order)
    with progress_bars.working("Reading"):
        engine = Venues.fit(folder, method=method, reading=reading)
    if evaluate:
        return _evaluate(engine, form)
    if features:
        return printing.emit(engine.features.counts(), form)
    with progress_bars.working("Ranking"):
        answer = engine.answer(
            like or (),
            top=top,
            dislike=dislike or (),
            user=user,
            must=must or (),
            prefer=prefer or (),
            bonus=bonus or (),
            avoid=avoid or (),
            city=city,
            near=near,
            start=start,
            refine=refine or (),
            queries=queries,
            reading=reading,
        )
    return _show(answer, form, "user_id", "venue_id", "name", "city", "price", "score")


@app.command()
def orders(
    folder: Folder = None,
    out: o.Out = None,
    at: Annotated[str | None, text("--at", "LAT,LON", "List the vendors for this point.")] = None,
    user: Annotated[
        str | None, Option("--user", "--customer", metavar="ID", help="Use this user's history.")
    ] = None,
    top: o.Top = 10,
    method: o.AsMethod = Method.default,
    evaluate: o.Evaluate = False,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Predict which restaurants an address will order from.

    Example: opinion orders --at 45.02,7.01
    """
    from corpora.layouts.orders import TABLES
    from opinion.answers.answer import Answer
    from opinion.terminal import progress_bars
    from recsys.orders.recommender import Orders

    o.only_one(out=out, at=at, evaluate=evaluate)
    if folder is None:
        _sample()
    if not (out or at or evaluate):
        if folder is not None:
            raise InputError("Say what to do: --out FILE, --at LAT,LON or --evaluate.")
        at = "45.02,7.01"
        _example(f"orders --at {at}")
    if user is not None and at is None:
        raise InputError("--user goes with --at LAT,LON.")
    _check_out(out, folder, TABLES)
    with progress_bars.working("Reading"):
        engine = Orders.fit(folder, method=method, reading=o.reading(encoding))
    if evaluate:
        return _evaluate(engine, form)
    with progress_bars.working("Learning"):
        found = engine.answer(at, top=top, user=user) if at else Answer(engine.submission())
    return (
        _write(found.rows, out) if out else _show(found, form, "vendor_id", "name", "tags", "score")
    )


@app.command()
def ads(
    folder: Folder = None,
    out: o.Out = None,
    user: o.User = None,
    category: o.Category = None,
    top: o.Top = 10,
    method: o.AsMethod = Method.default,
    evaluate: o.Evaluate = False,
    encoding: o.Encoding = None,
    date_order: o.AsDateOrder = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Recommend classified ads from a browsing history.

    Example: opinion ads --user 7 --category bikes
    """
    from corpora.layouts.events import TABLES
    from opinion.answers.answer import Answer
    from opinion.terminal import progress_bars
    from recsys.events.ads import Ads

    o.only_one(out=out, user=user or category, evaluate=evaluate)
    if folder is None:
        _sample()
        if not (out or user or category or evaluate):
            user, category = "7", "bikes"
            _example(f"ads --user {user} --category {category}")
    if not (out or (user and category) or evaluate):
        raise InputError("Say what to do: --out FILE, --user ID with --category C, or --evaluate.")
    _check_out(out, folder, TABLES)
    with progress_bars.working("Reading"):
        engine = Ads.fit(folder, method=method, reading=o.reading(encoding, date_order))
    if evaluate:
        return _evaluate(engine, form)
    with progress_bars.working("Tuning"):
        found = (
            engine.answer(user, category, top=top)
            if user and category
            else Answer(engine.submission(top))
        )
    return _write(found.rows, out) if out else _show(found, form, "ad_id", "score")


def _sample() -> None:
    log.info("This is the bundled sample, which is invented. Give a folder to use your own data.")


def _example(command: str) -> None:
    log.info("For example: opinion %s", command)


def _show(answer: "Answer", form: Format, *columns: str) -> None:
    from opinion.terminal import printing
    from recsys.reasons import TEXT_FIELDS

    rows = answer.rows
    shown = ["rank", *(name for name in columns if name in rows and (rows[name] != "").any())]
    view = printing.View(shown, lambda row: [f"fallback: {row.why}" if row.fallback else row.why])
    printing.show(answer, form, view, TEXT_FIELDS)


def _evaluate(engine: "Recommender", form: Format) -> None:
    from opinion.terminal import printing, progress_bars

    with progress_bars.working("Evaluating"):
        table = engine.evaluate()
    printing.emit(table, form)


def _check_out(out: str | None, folder: str | None, tables: tuple[str, ...]) -> None:
    from corpora.output import check_output
    from corpora.reading.folders import table_paths

    if out is not None:
        check_output(out, [] if folder is None else table_paths(folder, tables))


def _write(rows: "pd.DataFrame", out: str) -> None:
    from corpora.output import to_csv, write_whole

    write_whole(out, to_csv(rows))
    log.info("Wrote %s rows to %s.", f"{len(rows):,}", out)
