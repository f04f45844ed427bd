import numpy as np
import pandas as pd
import pytest
import user

from corpora import InputError, Reading
from recsys import Items, load

RANDOM = np.random.default_rng(0)
LOG = pd.DataFrame(
    {
        "user_id": RANDOM.integers(1, 9, 60),
        "item_id": RANDOM.integers(100, 130, 60),
        "rating": RANDOM.integers(1, 6, 60),
        "time": RANDOM.integers(1_700_000_000, 1_709_000_000, 60),
    }
)


def events(source, **how):
    return Items.fit(source, **how).tables["events"].reset_index(drop=True)


def lines(table, gap):
    return "".join(gap.join(map(str, row)) + "\n" for row in table.to_numpy())


@pytest.fixture(scope="module")
def expected():
    return events(LOG)


@pytest.mark.parametrize(
    ("name", "gap"), [("u.data", "\t"), ("ratings.dat", "::"), ("a.csv", ","), ("a.txt", "  ")]
)
def test_no_row_is_lost_to_a_missing_header(file, expected, name, gap):
    pd.testing.assert_frame_equal(events(file(name, lines(LOG, gap))), expected)


def test_nor_in_a_workbook_or_a_dataframe(tmp_path, expected):
    LOG.to_excel(path := tmp_path / "a.xlsx", header=False, index=False)
    for source in (path, LOG.set_axis(range(4), axis=1)):
        pd.testing.assert_frame_equal(events(source), expected)


def test_the_time_may_stand_anywhere(file, expected):
    stamps = pd.to_datetime(LOG["time"], unit="s")
    moved = LOG.assign(time=stamps)[["time", "user_id", "item_id", "rating"]]
    pd.testing.assert_frame_equal(events(file("a.csv", lines(moved, ";"))), expected)


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        ([1, 1, 1, 2, 3], "quantity"),
        ([3, 40, 12, 900, 7], "quantity"),
        ([0, 1, 1, 0, 1], "rating"),
        (["pv", "buy", "pv", "cart", "pv"], "event"),
        ([2520377, 4145813, 982926, 3607361, 1320293], None),
    ],
)
def test_a_third_column_is_told_by_its_cells(file, cells, role):
    table = LOG[["user_id", "item_id"]].assign(third=cells * 12)
    columns = Items.fit(file("a.csv", lines(table, ","))).settings.columns
    assert {name: own for own, name in columns.items()}.get("column_3") == role


def test_ids_alone_are_no_header_and_unknown_names_are(file):
    assert len(events(file("a.csv", "u1,tea4\nu2,saw1\nu3,tea2\n"))) == 3
    assert events(file("one.dat", "1::2::5::1700000000\n"))["rating"].tolist() == [5]
    named = file("b.csv", "Kunde,Artikel\nu1,tea4\nu2,saw1\n")
    with pytest.raises(InputError, match="It has: Kunde, Artikel"):
        events(named)
    found = events(named, columns={"user_id": "1", "item_id": "2"})
    assert found["user_id"].tolist() == ["u1", "u2"]


def test_positions_name_the_logs_columns_and_not_the_lists(file, expected):
    log = file("a.dat", lines(LOG[["item_id", "user_id", "rating", "time"]], "::"))
    films = file(
        "b.dat", "100::Up, Up (1999)::Comedy|Drama\n101::Far Out::Drama\n102::A B::Drama\n"
    )
    engine = Items.fit([log, films], columns={"user_id": "2", "item_id": "1"})
    pd.testing.assert_frame_equal(engine.tables["events"].reset_index(drop=True), expected)
    assert engine.items.loc["100", ["name", "category"]].tolist() == [
        "Up, Up (1999)",
        "Comedy|Drama",
    ]
    with pytest.raises(InputError, match="No table has a column for"):
        events(log, columns={"time": "9"})


@pytest.mark.parametrize(
    ("header", "column"),
    [("item_id,x,2\n", "2"), ("item_id,x,column_2\n", "column_2"), ("", "column_3")],
)
def test_a_number_reaches_the_lists_column_of_that_name(file, tmp_path, expected, header, column):
    log = file("a.csv", LOG.to_csv(index=False))
    films = file("b.csv", header + "100,Not this,Up\n101,Nor this,Far Out\n")
    engine = Items.fit([log, films], columns={"name": column})
    assert engine.items.loc["101", "name"] == "Far Out"
    engine.save(folder := tmp_path / "m")
    updated = Items.update(log, folder)  # nor is it taken for a position later
    pd.testing.assert_frame_equal(updated.tables["events"], expected)


def test_the_columns_of_a_log_without_a_header_are_not_those_of_such_a_list(file, tmp_path):
    log, films = file("a.csv", lines(LOG, ",")), file("b.csv", "100,Up High\n101,Far Out\n")
    engine = Items.fit([log, films], columns={"item_id": "column_2"})
    assert engine.items.loc["101", "name"] == "Far Out"
    engine.save(folder := tmp_path / "m")
    later = {"items": file("c.csv", "102,Low Down\n103,Way In\n")}
    assert Items.update(later, folder).items.loc["103", "name"] == "Way In"


def test_numbers_that_pandas_gave_as_names_stay_names(file, expected):
    numbered = LOG.set_axis(range(4), axis=1)
    columns = {role: str(at) for at, role in enumerate(LOG)}
    for source in (numbered, file("a.csv", numbered.to_csv(index=False))):
        pd.testing.assert_frame_equal(events(source, columns=columns), expected)


def test_an_update_reads_columns_as_the_first_fit_did(file, tmp_path):
    user.output("recommend", file("u.data", lines(LOG, "\t")), "--save", folder := tmp_path / "m")
    later = "1\t100\t1\t1709000001\n2\t101\t1\t1709000002\n3\t102\t2\t1709000003\n"
    user.output("update", file("more.data", later), "--model", folder)
    named = file("named.csv", "item_id,user_id,rating,time\n103,4,5,1709000004\n")
    user.output("update", named, "--model", folder)
    added = load(folder).tables["events"].tail(4)
    assert added["rating"].tolist() == [1, 1, 2, 5]
    assert added["user_id"].tolist() == ["1", "2", "3", "4"]


@pytest.mark.parametrize(("first", "order"), [("25/03/2024", None), ("02/03/2024", "dmy")])
def test_an_update_remembers_the_date_order(tmp_path, first, order):
    def log(*days):
        return pd.DataFrame({"user": "a", "item": days, "date": days})

    Items.fit(log("01/03/2024", first), reading=Reading(date_order=order)).save(tmp_path)
    for day, meant in (("05/04/2024", "2024-04-05"), ("04/13/2024", "2024-04-13")):
        time = Items.update(log(day), tmp_path).tables["events"]["time"].iloc[-1]
        assert pd.Timestamp(time, unit="D") == pd.Timestamp(meant)
