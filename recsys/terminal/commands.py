"""The recommenders' commands. Each parses, calls the library and prints.

The library is imported inside each command, so that `--help` doesn't wait for it.
"""

from enum import StrEnum, auto
from typing import Annotated, Any

from typer import Argument, Option, Typer

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.terminal import options as o
from opinion.terminal.options import Format, Method, text

app = Typer()


class VenueMethod(StrEnum):
    default = auto()
    classic = auto()
    dot = auto()


Many = list[str] | None
Files = Annotated[
    Many,
    Argument(metavar="FILE", help="Tables, or a folder. Without any, a bundled sample serves."),
]
Table = Annotated[str | None, text("--table", "FILE", "Rows of city, passion and count.")]
PassionList = Annotated[str | None, text("--passions", "FILE", "Passions, one a line.")]
Aliases = Annotated[str | None, text("--aliases", "FILE", "Rows of alias and passion.")]
Replace = Annotated[
    bool, Option("--replace", help="Let --save lose much of what the folder holds.")
]
Semantic = Annotated[bool, Option("--semantic", help="Fetch MiniLM, if it isn't here yet.")]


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
        lambda row: [f"nearest: {row.suggestions}"] if isinstance(row.suggestions, str) else [],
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
    save: o.Save = None,
    replace: Replace = False,
    model: o.Saved = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Find cities for your passions.

    Example: opinion cities "old churches, musuems and vino, but no beaches"
    """
    from opinion.storage.model_folder import REVIEW_MODEL, kind_of
    from recsys.cities.recommender import Cities
    from recsys.terminal import running

    if not (words or user or evaluate or save):
        if table or model:
            raise InputError('Say what you love, as in: opinion cities "museums and wine"')
        words = ["museums and wine"]
        running.example('cities "museums and wine"')
    how = {
        "method": method.value,
        "columns": o.roles(column),
        "min_count": min_count,
        "aliases": aliases,
        "semantic": semantic,
    }
    engine: Any
    if model is not None and kind_of(model) == REVIEW_MODEL.name:
        from opinion.model import Model
        from recsys.cities.guide import Guide

        running.refuse_fitting(table, save, how | {"replace": replace})
        if evaluate:
            raise InputError(
                "A review model has no travellers. Leave {} out.", Parameter("evaluate")
            )
        engine = Guide(Model(model))
    else:
        engine = running.engine(Cities, table, model, save, replace, o.reading(encoding), **how)
        if evaluate:
            return running.evaluate(engine.evaluate, form)
    if words or user:
        answer = engine.answer(" ".join(words or ()), top=top, among=among or (), user=user)
        running.show(answer, form, "city", "score", "total")
    return None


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
    files: Files = None,
    like: Annotated[Many, text("--like", "ID", "A venue that you like.")] = None,
    dislike: Annotated[Many, text("--dislike", "ID", "A venue that you don't.")] = None,
    user: o.User = None,
    must: Annotated[Many, text("--must", "WISHES", "Only venues with these.")] = None,
    prefer: Annotated[Many, text("--prefer", "WISHES", "These count a lot.")] = None,
    bonus: Annotated[Many, text("--bonus", "WISHES", "These count a little.")] = None,
    avoid: Annotated[Many, text("--avoid", "WISHES", "No venues with these.")] = None,
    city: Annotated[str | None, text("--city", "NAME", "Only venues there.")] = None,
    near: Annotated[
        str | None, text("--near", "LAT,LON", "Near here, and nearer is better.")
    ] = None,
    within: Annotated[float | None, text("--within", "KM", "Of --near. By default, 25.")] = None,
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
    save: o.Save = None,
    replace: Replace = False,
    model: Annotated[
        str | None, text("--model", "DIR", "A saved recommender, or a review model as the venues.")
    ] = None,
    column: o.Columns = None,
    good: o.Good = None,
    bad: o.Bad = None,
    scale: o.Scale = None,
    encoding: o.Encoding = None,
    date_order: o.AsDateOrder = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Find venues for a taste.

    Example: opinion venues --must Italian --prefer "quiet, good wine list"
    """
    from opinion.storage.model_folder import REVIEW_MODEL, kind_of
    from opinion.terminal import printing, progress_bars
    from recsys.terminal import running
    from recsys.venues.recommender import Venues

    asked = (like, dislike, user, must, prefer, bonus, avoid, city, near, start, refine, queries)
    if any(asked) and (evaluate or features):
        raise InputError("--evaluate and --features take no wishes, likes or places.")
    if not (files or model or save or any(asked) or evaluate or features):
        must, prefer = ["Italian"], ["quiet, good wine list"]
        running.example('venues --must Italian --prefer "quiet, good wine list"')
    if model is not None and kind_of(model) == REVIEW_MODEL.name:
        files, model = [model, *(files or ())], None
    reading = o.reading(encoding, date_order)
    meanings = {"columns": o.roles(column), "good": good, "bad": bad, "scale": scale}
    engine = running.engine(
        Venues, files, model, save, replace, reading, method=method.value, **meanings
    )
    if evaluate:
        return running.evaluate(engine.evaluate, form)
    if features:
        return printing.emit(engine.features.counts(), form)
    if save and not any(asked):
        return None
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
            within=within,
            start=start,
            refine=refine or (),
            queries=queries,
            reading=reading,
        )
    return running.show(answer, form, "user_id", "venue_id", "name", "city", "price", "score")


@app.command()
def orders(
    files: Files = None,
    out: o.Out = None,
    at: Annotated[str | None, text("--at", "LAT,LON", "List the vendors for this point.")] = None,
    user: Annotated[
        str | None, Option("--user", "--customer", metavar="ID", help="Use this user's history.")
    ] = None,
    top: o.Top = 10,
    method: o.AsMethod = Method.default,
    evaluate: o.Evaluate = False,
    save: o.Save = None,
    replace: Replace = False,
    model: o.Saved = None,
    column: o.Columns = None,
    good: o.Good = None,
    bad: o.Bad = None,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Predict which restaurants an address will order from.

    Example: opinion orders --at 45.02,7.01
    """
    from corpora.output import check_output
    from recsys.terminal import running

    with running.without("sklearn"):  # LightGBM would import it, for a second, and never use it
        from recsys.orders.recommender import Orders

    o.only_one(out=out, at=at, evaluate=evaluate)
    if not (out or at or evaluate or save):
        if files or model:
            raise InputError("Say what to do: --out FILE, --at LAT,LON, --save DIR or --evaluate.")
        at = "45.02,7.01"
        running.example(f"orders --at {at}")
    if user is not None and at is None:
        raise InputError("--user goes with --at LAT,LON.")
    if out:
        check_output(out, [])
    how = {"method": method.value, "columns": o.roles(column), "good": good, "bad": bad}
    engine = running.engine(Orders, files, model, save, replace, o.reading(encoding), **how)
    if evaluate:
        running.evaluate(engine.evaluate, form)
    elif out:
        running.write(engine.submission, out, engine)
    elif at:
        answer = engine.answer(at, top=top, user=user)
        running.show(answer, form, "vendor_id", "name", "tags", "score")
