"""The opinion engine's commands. Each parses, calls the library and prints.

The library is imported inside each command, so that `--help` doesn't wait for it.
"""

import logging
import shlex
from typing import Annotated

from typer import Argument, Option, Typer

from corpora.errors import InputError
from opinion.terminal import options as o
from opinion.terminal.options import Format, Method, text

app = Typer()
log = logging.getLogger(__name__)

Files = Annotated[
    list[str], Argument(metavar="FILE", help="Review exports, folders of them, or - for stdin.")
]
TABLE_ROWS = 20  # reviews that a table lists by default, so that it doesn't flood the terminal
Words = list[str] | None
Language = Annotated[
    str | None, text("--language", "CODE", "Read only this language: a code, or a TOML file.")
]
CategoryWords = Annotated[str | None, text("--category", "NAME", "Use this category's words.")]


@app.command()
def train(
    files: Files,
    model: o.ModelFolder,
    products: o.Products = None,
    product: o.Product = None,
    column: o.Columns = None,
    keep: o.Keep = None,
    scale: o.Scale = None,
    skip_bad_rows: o.SkipBadRows = False,
    language: Language = None,
    positive: Annotated[
        Words, text("--positive", "WORDS", "Your own words or phrases of praise.")
    ] = None,
    negative: Annotated[
        Words, text("--negative", "WORDS", 'The same, of complaint: "fed up".')
    ] = None,
    aspect: Annotated[
        Words, text("--aspect", "NAMES", 'Your own aspects: "wifi, noise=loud quiet".')
    ] = None,
    codebook: Annotated[
        str | None, text("--codebook", "FILE", "Your own themes and aspects, a name in each row.")
    ] = None,
    use_stars: Annotated[bool, Option("--use-stars", help="Learn from the ratings too.")] = False,
    semantic: Annotated[
        bool, Option("--semantic", help="Let needs and themes reach all the languages.")
    ] = False,
    encoder: Annotated[
        str, text("--encoder", "auto|none|FOLDER", "The sentence encoder that teaches the themes.")
    ] = "auto",
    method: o.AsMethod = Method.default,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same model.")] = 0,
    replace: Annotated[
        bool, Option("--replace", help="Allow a model that lacks many of the folder's reviews.")
    ] = False,
    cluster: o.Cluster = None,
    encoding: o.Encoding = None,
    date_order: o.AsDateOrder = None,
) -> None:
    """Learn from reviews, with no labels, and save a model.

    Example: opinion train reviews.csv --model shop
    """
    from opinion.pipeline import training
    from opinion.terminal import progress_bars

    with progress_bars.progress() as progress:
        training.train(
            files,
            model,
            products=products,
            product=product,
            columns=o.roles(column),
            keep=keep or (),
            scale=scale,
            skip_bad_rows=skip_bad_rows,
            language=language,
            positive=positive or (),
            negative=negative or (),
            aspects=aspect or (),
            codebook=codebook,
            use_stars=use_stars,
            semantic=semantic,
            encoder=encoder,
            method="classic" if method is Method.classic else "default",
            seed=seed,
            replace=replace,
            cluster=cluster,
            reading=o.reading(encoding, date_order),
            progress=progress,
        )
    commands = ["query"] if method is Method.classic else ["themes", "query"]
    suggestions = [f"opinion {command} --model {shlex.quote(model)}" for command in commands]
    log.info("Next: %s", ", or ".join(suggestions))


@app.command()
def upgrade(model: o.ModelFolder, cluster: o.Cluster = None) -> None:
    """Bring an earlier release's model to the current format.

    Example: opinion upgrade --model shop
    """
    from opinion.pipeline import training
    from opinion.terminal import progress_bars

    with progress_bars.progress() as progress:
        training.upgrade(model, cluster=cluster, progress=progress)


