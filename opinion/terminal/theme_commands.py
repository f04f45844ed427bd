"""The commands for themes. Each parses, calls the library and prints."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option, Typer

from opinion.terminal import options as o
from opinion.terminal.options import Format, text

app = Typer()

TABLE_ROWS = 10  # themes that a table lists by default; with their quotes they fill a screen
TABLE_COLUMNS = 5  # themes side by side, in a table by month or by a column; more would not fit


class Order(StrEnum):
    reviews = "reviews"
    impact = "impact"


class PeriodLength(StrEnum):
    week = "week"
    month = "month"
    quarter = "quarter"
    year = "year"


class BriefFormat(StrEnum):
    table = "table"
    markdown = "markdown"
    json = "json"
    csv = "csv"


Top = Annotated[
    int | None, text("--top", "N", f"How many to list: by default all, or {TABLE_ROWS} in a table.")
]


@app.command()
def themes(
    model: o.ModelFolder,
    products: o.ProductNames = None,
    side: Annotated[o.Side, Option(case_sensitive=False, help="Which themes.")] = o.Side.complaint,
    rising: Annotated[bool, Option("--rising", help="List those that grew, and when.")] = False,
    by: Annotated[
        str | None, text("--by", "month|COLUMN", "Count by month, version or any kept column.")
    ] = None,
    sort: Annotated[
        Order,
        Option(
            case_sensitive=False, help="impact is the gain in the rating, or else in the score."
        ),
    ] = Order.reviews,
    tree: Annotated[bool, Option("--tree", help="List them under their aspects.")] = False,
    category: o.Category = None,
    city: o.City = None,
    since: Annotated[
        str | None, text("--since", "DATE", "The first day; with --rising, that of a rise.")
    ] = None,
    until: o.Until = None,
    where: o.Where = None,
    about: o.About = None,
    intent: o.WithIntent = None,
    top: Top = None,
    form: o.AsFormat = Format.table,
) -> None:
    """List what people complain about, with counts and quotes.

    To rename, merge or hide a theme, see edit-theme.

    Example: opinion themes --category headphones --model shop
    """
    from opinion.answers.text_fields import THEME_FIELDS
    from opinion.answers.themes.question import ThemeQuery
    from opinion.model import Model
    from opinion.terminal import layouts, printing, progress_bars

    across = by is not None and not rising
    if top is None and form is Format.table:
        top = TABLE_COLUMNS if across else TABLE_ROWS
    question = ThemeQuery(
        products or (),
        side.value,
        rising,
        by,
        sort.value,
        top,
        tree=tree,
        **o.filters(category, city, since, until, where, about, intent),
    )
    with progress_bars.working("Counting themes"):
        answer = Model(model).answer(question)
    if tree:
        view = layouts.TREE
    elif rising:
        view = layouts.RISES
    else:
        view = layouts.THEMES_ACROSS if across else layouts.THEMES
    printing.show(answer, form, view, THEME_FIELDS)


@app.command()
def brief(
    model: o.ModelFolder,
    products: o.ProductNames = None,
    period: Annotated[
        PeriodLength, Option(case_sensitive=False, help="Its length.")
    ] = PeriodLength.month,
    category: o.Category = None,
    city: o.City = None,
    since: o.Since = None,
    until: Annotated[
        str | None, text("--until", "DATE", "Take the last period that has ended by then.")
    ] = None,
    where: o.Where = None,
    about: o.About = None,
    intent: o.WithIntent = None,
    form: Annotated[
        BriefFormat, Option("--format", case_sensitive=False, help="How to print it.")
    ] = BriefFormat.table,
) -> None:
    """Say what changed in the latest whole period, and what to fix first.

    Example: opinion brief --period quarter --format markdown --model shop
    """
    from opinion.answers.answer import Answer
    from opinion.answers.brief.lines import page
    from opinion.answers.brief.query import BriefQuery
    from opinion.model import Model
    from opinion.terminal import printing, progress_bars

    question = BriefQuery(
        products or (),
        period.value,
        **o.filters(category, city, since, until, where, about, intent),
    )
    with progress_bars.working("Writing the brief"):
        answer = Model(model).answer(question)
    if form in (BriefFormat.json, BriefFormat.csv):
        printing.show(answer, Format(form.value))
        return
    title = next(one for one in answer.notices if one.kind == "brief")
    others = [one for one in answer.notices if one is not title]
    rows = Answer(answer.rows, others).announced(printing.log)
    print(page(str(title), rows, markdown=form is BriefFormat.markdown), end="")


@app.command()
def compare(
    model: o.ModelFolder,
    products: Annotated[
        list[str],
        Argument(
            metavar="PRODUCT", help="Ids, or enough of each name. One is set against its peers."
        ),
    ],
    side: Annotated[o.Side | None, Option(case_sensitive=False, help="Keep to one side.")] = None,
    category: o.Category = None,
    city: o.City = None,
    since: o.Since = None,
    until: o.Until = None,
    where: o.Where = None,
    about: o.About = None,
    intent: o.WithIntent = None,
    top: Top = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Show what sets products apart, beyond chance.

    Example: opinion compare H1 H2 --model shop
    """
    from opinion.answers.themes.comparison import CompareQuery
    from opinion.model import Model
    from opinion.terminal import layouts, printing, progress_bars

    question = CompareQuery(
        products,
        side.value if side else None,
        TABLE_ROWS if top is None and form is Format.table else top,
        **o.filters(category, city, since, until, where, about, intent),
    )
    with progress_bars.working("Comparing"):
        answer = Model(model).answer(question)
    printing.show(answer, form, layouts.CONTRASTS)


@app.command()
def edit_theme(
    model: o.ModelFolder,
    theme: Annotated[str, Argument(metavar="THEME", help="Its id or its name.")],
    name: Annotated[str | None, text("--name", "TEXT", "Rename it.")] = None,
    merge_into: Annotated[
        str | None, text("--merge-into", "THEME", "Count it as that one.")
    ] = None,
    hide: Annotated[bool, Option("--hide", help="Leave it out of every answer.")] = False,
    restore: Annotated[bool, Option("--restore", help="Undo its edits.")] = False,
) -> None:
    """Rename, merge or hide a theme. Updates keep the edit.

    Example: opinion edit-theme c1 --name "Hinges break" --model shop
    """
    from opinion.pipeline import editing

    editing.edit_theme(model, theme, name=name, merge_into=merge_into, hide=hide, restore=restore)
