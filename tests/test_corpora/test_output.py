import csv
import io

import pandas as pd
import pytest

from corpora.output import to_csv, write_whole


def test_csv_holds_no_live_formula():
    table = pd.DataFrame({"=name": ["=1+1", " @SUM(A1)", "-2+3", "-4.5", "a\r=b"], "n": -1})
    assert list(csv.reader(io.StringIO(to_csv(table)))) == [
        ["'=name", "n"],
        *([text, "-1"] for text in ("'=1+1", "' @SUM(A1)", "'-2+3", "-4.5", "a\r=b")),
    ]


def test_a_failed_write_leaves_the_old_file(file, monkeypatch):
    path = file("out.csv", "old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="space"):
        write_whole(path, "new")
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [("out.csv", "old")]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_rewritten_file_keeps_its_mode(file, mode):
    (path := file("out.csv", "old")).chmod(mode)
    write_whole(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)