@app.command()
def query(
    model: o.ModelFolder,
    words: Annotated[Words, Argument(metavar="WORDS", help="Of a name, a brand or a city.")] = None,
    category: o.Category = None,
    needs: o.Needs = None,
    top: o.Top = 10,
    worst: Annotated[bool, Option("--worst", help="List the worst first.")] = False,
    recent: Annotated[int, Option(metavar="N", help="Count a product's N newest reviews.")] = 200,
    min_reviews: Annotated[int, Option(metavar="M", help="Skip products with fewer.")] = 3,
    since: o.Since = None,
    until: o.Until = None,
    city: o.City = None,
    where: o.Where = None,
    about: o.About = None,
    intent: o.WithIntent = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Rank products, with pros, cons and quotes.

    Example: opinion query --category headphones --for "battery, comfort" --model shop
    """
    from opinion.answers.products.query import ProductQuery
    from opinion.model import Model
    from opinion.terminal import layouts, printing

    question = ProductQuery(
        " ".join(words or ()),
        needs=needs or (),
        top=top,
        worst=worst,
        recent=recent,
        min_reviews=min_reviews,
        **o.filters(category, city, since, until, where, about, intent),
    )
    printing.show(Model(model).answer(question), form, layouts.WORST if worst else layouts.RANKING)


@app.command()
def score(
    file: Annotated[str | None, Argument(metavar="FILE", help="Reviews, or - for stdin.")] = None,
    texts: Annotated[Words, text("--text", "TEXT", "A review to score. Can be repeated.")] = None,
    model: Annotated[
        str | None, text("--model", "DIR", "A trained model. Without one, the bundled lexicon.")
    ] = None,
    learning: Annotated[
        bool, Option(help="Without a model, learn from a FILE that has enough text.")
    ] = True,
    language: Language = None,
    explain: Annotated[
        bool, Option("--explain", help="Show the words that made each score.")
    ] = False,
    category: CategoryWords = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Score each review from -1 to 1.

    Example: opinion score --text "Looks nice but broke in a day" --explain
    """
    import pandas as pd

    from corpora.schemas.reviews import ReviewFile
    from opinion.terminal import layouts, printing

    if (file is None) == (texts is None):
        raise InputError("Give either a FILE or --text TEXT.")
    source = pd.DataFrame({"text": texts}, dtype=object) if file is None else file
    export = ReviewFile(source, o.roles(column), o.reading(encoding))
    brief = form is Format.table
    if model is None:
        from opinion.scoring import score_chunks

        if category is not None:
            raise InputError("--category needs --model, since the bundled lexicon has none.")
        chunks = score_chunks(export, learning and file is not None, language, explain, brief)
    else:
        from opinion.model import Model

        o.only_one(model=model, language=language)
        chunks = Model(model).score_chunks(export, category, explain, brief)
    printing.emit(chunks, form, layouts.SCORES)


@app.command()
def words(
    model: o.ModelFolder,
    chosen: Annotated[Words, Argument(metavar="WORD", help="Words to look up.")] = None,
    category: CategoryWords = None,
    top: o.Top = 15,
    language: Annotated[str | None, text("--language", "CODE", "One of the model's.")] = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Show the strongest words of each side, or look some up.

    Example: opinion words flimsy "not good" --model shop
    """
    from opinion.answers.word_lookup import WordQuery
    from opinion.model import Model
    from opinion.terminal import layouts, printing

    question = WordQuery(chosen or (), category, top, language)
    printing.show(Model(model).answer(question), form, layouts.WORDS)


@app.command()
def aspects(
    model: o.ModelFolder,
    products: o.ProductNames = None,
    category: o.Category = None,
    needs: o.Needs = None,
    by_category: Annotated[
        bool, Option("--by-category", help="Add each category's products up.")
    ] = False,
    rising: Annotated[bool, Option("--rising", help="List complaints that grew lately.")] = False,
    since: Annotated[
        str | None, text("--since", "DATE", "The first day; with --rising, when lately starts.")
    ] = None,
    until: o.Until = None,
    city: o.City = None,
    where: o.Where = None,
    about: o.About = None,
    intent: o.WithIntent = None,
    quotes: Annotated[
        bool, Option(help="Quote a review in each row. It takes most of the time.")
    ] = True,
    form: o.AsFormat = Format.table,
) -> None:
    """Set products side by side, aspect by aspect.

    Example: opinion aspects H1 H2 --model shop
    """
    from opinion.answers.aspects.listing import AspectQuery
    from opinion.model import Model
    from opinion.terminal import layouts, printing, progress_bars

    question = AspectQuery(
        products or (),
        needs or (),
        by_category,
        rising,
        quotes,
        **o.filters(category, city, since, until, where, about, intent),
    )
    with progress_bars.working("Finding quotes"):
        answer = Model(model).answer(question)
    printing.show(answer, form, layouts.ASPECTS)


@app.command()
def reviews(
    model: o.ModelFolder,
    products: o.ProductNames = None,
    aspect: Annotated[str | None, text("--aspect", "NAME", "Those that mention an aspect.")] = None,
    theme: Annotated[str | None, text("--theme", "ID", "Those that have a theme.")] = None,
    side: Annotated[
        o.Side | None, Option(case_sensitive=False, help="Those that take this side.")
    ] = None,
    scored: Annotated[bool, Option("--scored", help="Those that have a score.")] = False,
    category: o.Category = None,
    city: o.City = None,
    since: o.Since = None,
    until: o.Until = None,
    where: o.Where = None,
    about: o.About = None,
    intent: o.WithIntent = None,
    top: Annotated[
        int | None,
        text("--top", "N", f"How many to list: by default all, or {TABLE_ROWS} in a table."),
    ] = None,
    form: o.AsFormat = Format.table,
) -> None:
    """List the reviews behind a count, with the passage marked.

    Example: opinion reviews H1 --about battery --side complaint --model shop
    """
    from opinion.answers.review_lookup import ReviewQuery
    from opinion.answers.text_fields import REVIEW_FIELDS
    from opinion.model import Model
    from opinion.terminal import layouts, printing, progress_bars

    question = ReviewQuery(
        products or (),
        aspect=aspect,
        theme=theme,
        side=side.value if side else None,
        scored=scored,
        top=TABLE_ROWS if top is None and form is Format.table else top,
        **o.filters(category, city, since, until, where, about, intent),
    )
    with progress_bars.working("Finding reviews"):
        answer = Model(model).answer(question)
    printing.show(answer, form, layouts.REVIEWS, REVIEW_FIELDS)


@app.command()
def evaluate(
    model: o.ModelFolder,
    file: Annotated[
        str | None, Argument(metavar="FILE", help="By default, the model's own reviews.")
    ] = None,
    rivals: Annotated[
        bool, Option(help="Also run VADER and classic, which takes a minute.")
    ] = True,
    column: o.Columns = None,
    scale: o.Scale = None,
    encoding: o.Encoding = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Compare scores with stars, beside VADER and classic.

    Example: opinion evaluate --model shop
    """
    from opinion import evaluation
    from opinion.model import Model
    from opinion.terminal import layouts, printing, progress_bars

    with progress_bars.progress() as progress:
        result = evaluation.evaluate(
            Model(model),
            file,
            rivals=rivals,
            columns=o.roles(column),
            scale=scale,
            reading=o.reading(encoding),
            progress=progress,
        )
    printing.emit(result.methods, form, layouts.METHODS)
    if form is Format.table:
        print("\nConfusion")
        printing.emit(result.confusion, form)
        print("\nWorst disagreements")
        printing.emit(result.disagreements, form)


@app.command()
def report(
    model: o.ModelFolder, out: Annotated[str, text("--out", "FILE", "The file to write.")]
) -> None:
    """Write one HTML page that works offline.

    Example: opinion report --model shop --out shop.html
    """
    from opinion.model import Model
    from opinion.terminal import progress_bars
    from opinion.web.report import report

    with progress_bars.working("Writing the page"):
        report(Model(model), out)
    log.info("Wrote %s. Open it in a browser.", out)
