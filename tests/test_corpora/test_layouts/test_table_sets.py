import pandas as pd
import pytest

from corpora import InputError, Reading
from corpora.layouts.events import EVENTS, LOG, read_item_list
from corpora.layouts.table_sets import read_tables


def read(data, **chosen):
    return read_tables(data, LOG, Reading(), chosen)


def log(text):
    return read(pd.DataFrame({"user": "u", "item": list(text)})).tables["events"]


@pytest.mark.parametrize(
    ("header", "mapping"),
    [
        ("userId,movieId,rating,timestamp", "user_id, item_id=movieId, time=timestamp, rating."),
        (
            "review_id,user_id,business_id,stars",
            "user_id, item_id=business_id, rating=stars, order_id=review_id.",
        ),
        (
            "InvoiceNo,StockCode,Quantity,Customer ID",
            "user_id=Customer ID, item_id=StockCode, quantity, order_id=InvoiceNo.",
        ),
        ("order_id,user_id,beer_id,x", "user_id, item_id=beer_id, order_id. Ignored: x."),
    ],
)
def test_ordinary_tables_need_no_renaming(header, mapping, file):
    (said,) = read(file("any.csv", f"{header}\n1,2,3,4\n")).mappings()
    assert said.endswith(f"any.csv: {mapping}")


def test_a_role_can_be_named_by_any_of_its_names_or_left_out():
    table = pd.DataFrame({"who": ["a"], "what": ["b"], "date": ["soon"]})
    events = read(table, user="WHO", ad_id="what", time="").tables["events"]
    assert events.loc[1, ["user_id", "item_id"]].tolist() == ["a", "b"]
    with pytest.raises(InputError, match="no 'user_id' column"):
        read(table)
    with pytest.raises(InputError, match="No table has a column for .*'stars': 'grade'"):
        read(table, user="who", item="what", time="", stars="grade")


def test_two_files_for_one_table_are_refused_in_a_folder_and_joined_when_named(file, tmp_path):
    files = [file(f"{name}.csv", f"user,item\n{name},x\n") for name in ("train", "test")]
    with pytest.raises(InputError, match="could both be meant"):
        read(tmp_path)
    assert read(files).tables["events"]["user_id"].tolist() == ["train", "test"]


def test_a_log_whose_users_are_not_recognised_is_not_taken_for_a_list_of_items():
    with pytest.raises(InputError, match="no 'user_id' column"):
        read(pd.DataFrame({"who": list("abcd"), "item": "x", "category": "tea"}))


def test_guests_are_set_aside_and_counted(caplog):
    table = pd.DataFrame({"customer": ["a", None], "sku": "x"})
    assert len(read(table).tables["events"]) == 1
    assert "rows without a user_id, set aside: 1, such as line 2" in caplog.text


@pytest.mark.parametrize(
    ("new", "expected"), [("aab", "aab"), ("aabac", "aabac"), ("ac", "aabac"), ("b", "aab")]
)
def test_an_undated_log_is_known_again_only_as_a_whole(new, expected):
    assert "".join(EVENTS.joined(log("aab"), log(new))["item_id"]) == expected


@pytest.mark.parametrize(
    ("name", "text"), [("x.txt", "7\n8\n"), ("x.csv", "7\n8\n"), ("x.csv", "Movie ID\n7\n8\n")]
)
def test_a_list_to_exclude_needs_no_header(name, text, file):
    assert read_item_list(file(name, text), Reading())["item_id"].tolist() == ["7", "8"]


def test_a_mostly_empty_column_gives_way():
    table = pd.DataFrame({"user_id": ["a", None, None], "user_pseudo_id": list("xyz"), "item": "i"})
    assert read(table).tables["events"]["user_id"].tolist() == ["x", "y", "z"]


def test_a_headline_is_not_an_items_name():
    table = pd.DataFrame({"user": list("ab"), "asin": "i", "title": ["Great!", "Meh"]})
    assert read(table).tables["events"]["name"].tolist() == ["", ""]


def test_a_second_order_on_one_day_is_new():
    orders = [
        pd.DataFrame({"order_id": [n], "user": "a", "item": "x", "date": "2024-01-01"})
        for n in (1, 2, 2)
    ]
    assert read(orders).tables["events"]["order_id"].tolist() == ["1", "2"]


def test_an_event_is_known_again_with_other_details():
    first = pd.DataFrame(
        {"order_id": [1], "user": "a", "item": "x", "event": "buy", "genre": "tea"}
    )
    again = first.drop(columns="genre").assign(status="refunded")
    (row,) = read([first, again]).tables["events"].itertuples()
    assert (row.category, row.outcome) == ("tea", "refunded")


def test_a_folders_other_files_are_named(file, tmp_path):
    for name in ("events.csv", "february.csv"):
        file(name, "user,item\na,x\n")
    assert "february.csv. To read a file, name it." in list(read(tmp_path).mappings())[-1]


HOUR = pd.Timedelta(hours=1)
CLOCKS = {
    "the same": lambda time: time,
    "an hour on": lambda time: time + HOUR,
    "far west": lambda time: time - 8 * HOUR,
    "days": lambda time: time.dt.floor("D"),
}


def habits(first, last, clock="the same", **more):
    """Twenty people who each buy milk at their own minute, every day."""
    start = pd.Timestamp("2024-03-01 10:00")
    rows = [
        (f"u{user}@example.org", "milk", start + pd.Timedelta(days=day, minutes=user))
        for day in range(first, last)
        for user in range(20)
    ]
    table = pd.DataFrame(rows, columns=["user", "item", "time"])
    return table.assign(time=CLOCKS[clock](table["time"]), **more)


@pytest.mark.parametrize("held", ["the same", "days"])
@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("days", [(0, 6), (3, 9), (6, 7), (6, 13)], ids=str)
def test_a_reexport_adds_nothing_and_the_next_days_lose_nothing(held, clock, days):
    old, new = (read(own).tables["events"] for own in (habits(0, 6, held), habits(*days, clock)))
    both = EVENTS.joined(old, new)
    assert len(both) == len(EVENTS.joined(both, new)) == 20 * days[1]


def test_a_reexport_may_have_other_columns_and_letter_case():
    again = habits(0, 3, "an hour on", quantity=1, order_id=range(60))
    events = read([habits(0, 3), again.assign(user=again["user"].str.upper())]).tables["events"]
    assert events["order_id"].tolist() == list(map(str, range(60)))
    assert len(read([habits(0, 3), habits(0, 3).drop(columns="time")]).tables["events"]) == 60
    assert len(read([habits(0, 3), habits(3, 4).drop(columns="time")]).tables["events"]) == 80


def test_hours_are_kept_whichever_export_has_them():
    timed, days = habits(0, 2), habits(0, 2, "days")
    for exports in ([timed, days], [days, timed]):
        assert read(exports).tables["events"]["time"].nunique() == 40


def test_an_orders_id_shows_even_one_row_to_be_shifted():
    exports = [habits(0, 1, clock, order_id=7)[:1] for clock in ("the same", "an hour on")]
    assert len(read(exports).tables["events"]) == 1
    assert len(read([exports[0], habits(1, 2, order_id=7)[:1]]).tables["events"]) == 2
