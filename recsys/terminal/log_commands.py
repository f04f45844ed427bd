"""The two commands for event logs. Each parses, calls the library and prints."""

import os
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from corpora.errors import InputError, check_top
from opinion.terminal import options as o
from opinion.terminal.options import Format, Method, text
from recsys.terminal.commands import Files, Many, Replace

if TYPE_CHECKING:
    from corpora.reading.sources import Reading

app = Typer()

Among = Annotated[Many, text("--among", "ITEMS|FILE", "Rank only these: ids, or a file of them.")]


@app.command()
def recommend(
    files: Files = None,
    items: o.Items = None,
    user: o.User = None,
    like: Annotated[Many, text("--like", "ITEM", "Find items like this id or name.")] = None,
    all_users: Annotated[bool, Option("--all-users", help="Give every user a list.")] = False,
    new: Annotated[bool, Option("--new", help="Leave out what the user has had.")] = False,
    exclude: Annotated[
        Many, text("--exclude", "ITEMS|FILE", "Leave these out: ids, or a file of them.")
    ] = None,
    among: Among = None,
    new_items: Annotated[
        bool, Option("--new-items", help="Rank only the items that have no events.")
    ] = False,
    category: o.Category = None,
    top: o.Top = 10,
    evaluate: o.Evaluate = False,
    save: o.Save = None,
    replace: Replace = False,
    model: o.Saved = None,
    column: o.Columns = None,
    good: o.Good = None,
    bad: o.Bad = None,
    scale: o.Scale = None,
    encoding: o.Encoding = None,
    date_order: o.AsDateOrder = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Recommend items from any log of users and items.

    Example: opinion recommend log/events.csv --items log/items.csv --user u7 --new
    """
    from corpora.layouts.events import ITEMS
    from opinion.terminal import progress_bars
    from recsys.events.items import Items
    from recsys.terminal import running

    check_top(top)
    o.only_one(user=user, like=like, all_users=all_users, evaluate=evaluate)
    asked = user or like or all_users or among or new_items
    if not (files or model or save or asked or evaluate):
        user = "u7"
        running.example(f"recommend --user {user}")
    reading = o.reading(encoding, date_order)
    o.only_one(among=among, new_items=new_items, evaluate=evaluate)
    barred, candidates = _item_list(exclude, reading), _item_list(among, reading)
    data: list[Any] = list(files or ())
    if items is not None:
        data.append({ITEMS.name: items})
    how = {"columns": o.roles(column), "good": good, "bad": bad, "scale": scale}
    engine = running.engine(Items, data, model, save, replace, reading, **how)
    if evaluate:
        running.evaluate(lambda: engine.evaluate(new), form)
    elif asked or not save:
        with progress_bars.working("Ranking"):
            answer = engine.answer(
                user,
                like=like or (),
                all_users=all_users,
                new=new,
                exclude=barred,
                among=candidates,
                new_items=new_items,
                category=category,
                top=top,
            )
        whose = ["user_id"] if all_users else []
        running.show(answer, form, *whose, "item_id", "name", "score")


@app.command()
def ads(
    files: Files = None,
    out: o.Out = None,
    user: o.User = None,
    category: o.Category = None,
    among: Among = None,
    top: o.Top = 10,
    method: o.AsMethod = Method.default,
    evaluate: o.Evaluate = False,
    save: o.Save = None,
    replace: Replace = False,
    model: o.Saved = None,
    column: o.Columns = None,
    good: o.Good = None,
    bad: o.Bad = None,
    scale: o.Scale = None,
    encoding: o.Encoding = None,
    date_order: o.AsDateOrder = None,
    form: o.AsFormat = Format.table,
) -> None:
    """Recommend classified ads from a browsing history.

    Example: opinion ads --user 7 --category bikes
    """
    from corpora.output import check_output
    from recsys.events.ads import Ads
    from recsys.terminal import running

    check_top(top)
    o.only_one(out=out, user=user or category, evaluate=evaluate)
    o.only_one(out=out, among=among, evaluate=evaluate)
    if not (files or model or save or out or user or category or evaluate):
        user, category = "7", "bikes"
        running.example(f"ads --user {user} --category {category}")
    if bool(user) != bool(category) or not (out or user or evaluate or save):
        raise InputError(
            "Say what to do: --out FILE, --user ID with --category C, --save DIR or --evaluate."
        )
    if out:
        check_output(out, [])
    how = {"columns": o.roles(column), "good": good, "bad": bad, "scale": scale}
    reading = o.reading(encoding, date_order)
    engine = running.engine(Ads, files, model, save, replace, reading, method=method.value, **how)
    if evaluate:
        running.evaluate(engine.evaluate, form)
    elif out:
        running.write(lambda: engine.submission(top), out, engine)
    elif user and category:
        answer = engine.answer(user, category, among=_item_list(among, reading), top=top)
        running.show(answer, form, "ad_id", "score")


def _item_list(entries: Many, reading: "Reading") -> list[Any]:
    """Ids as they are, and a table for each file."""
    from corpora.layouts.events import read_item_list

    return [read_item_list(one, reading) if _names_a_file(one) else one for one in entries or ()]


def _names_a_file(entry: str) -> bool:
    from corpora.reading.locations import TABLE_SUFFIXES

    # Path.is_file would fail on a list that is too long to be a name.
    return os.path.isfile(entry) or entry.lower().endswith(TABLE_SUFFIXES)  # noqa: PTH113
