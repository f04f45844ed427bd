"""The commands that take a review model or a recommender."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.terminal import options as o

app = Typer()

HOST = "127.0.0.1"
PORT = 8000


@app.command()
def update(
    files: Annotated[
        list[str], Argument(metavar="FILE", help="Exports, folders of them, or - for stdin.")
    ],
    model: o.ModelFolder,
    products: o.Products = None,
    product: o.Product = None,
    column: o.Columns = None,
    keep: o.Keep = None,
    scale: o.Scale = None,
    skip_bad_rows: o.SkipBadRows = False,
    cluster: o.Cluster = None,
    items: o.Items = None,
    good: o.Good = None,
    bad: o.Bad = None,
    encoding: o.Encoding = None,
    date_order: o.AsDateOrder = None,
) -> None:
    """Add new reviews to a model, or new events to a saved recommender.

    Example: opinion update today.csv --model shop
    """
    from opinion.terminal import progress_bars
    from recsys import saved

    reading = o.reading(encoding, date_order)
    how: dict[str, Any] = {"columns": o.roles(column), "scale": scale, "reading": reading}
    of_reviews: dict[str, Any] = {
        "products": products,
        "product": product,
        "keep": keep or (),
        "skip_bad_rows": skip_bad_rows,
        "cluster": cluster,
    }
    if (kind := saved.class_in(model)) is None:
        from opinion.pipeline import training

        _refuse("a recommender", items=items, good=good, bad=bad)
        with progress_bars.progress() as progress:
            training.update(files, model, progress=progress, **of_reviews, **how)
        return
    _refuse("a review model", **of_reviews)
    data: list[Any] = files if items is None else [*files, {"items": items}]
    with progress_bars.working("Fitting"):
        kind.update(data, model, good=good or (), bad=bad or (), **how)


@app.command()
def remove(
    model: o.ModelFolder,
    ids: Annotated[
        list[str] | None, Argument(metavar="ID", help="Reviews, as `opinion reviews` lists them.")
    ] = None,
    product: Annotated[
        str | None, o.text("--product", "NAME", "Whose they are, if products share an id.")
    ] = None,
    user: Annotated[
        list[str] | None, o.text("--user", "ID", "A recommender's user. Can be repeated.")
    ] = None,
) -> None:
    """Erase reviews from a model, or users from a saved recommender.

    Example: opinion remove reviews.csv:12 --model shop
    """
    from opinion.terminal import progress_bars
    from recsys import saved

    if not (ids or user):
        raise InputError("Say what to remove: the ids of reviews, or --user ID.")
    if (kind := saved.class_in(model)) is None:
        from opinion.pipeline import editing

        _refuse("a recommender", user=user)
        with progress_bars.progress() as progress:
            editing.remove(ids or [], model, product=product, progress=progress)
    elif ids or product:
        raise InputError("{} is a recommender, which has no reviews. Give --user ID.", model)
    else:
        with progress_bars.working("Fitting"):
            kind.remove(user or [], model)


@app.command()
def serve(
    model: Annotated[
        list[str] | None,
        o.text("--model", "DIR", "A review model or a recommender. Can be repeated."),
    ] = None,
    edit: Annotated[bool, Option("--edit", help="Let the pages change the review model.")] = False,
    host: Annotated[str, Option(metavar="H", help="Any but loopback needs a token.")] = HOST,
    port: Annotated[int, Option(metavar="N", help="0 is any free one.")] = PORT,
    token: Annotated[
        str | None, Option(metavar="TEXT", envvar="OPINION_TOKEN", help="Every request needs it.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, o.text("--allow-host", "NAME", "A further name of this server.")
    ] = None,
) -> None:
    """Explore a model in a browser, and call it over HTTP.

    Without --model, the app takes your files, and keeps its models in ./opinion-models.

    Example: opinion serve --model shop
    """
    from opinion.web.server.app import listen, run
    from opinion.web.server.guard import Access
    from opinion.web.server.workers import share_one_heap
    from recsys.serving import web_app

    share_one_heap()
    access = Access(host, token, allow_host or ())
    with listen(host, port) as listening:
        run(web_app(model or [], access, edit=edit or not model), listening)


def _refuse(kind: str, **options: object) -> None:
    if name := next((name for name, value in options.items() if value), None):
        raise InputError("{} is for {}, and this isn't one.", Parameter(name), kind)
